// A table whose rows can be searched and sorted.

/** @import { Child } from "./dom.js" */
/** @import { Json } from "./picture.d.ts" */
import { h } from "./dom.js";
import { byNature, counted, figure } from "./figures.js";

const ROWS_AT_FIRST = 100;

/** @param {string} label @param {string} words @param {(words: string) => void} change */
export function searchField(label, words, change) {
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => change(target.value);
  return h("input", {
    type: "search",
    "aria-label": label,
    placeholder: label,
    value: words,
    oninput,
  });
}

/** Whether a text has all the words, in any letter case. @param {string} text @param {string} words */
export function matches(text, words) {
  return words
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.toLowerCase().includes(word));
}

export class Table {
  #words = "";
  #sortedBy = 0;
  #direction = 1;
  #shown = ROWS_AT_FIRST;
  #redraw;

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.#redraw = redraw;
  }

  /** Those that are found, in order. An empty cell goes last. @param {Json[][]} rows */
  arrange(rows) {
    const isText = (/** @type {Json} */ cell) => typeof cell === "string";
    const found = rows.filter(
      (row) => !this.#words || matches(row.filter(isText).join("\n"), this.#words),
    );
    const column = this.#sortedBy;
    return found.sort(({ [column]: a }, { [column]: b }) =>
      a == null || b == null
        ? Number(a == null) - Number(b == null)
        : this.#direction * byNature(a, b),
    );
  }

  /**
   * @param {string[]} titles
   * @param {Json[][]} rows As `arrange` gives them. Each starts with its name.
   * @param {(row: Json[], column: number) => Child | Child[]} [special] In place of a cell's figure.
   * @param {(column: number) => Child} [control] It goes beside a title.
   */
  draw(titles, rows, special, control) {
    const change = (/** @type {() => unknown} */ action) => () => {
      action();
      this.#redraw();
    };
    const heads = titles.map((title, column) => {
      const order = column === this.#sortedBy && (this.#direction > 0 ? "ascending" : "descending");
      const onclick = change(() => {
        this.#direction = column === this.#sortedBy ? -this.#direction : 1;
        this.#sortedBy = column;
      });
      const sort = h("button", { class: "sort", title: `Sort by ${title}`, onclick }, title);
      return h("th", { scope: "col", "aria-sort": order || null }, sort, control?.(column));
    });
    const lines = rows.slice(0, this.#shown).map((row) => {
      const cells = titles.map((_, column) =>
        h(column ? "td" : "th", {}, special?.(row, column) || figure(row[column])),
      );
      return h("tr", {}, cells);
    });
    const search = searchField("Search the rows", this.#words, (words) => {
      this.#words = words;
      this.#redraw();
    });
    const more = { hidden: rows.length <= this.#shown, onclick: change(() => (this.#shown *= 2)) };
    return h(
      "div",
      { class: "table" },
      h("header", {}, search, h("span", { class: "dim" }, counted(rows.length, "row"))),
      h(
        "div",
        { class: "scroll" },
        h("table", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, lines)),
      ),
      h("button", more, `${rows.length - this.#shown} more`),
    );
  }
}
