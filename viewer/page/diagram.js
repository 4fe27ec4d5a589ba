// Which module feeds which: boxes in the order of the flow, with an arrow for each pair.

/** @import { Block } from "./blocks.js" */
/** @import { Loop } from "./phases.js" */
import { h, render } from "./dom.js";

/** @typedef {Record<string, {reads: string[], writes: string[], wakesOn: string[]}>} Wiring */
/** @typedef {{from: string, to: string, blocks: string[], wakes: boolean, isDelayed: boolean}} Feed */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */

const MOST_MODULES = 40;
/** In pixels: how far an arrow bends for each row that it passes, and the length of its head. */
const [BEND, HEAD] = [55, 9];

/** @param {Element} element @param {() => void} redraw */
export function mountDiagram(element, redraw) {
  const [arrows, boxes, list] = [
    h("svg", { "aria-hidden": true }),
    h("div"),
    h("ul", { class: "feeds" }),
  ];
  const key =
    "A dashed arrow is delayed, and a bright one wakes its module. Choose a module for its blocks.";
  element.append(
    h("h2", {}, "Who feeds whom"),
    h("div", { class: "diagram" }, arrows, boxes),
    h("p", { class: "dim" }, key),
    list,
  );
  let chosen = "";

  /** @param {{wiring: Wiring, blocks: Block[], loops: Loop[]}} outline */
  return ({ wiring, blocks, loops }) => {
    const all = Object.keys(wiring);
    const modules = all.slice(0, MOST_MODULES);
    const delays = new Map(blocks.map(({ name, delay }) => [name, delay]));
    const feeds = modules.flatMap((from) =>
      modules.flatMap((to) => feed(from, to, wiring, delays)),
    );
    const rows = rowsOf(modules, feeds);
    /** @param {string} name */
    const box = (name) => {
      const loop = loops.find((it) => it.modules.includes(name));
      const onclick = () => {
        chosen = chosen === name ? "" : name;
        redraw();
      };
      const look = {
        "data-module": name,
        class: loop ? "looped" : "",
        "aria-pressed": name === chosen,
        onclick,
      };
      return h("button", look, name, loop && h("small", {}, ` loop ${loop.name}`));
    };
    const levels = [...new Set(rows.values())].sort((a, b) => a - b);
    render(
      boxes,
      levels.map((level) => h("div", {}, modules.filter((it) => rows.get(it) === level).map(box))),
    );

    const origin = arrows.getBoundingClientRect();
    const places = new Map(
      [...boxes.querySelectorAll("button")].map((button) => {
        const { x, y, width, height } = button.getBoundingClientRect();
        return [
          button.dataset.module,
          { x: x + width / 2 - origin.x, y: y + height / 2 - origin.y, width, height },
        ];
      }),
    );
    const isOwn = (/** @type {Feed} */ { from, to }) => !chosen || from === chosen || to === chosen;
    const drawn = feeds.map((it) => {
      const passed = Math.abs(Number(rows.get(it.to)) - Number(rows.get(it.from))) - 1;
      const [from, to] = [it.from, it.to].map((name) => /** @type {Box} */ (places.get(name)));
      const kinds = [it.isDelayed && "delayed", it.wakes && "wakes", !isOwn(it) && "faint"];
      const bend = Math.min(16 + BEND * 2 * Math.sqrt(Math.max(0, passed)), 0.8 * origin.width);
      return h("g", { class: kinds.filter(Boolean).join(" ") }, arrow(from, to, bend));
    });
    render(arrows, drawn);
    const told = feeds
      .filter((it) => isOwn(it) && (chosen || feeds.length <= 12))
      .map((it) => describe(it, delays));
    const more =
      all.length > MOST_MODULES &&
      h("li", { class: "dim" }, `These are ${MOST_MODULES} of ${all.length} modules.`);
    render(list, told, more);
  };
}

/** @param {string} from @param {string} to @param {Wiring} wiring @param {Map<string, string | undefined>} delays @returns {Feed[]} */
function feed(from, to, wiring, delays) {
  const { reads, wakesOn } = wiring[to];
  const blocks = wiring[from].writes.filter((it) => reads.includes(it) || wakesOn.includes(it));
  const wakes = blocks.some((it) => wakesOn.includes(it));
  return from !== to && blocks.length
    ? [{ from, to, blocks, wakes, isDelayed: blocks.some((it) => delays.get(it)) }]
    : [];
}

/** A module goes one row below the first that feeds it. Those that nobody feeds are on top. @param {string[]} modules @param {Feed[]} feeds */
function rowsOf(modules, feeds) {
  const count = (/** @type {string} */ name, /** @type {"from" | "to"} */ end) =>
    feeds.filter((it) => it[end] === name).length;
  const rows = new Map(modules.filter((name) => !count(name, "to")).map((name) => [name, 0]));
  const spread = () => {
    for (const [name, row] of rows) {
      for (const { from, to } of feeds) if (from === name && !rows.has(to)) rows.set(to, row + 1);
    }
  };
  spread();
  // In a circle, the one that feeds most goes on top.
  for (const name of modules.toSorted((a, b) => count(b, "from") - count(a, "from"))) {
    if (!rows.has(name) && rows.set(name, 0)) spread();
  }
  return rows;
}

/** @param {Feed} feed @param {Map<string, string | undefined>} delays */
function describe({ from, to, blocks, wakes }, delays) {
  const named = blocks.map((block) =>
    delays.get(block) ? `${block} (${delays.get(block)})` : block,
  );
  return h(
    "li",
    {},
    h("b", {}, from),
    wakes ? " wakes " : " feeds ",
    h("b", {}, to),
    `: ${named.join(", ")}`,
  );
}

/** It bends to its right, so that one the other way is apart from it. @param {Box} from @param {Box} to @param {number} bend */
function arrow(from, to, bend) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const aside = bend / (Math.hypot(dx, dy) || 1);
  const via = { x: from.x + dx / 2 - dy * aside, y: from.y + dy / 2 + dx * aside };
  const [start, end] = [from, to].map(({ x, y, width, height }) => {
    const part = Math.min(
      (width / 2 + 2) / Math.abs(via.x - x),
      (height / 2 + 2) / Math.abs(via.y - y),
      0.9,
    );
    return { x: x + part * (via.x - x), y: y + part * (via.y - y) };
  });
  const turn = (180 / Math.PI) * Math.atan2(end.y - via.y, end.x - via.x);
  return [
    h("path", { d: `M${start.x} ${start.y}Q${via.x} ${via.y} ${end.x} ${end.y}` }),
    h("polygon", {
      points: `0,0 ${-HEAD},-4 ${-HEAD},4`,
      transform: `translate(${end.x} ${end.y}) rotate(${turn})`,
    }),
  ];
}
