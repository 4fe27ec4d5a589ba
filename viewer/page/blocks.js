// The tab that shows what any block holds, beside the plots.

/** @import { Json, Picture, Run } from "./picture.d.ts" */
/** @import { Plots } from "./plots.js" */
import { address } from "./address.js";
import { get } from "./api.js";
import { h, render } from "./dom.js";
import { byNature, figure } from "./figures.js";
import { matches, searchField, Table } from "./table.js";
import { isPlottable, plotButton, Tree } from "./tree.js";

/** @typedef {{name: string, kind: string, holds: string, unit?: string, delay?: string}} Block */

const MOST_BLOCKS = 300;
const MOST_COLUMNS = 30;
/** So many rows say which columns a table has. */
const SAMPLE_ROWS = 200;
/** A longer list is no set of columns. */
const LONGEST_LIST = 4;
const ROWS_IN_A_PLOT = 8;

/** @param {HTMLElement} element @param {Run} run @param {Plots} plots @returns {Picture} */
export function mountBlocks(element, run, plots) {
  const list = h("nav", { class: "list", "aria-label": "Blocks" });
  const [content, charts] = [h("article", { class: "content" }), h("article", { class: "charts" })];
  element.className = "blocks";
  element.append(list, content, charts);
  const tree = new Tree(plots, run.redraw);
  let [words, table, openRow] = ["", new Table(run.redraw), ""];
  const chosen = () => address.get("block") ?? "";

  /** @param {string} name */
  function choose(name) {
    address.set("block", name);
    [table, openRow] = [new Table(run.redraw), ""];
    run.redraw();
  }

  /** @param {Block[]} all */
  function drawList(all) {
    const found = all.filter(({ name }) => matches(name, words));
    const buttons = found
      .slice(0, MOST_BLOCKS)
      .map(({ name, kind }) =>
        h(
          "button",
          { "aria-pressed": name === chosen(), onclick: () => choose(name) },
          h("span", {}, name),
          h("small", {}, kind),
        ),
      );
    const search = searchField("Search the blocks", words, (typed) => {
      words = typed;
      run.redraw();
    });
    const more =
      found.length > MOST_BLOCKS && `Search for the other ${found.length - MOST_BLOCKS}.`;
    render(list, search, h("div", { class: "names" }, buttons, h("p", { class: "dim" }, more)));
  }

  /** A row for each key, and a column for each number or text in it. @param {string} block @param {Json} byKey */
  function drawTable(block, byKey) {
    const entries = Object.entries(byKey);
    const found = entries.slice(0, SAMPLE_ROWS).flatMap(([, row]) => pathsIn(row));
    const paths = [...new Map(found.map((path) => [path.join("."), path])).values()].slice(
      0,
      MOST_COLUMNS,
    );
    const cells = (/** @type {Json} */ row) =>
      paths.map((path) => path.reduce((part, key) => part?.[key], row));
    const rows = table.arrange(entries.map(([key, row]) => [key, ...cells(row)]));
    const nameOf = (/** @type {Json[]} */ [key], /** @type {number} */ column) =>
      [block, key, ...paths[column - 1]].join(".");
    /** @param {Json[]} row @param {number} column */
    const cell = (row, column) => {
      if (column)
        return (
          isPlottable(row[column]) && plotButton(plots, nameOf(row, column), figure(row[column]))
        );
      const onclick = () => {
        openRow = openRow === row[0] ? "" : row[0];
        run.redraw();
      };
      return h("button", { class: "fold", "aria-expanded": openRow === row[0], onclick }, row[0]);
    };
    const titles = ["key", ...paths.map((path) => path.join(".") || "value")];
    /** @param {number} column */
    const plotColumn = (column) => {
      const first = rows
        .slice(0, ROWS_IN_A_PLOT)
        .filter((row) => column && isPlottable(row[column]));
      const [names, label] = [
        first.map((row) => nameOf(row, column)),
        `Plot ${titles[column]} of the first rows`,
      ];
      const onclick = () => plots.toggle(names);
      return (
        first.length > 0 &&
        h(
          "button",
          {
            class: "number",
            title: label,
            "aria-label": label,
            "aria-pressed": plots.has(names),
            onclick,
          },
          "plot",
        )
      );
    };
    const whole = Object.hasOwn(byKey, openRow) && [
      h("h2", {}, openRow),
      tree.draw(byKey[openRow], `${block}.${openRow}`),
    ];
    return [h("div", { class: "json" }, whole), table.draw(titles, rows, cell, plotColumn)];
  }

  /** @param {Block} block @param {Json} value */
  function drawContent({ name, kind, holds, unit, delay }, value) {
    const facts = [
      kind === "channel" ? `This step's messages of ${holds}` : holds,
      unit && `in ${unit}`,
      delay,
    ];
    const json = (/** @type {Json} */ one) => h("div", { class: "json" }, tree.draw(one, name));
    const nothing = (/** @type {string} */ text) => h("p", { class: "dim" }, text);
    const messages = () =>
      value.length ? value.slice(0, MOST_BLOCKS).map(json) : nothing("It has none.");
    const shown = () =>
      kind === "table" ? drawTable(name, value) : kind === "channel" ? messages() : json(value);
    render(
      content,
      h("h2", {}, name),
      h("p", { class: "dim" }, facts.filter(Boolean).join(", ")),
      value === undefined ? nothing("Nothing has been written to it yet.") : shown(),
    );
  }

  /** @type {Picture["draw"]} */
  async function draw(frame) {
    /** @type {Block[]} */
    const all = (await get("outline")).blocks;
    all.sort((a, b) => byNature(a.name, b.name));
    if (!chosen() && all.length)
      choose((all.findLast(({ kind }) => kind === "value") ?? all[0]).name);
    await plots.drawChosen(charts, frame);
    drawList(all);
    const block = all.find(({ name }) => name === chosen());
    if (block) drawContent(block, frame.blocks[block.name]);
  }

  return { title: "Blocks", blocks: () => [chosen()], draw };
}

/** To all that is no object and no list. @param {Json} value @returns {string[][]} */
function pathsIn(value) {
  if (typeof value !== "object" || value === null) return [[]];
  if (Array.isArray(value) && value.length > LONGEST_LIST) return [];
  return Object.entries(value).flatMap(([key, part]) =>
    pathsIn(part).map((path) => [key, ...path]),
  );
}
