// Drawing a plot. Its parts go into an element of the class `plots`, whose grid lines them up.

/** @import { Child, Handler } from "./dom.js" */
/** @import { Point } from "./picture.d.ts" */
import { Clock } from "./clock.js";
import { h } from "./dom.js";
import { figure, rounded } from "./figures.js";

/**
 * @typedef {object} Line
 * @property {[number, ?number][]} points With null for a gap.
 * @property {"held" | "dots" | "joined"} form A block keeps its value until it is written again.
 * @property {number} [end] Up to where the last value is held.
 * @property {number} [colour]
 * @property {boolean} [isDashed]
 */

/** The pixels that a label of an axis needs. */
const TICK_ROOM = 110;

export const colourOf = (index = 0) => `--colour: var(--series-${index % 8})`;

/**
 * The scale, and beside it the lines.
 * @param {string} name
 * @param {Line[]} lines
 * @param {number[]} span The least and the greatest x.
 * @param {{marks?: Child[], handlers?: Record<string, Handler>, scale?: "linear" | "logarithmic" | "none"}} [extras]
 */
export function chart(name, lines, span, { marks = [], handlers, scale } = {}) {
  const isLogarithmic = scale === "logarithmic";
  const values = lines.flatMap(({ points }) => points.flatMap(([, value]) => value ?? []));
  const counted = isLogarithmic ? values.filter((value) => value > 0) : values;
  const [low, high] = [Math.min, Math.max].map((pick) =>
    counted.reduce((a, b) => pick(a, b), counted[0] ?? 0),
  );
  // Halved, so that no difference overflows.
  const level = (/** @type {number} */ value) =>
    isLogarithmic ? Math.log(Math.max(low, value)) : value / 2;
  const y = (/** @type {number} */ value) =>
    high > low ? 100 * ((level(high) - level(value)) / (level(high) - level(low))) : 50;
  const paths = lines.map((line) =>
    h("path", {
      class: `series ${line.form} ${line.isDashed ? "dashed" : ""}`,
      style: colourOf(line.colour),
      d: outline(line, (at) => share(at, span), y),
    }),
  );
  const middle = isLogarithmic ? Math.sqrt(low * high) : low / 2 + high / 2;
  const digits = [3, 4, 6, 9, 12].find((it) => Math.abs(high) / 10 ** (it - 2) < high - low) ?? 6;
  const levels = high > low ? [high, middle, low] : values.length ? [low] : [];
  const labels = (scale === "none" ? [] : levels).map((value) =>
    rounded(value, isLogarithmic ? 2 : digits),
  );
  const range = values.length ? `from ${rounded(low)} to ${rounded(high)}` : "with no number";
  return [
    h(
      "div",
      { class: "scale" },
      labels.map((label) => h("span", {}, label)),
    ),
    h(
      "svg",
      {
        viewBox: "0 -4 100 108",
        preserveAspectRatio: "none",
        role: "img",
        "aria-label": `${name}, ${range}`,
        ...handlers,
      },
      h("path", { class: "grid", d: "M0 0H100M0 50H100M0 100H100" }),
      h("g", {}, paths),
      marks,
    ),
  ];
}

/** In percent. @param {number} at @param {number[]} span */
export function share(at, [from, to]) {
  return (100 * (at - from)) / (to - from || 1);
}

/** The x under the pointer. @param {Event} event @param {number[]} span */
export function pointedAt(event, [from, to]) {
  const { left, width } = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
  const { clientX } = /** @type {MouseEvent} */ (event);
  const part = (clientX - left) / width;
  return from + (to - from) * Math.max(0, Math.min(1, part));
}

/** @param {Line} line @param {(at: number) => number} x @param {(value: number) => number} y */
function outline({ points, form, end = Infinity }, x, y) {
  const within = (/** @type {number} */ at) => Math.max(0, Math.min(100, x(at))).toFixed(3);
  const strokes = points.map(([at, value], index) => {
    if (value === null || (form === "dots" && x(at) < 0)) return "";
    const isJoined = form !== "dots" && (points[index - 1]?.[1] ?? null) !== null;
    const next = form === "held" ? (points[index + 1]?.[0] ?? Math.max(at, end)) : at;
    return `${isJoined ? "L" : "M"}${within(at)} ${y(value).toFixed(2)}H${within(next)}`;
  });
  return strokes.join("");
}

/** That of the step which is shown. @param {number} time @param {number[]} span */
export function cursor(time, span) {
  const x = share(time, span);
  return h("path", { class: "now", d: x < 0 || x > 100 ? "" : `M${x} -4V104` });
}

/** How many labels fit under plots in this element. @param {Element} element */
export const roomForTicks = ({ clientWidth }) =>
  Math.max(2, Math.floor(clientWidth / TICK_ROOM) - 1);

/** @param {{at: number, label: string}[]} ticks @param {number[]} span */
export function axis(ticks, span) {
  // Towards either end a label moves inwards, so that it stays whole.
  const labels = ticks.map(({ at, label }) =>
    h("span", { style: `--at: ${share(at, span)}%` }, label),
  );
  return h("div", { class: "ticks" }, labels);
}

/**
 * For a picture: one number over virtual time, with an axis of its own.
 * @param {string} name
 * @param {Point[]} all
 * @param {number} step The one that is shown.
 * @param {(step: number) => void} seek
 * @param {Element} [control] It goes beside the name.
 */
export function plot(name, all, step, seek, control) {
  const isNumber = (/** @type {Point} */ { value }) => ["number", "boolean"].includes(typeof value);
  const now = all.findLast((point) => point.step <= step);
  const title = h("header", {}, h("h2", {}, name), h("b", {}, figure(now?.value)), control);
  if (!all.some(isNumber)) return [title, h("p", { class: "dim" }, "It has had no number yet.")];
  const span = [all[0].time, all[all.length - 1].time];
  /** @type {Line} */
  const line = {
    form: "held",
    points: all.map((it) => [it.time, isNumber(it) ? Number(it.value) : null]),
  };
  /** @param {Event} event */
  const onclick = (event) => {
    const time = pointedAt(event, span);
    seek((all.findLast((point) => point.time <= time) ?? all[0]).step);
  };
  const parts = chart(name, [line], span, {
    marks: [now && cursor(now.time, span)],
    handlers: { onclick },
  });
  const ticks = span[1] > span[0] ? new Clock().ticks(span[0], span[1], 3) : [];
  return [title, h("div", { class: "plots" }, parts, axis(ticks, span))];
}
