// Who ran when: a lane for each module, along wall time.

import { duration, h } from "./dom.js";

/** @typedef {{step: number, time: number, module: string, phase: string, loop: ?string, round: ?number, began: number, ended: ?number}} Turn */

const MOST_LANES = 40;
/** A lane has at least this share of the page, and a letter needs at most so many pixels. */
const [LANE_SHARE, LETTER] = [0.55, 8];

/** @param {Turn[]} turns @param {(phase: string) => string} colour @param {number} pixels @param {number} shownStep */
export function turnChart(turns, colour, pixels, shownStep) {
  const none = shownStep ? "Who ran in this step is not kept." : "Nobody has run yet.";
  if (!turns.length) return h("p", { class: "dim" }, none);
  const start = Math.min(...turns.map(({ began }) => began));
  const length = Math.max(1e-6, ...turns.map(({ began, ended }) => (ended ?? began) - start));
  /** @param {Turn} turn */
  const bar = ({ step, time, phase, loop, round, began, ended }) => {
    const took = (ended ?? began) - began;
    const [left, width] = [began - start, took].map((seconds) => (100 * seconds) / length);
    const where = `step ${step} at ${time} s${loop ? `, round ${round} of loop ${loop}` : ""}`;
    const title = `${phase}, ${where}: ${ended === null ? "not waited for" : duration(took)}`;
    const style = `left: ${left}%; width: ${width}%; --colour: ${colour(phase)}`;
    const labels = [
      `${phase}${loop ? ` #${round}` : ""} ${duration(took)}`,
      loop ? `#${round}` : phase,
    ];
    const label = labels.find(
      (it) => (it.length + 1) * LETTER < (width / 100) * LANE_SHARE * pixels,
    );
    const kind = ended === null ? "turn observed" : "turn";
    const tip = { role: "img", tabindex: 0, "aria-label": title, "data-tip": true };
    return h("span", { class: kind, title, style, ...tip }, label);
  };
  const modules = [...new Set(turns.map(({ module }) => module))].sort();
  const lanes = modules
    .slice(0, MOST_LANES)
    .flatMap((name) => [
      h("span", { class: "name" }, name),
      h("div", { class: "lane" }, turns.filter(({ module }) => module === name).map(bar)),
    ]);
  const more = modules.length > MOST_LANES ? `and ${modules.length - MOST_LANES} more` : "";
  const ticks = [0, 0.5, 1].map((share) => h("span", {}, duration(share * length)));
  return h(
    "div",
    { class: "turns" },
    lanes,
    h("span", { class: "dim" }, more),
    h("div", { class: "axis" }, ticks),
  );
}
