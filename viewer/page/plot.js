// One number over virtual time.

/** @import { Point } from "./picture.d.ts" */
import { duration, h } from "./dom.js";

/**
 * @param {string} name
 * @param {Point[]} all
 * @param {number} step The one that is shown.
 * @param {(step: number) => void} seek
 * @param {Element} [control] It goes beside the name.
 */
export function plot(name, all, step, seek, control) {
  const points = all.filter(({ value }) => typeof value === "number" || typeof value === "boolean");
  const now = points.findLast((point) => point.step <= step);
  const title = h("header", {}, h("h2", {}, name), h("b", {}, now && digits(now.value)), control);
  if (!points.length) return [title, h("p", { class: "dim" }, "It has had no number yet.")];

  const values = points.map(({ value }) => Number(value));
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const [start, end] = [points[0].time, points[points.length - 1].time];
  const x = (/** @type {Point} */ { time }) => (100 * (time - start)) / (end - start || 1);
  const y = (/** @type {Point} */ { value }) =>
    high > low ? (100 * (high - value)) / (high - low) : 50;
  // A block keeps its value until it is written again.
  const line = points.map((point, index) =>
    index ? `H${x(point)}V${y(point)}` : `M0 ${y(point)}`,
  );
  /** @param {Event} event */
  const onclick = (event) => {
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    const { clientX } = /** @type {MouseEvent} */ (event);
    const share = (100 * (clientX - box.left)) / box.width;
    seek((points.findLast((point) => x(point) <= share) ?? points[0]).step);
  };
  const chart = h(
    "svg",
    {
      viewBox: "0 -3 100 106",
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": `${name}, from ${digits(low)} to ${digits(high)}`,
      onclick,
    },
    h("path", { class: "grid", d: "M0 0H100M0 50H100M0 100H100" }),
    h("path", { class: "series", d: `${line.join("")}H100` }),
    now && h("path", { class: "now", d: `M${x(now)} -3V103` }),
  );
  const labels = (/** @type {string[]} */ ...texts) => texts.map((text) => h("span", {}, text));
  const scale = h(
    "div",
    { class: "scale" },
    labels(digits(high), digits(low / 2 + high / 2), digits(low)),
  );
  const axis = h("div", { class: "axis" }, labels(duration(start), duration(end)));
  return [title, h("div", { class: "plot" }, scale, chart, h("span"), axis)];
}

/** @param {number | boolean} value */
function digits(value) {
  return String(typeof value === "number" ? Number(value.toPrecision(5)) : value);
}
