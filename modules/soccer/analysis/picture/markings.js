// An empty pitch, in metres, for the match and for its maps.

/** @import { Child } from "../dom.js" */
import { h } from "../dom.js";
import { HALF_LENGTH as X, HALF_WIDTH as Y } from "./match.js";

const STRIPES = 14;
const end = (/** @type {number} */ sign) =>
  `M${sign * X} -20.16h${-sign * 16.5}v40.32H${sign * X}M${sign * X} -9.16h${-sign * 5.5}v18.32H${sign * X}` +
  `M${sign * (X - 16.5)} -7.31a9.15 9.15 0 0 ${sign > 0 ? 0 : 1} 0 14.62M${sign * (X - 11)} 0h.01`;
const LINES = `M${-X} ${-Y}H${X}V${Y}H${-X}zM0 ${-Y}V${Y}M0 -9.15a9.15 9.15 0 1 0 .01 0M0 0h.01${end(1)}${end(-1)}`;
const MOWN = Array.from({ length: STRIPES / 2 }, (_, index) => {
  const width = (2 * X) / STRIPES;
  return `M${2 * index * width - X} ${-Y}h${width}V${Y}h${-width}z`;
}).join("");

/** @param {string} label @param {number} goalWidth @param {...(Child | Child[])} children */
export function pitch(label, goalWidth, ...children) {
  const goals = [-1, 1].map(
    (sign) => `M${sign * X} ${-goalWidth / 2}h${sign * 2.44}v${goalWidth}H${sign * X}`,
  );
  return h(
    "svg",
    { class: "pitch", viewBox: "-57 -38.5 114 77", role: "group", "aria-label": label },
    h("rect", { class: "grass", x: -57, y: -38.5, width: 114, height: 77, rx: 1.2 }),
    h("path", { class: "mown", d: MOWN }),
    h("path", { class: "lines", d: LINES }),
    h("path", { class: "goals", d: goals.join("") }),
    ...children,
  );
}

/** @param {{x: number, y: number}} spot */
export function at({ x, y }) {
  return `translate: ${x}px ${y}px`;
}
