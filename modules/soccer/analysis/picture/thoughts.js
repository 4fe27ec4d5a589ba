// What a built-in player believes, and its reasons in layers.

/** @import { Json } from "../picture.d.ts" */
/** @import { Match } from "./match.js" */
import { h } from "../dom.js";
import { forward, numberOf, sideOf } from "./match.js";

/** @param {Match} match @param {string} id */
function thoughtOf(match, id) {
  return match.blocks["soccer.thoughts"]?.[numberOf(id) - 1 + (sideOf(id) === "l" ? 0 : 11)];
}

/** Rings over the true players, the fainter the older. @param {Match} match @param {string} id */
export function beliefs(match, id) {
  const thought = id && thoughtOf(match, id);
  if (!thought) return [];
  const ring = (/** @type {Json} */ { x, y, confidence }, /** @type {string} */ kind, r = 1.9) =>
    h("circle", { class: `belief ${kind}`, cx: x, cy: y, r, opacity: 0.15 + 0.85 * confidence });
  const sideOfOther = (/** @type {Json} */ other) =>
    other.is_mate === forward(sideOf(id)) > 0 ? "l" : "r";
  const others = thought.others.map((/** @type {Json} */ other) => ring(other, sideOfOther(other)));
  return [...others, ring(thought.me, sideOf(id)), ring(thought.ball, "", 1.1)];
}

/**
 * @param {Match} match
 * @param {string} id
 * @param {number} depth
 * @param {(depth: number) => void} setDepth
 */
export function reasons(match, id, depth, setDepth) {
  /** @type {Json[] | undefined} */
  const all = thoughtOf(match, id)?.reasons;
  if (!all) return [];
  const hasMore = all.some(({ layer }) => layer > depth);
  const items = [
    ...all.filter(({ layer }) => layer === 1),
    ...all.filter(({ layer }) => layer > 1 && layer <= depth),
  ];
  return [
    h(
      "ul",
      { class: "reasons" },
      items.map(({ layer, text }) => h("li", { class: `layer-${layer}` }, text)),
    ),
    h("button", { disabled: !hasMore, onclick: () => setDepth(depth + 1) }, "Why?"),
    h("button", { disabled: depth === 1, onclick: () => setDepth(depth - 1) }, "Less"),
  ];
}
