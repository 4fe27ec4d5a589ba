// JSON as a tree that folds, in which each number can be plotted.

/** @import { Json } from "./picture.d.ts" */
/** @import { Plots } from "./plots.js" */
import { h } from "./dom.js";

const CHILDREN_AT_ONCE = 100;
const LONGEST_TEXT = 2000;

export const isPlottable = (/** @type {Json} */ value) =>
  ["number", "boolean"].includes(typeof value) || ["NaN", "Infinity", "-Infinity"].includes(value);

/** @param {Plots} plots @param {string} name @param {Element | string} text */
export function plotButton(plots, name, text) {
  const onclick = () => plots.toggle([name]);
  return h(
    "button",
    { class: "number", title: `Plot ${name}`, "aria-pressed": plots.has([name]), onclick },
    text,
  );
}

export class Tree {
  /** By name, how many children of a part are shown. @type {Map<string, number>} */
  #unfolded = new Map();
  #plots;
  #redraw;

  /** @param {Plots} plots @param {() => void} redraw */
  constructor(plots, redraw) {
    this.#plots = plots;
    this.#redraw = redraw;
  }

  /** @param {Json} value @param {string} name @param {string[]} path Its keys within the root. @returns {Element} */
  draw(value, name, path = []) {
    const key = path.length > 0 && h("span", { class: "key" }, `"${path.at(-1)}": `);
    if (typeof value !== "object" || value === null) {
      const text = JSON.stringify(value).slice(0, LONGEST_TEXT);
      return h(
        "div",
        {},
        key,
        isPlottable(value) ? plotButton(this.#plots, name, text) : h("span", {}, text),
      );
    }
    const keys = Object.keys(value);
    const isOpenAtFirst = path.length === 0 || (path.length < 3 && keys.length < 4);
    const count = this.#unfolded.get(name) ?? (isOpenAtFirst ? CHILDREN_AT_ONCE : 0);
    const show = (/** @type {number} */ children) => () => {
      this.#unfolded.set(name, children);
      this.#redraw();
    };
    const [open, close] = Array.isArray(value) ? "[]" : "{}";
    const fold = {
      class: "fold",
      "aria-expanded": count > 0,
      onclick: show(count ? 0 : CHILDREN_AT_ONCE),
    };
    const children = keys
      .slice(0, count)
      .map((child) => this.draw(value[child], `${name}.${child}`, [...path, child]));
    const more =
      keys.length > count &&
      h("button", { onclick: show(2 * count) }, `${keys.length - count} more`);
    return h(
      "div",
      {},
      h("button", fold, key, count ? open : `${open} ${keys.length} ${close}`),
      count > 0 && [h("div", { class: "children" }, children, more), close],
    );
  }
}
