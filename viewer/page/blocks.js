// The tab that shows any block as JSON, and any number in one over time.

/** @import { Json, Picture, Point, Run } from "./picture.d.ts" */
/** @import { Playhead } from "./playhead.js" */
import { get } from "./api.js";
import { h, render } from "./dom.js";
import { plot } from "./plot.js";

/** @typedef {{name: string, kind: string, holds: string, unit?: string}} Block */
/** @typedef {{block: string, path: string, points: Point[], asOf: number}} Plot */

const NUMERIC = ["Number", "Integer", "Flag"].map((type) => `fuss.data.v1.${type}`);
const PLOTS_AT_FIRST = 6;
const CHILDREN_AT_ONCE = 100;
const LONGEST_TEXT = 2000;
const REPLOT_MS = 500;

/** @param {HTMLElement} element @param {Run} run @param {Playhead} head @returns {Picture} */
export function mountBlocks(element, run, head) {
  element.className = "blocks";
  let [chosen, plottedAt] = ["", 0];
  /** @type {Map<string, Plot>} */
  const plots = new Map();
  /** By label, how many children of a part are shown. @type {Map<string, number>} */
  const unfolded = new Map();
  const label = (/** @type {string} */ block, /** @type {string} */ path) =>
    path ? `${block}.${path}` : block;
  const action = (/** @type {() => unknown} */ change) => () => {
    change();
    run.redraw();
  };

  /** @param {string} block @param {string} path */
  function togglePlot(block, path) {
    const name = label(block, path);
    if (!plots.delete(name)) plots.set(name, { block, path, points: [], asOf: -1 });
    plottedAt = 0;
  }

  async function updatePlots() {
    const { first, last, cursor } = head.state;
    if (performance.now() < plottedAt + REPLOT_MS && !head.isOver && plottedAt) return;
    for (const one of [...plots.values()].filter(({ asOf }) => asOf !== cursor)) {
      Object.assign(one, {
        points: await run.series(one.block, one.path, first, last),
        asOf: cursor,
      });
    }
    plottedAt = performance.now();
  }

  /** @param {Json} value @param {string[]} path @param {boolean} canPlot @returns {Element} */
  function tree(value, path, canPlot) {
    const [name, key] = [
      label(chosen, path.join(".")),
      path.length > 0 && h("span", { class: "key" }, `"${path.at(-1)}": `),
    ];
    if (typeof value !== "object" || value === null) {
      const text = JSON.stringify(value).slice(0, LONGEST_TEXT);
      const onclick = action(() => togglePlot(chosen, path.join(".")));
      const isPlottable = canPlot && ["number", "boolean"].includes(typeof value);
      const leaf = {
        class: "number",
        title: `Plot ${name}`,
        "aria-pressed": plots.has(name),
        onclick,
      };
      return h(
        "div",
        {},
        key,
        isPlottable ? h("button", leaf, text) : h("span", { class: "text" }, text),
      );
    }
    const keys = Object.keys(value);
    const count =
      unfolded.get(name) ??
      (path.length === 0 || (path.length < 3 && keys.length < 4) ? CHILDREN_AT_ONCE : 0);
    const show = (/** @type {number} */ children) => action(() => unfolded.set(name, children));
    const [open, close] = Array.isArray(value) ? "[]" : "{}";
    const fold = {
      class: "fold",
      "aria-expanded": count > 0,
      onclick: show(count ? 0 : CHILDREN_AT_ONCE),
    };
    const children = keys
      .slice(0, count)
      .map((child) => tree(value[child], [...path, child], canPlot));
    const more =
      count > 0 &&
      keys.length > count &&
      h("button", { onclick: show(2 * count) }, `${keys.length - count} more`);
    return h(
      "div",
      {},
      h("button", fold, key, count ? open : `${open} ${keys.length} ${close}`),
      count > 0 && [h("div", { class: "children" }, children, more), close],
    );
  }

  /** @type {Picture["draw"]} */
  async function draw({ step, blocks }) {
    /** @type {Block[]} */
    const all = (await get("outline")).blocks;
    all.sort((a, b) => a.name.localeCompare(b.name));
    if (!chosen && all.length) {
      const values = all.filter(({ kind }) => kind === "value");
      const numeric = values.filter(({ holds }) => NUMERIC.includes(holds));
      for (const { name } of numeric.slice(0, PLOTS_AT_FIRST)) togglePlot(name, "");
      chosen = (values.at(-1) ?? all[0]).name;
      run.redraw();
    }
    await updatePlots();
    const { kind, holds: type, unit } = all.find(({ name }) => name === chosen) ?? {};
    const holds = unit ? `${type}, in ${unit}` : type;
    const list = all.map(({ name, kind }) => {
      const onclick = action(() => (chosen = name));
      return h(
        "button",
        { "aria-pressed": name === chosen, onclick },
        h("span", {}, name),
        h("small", {}, kind),
      );
    });
    const content =
      chosen in blocks
        ? tree(blocks[chosen], [], kind !== "channel")
        : h("p", { class: "dim" }, "Nothing has been written to it yet.");
    const charts = [...plots].map(([name, { block, path, points }]) => {
      const remove = h(
        "button",
        {
          "aria-label": `Remove the plot of ${name}`,
          onclick: action(() => togglePlot(block, path)),
        },
        "×",
      );
      const unit = all.find((one) => one.name === block)?.unit;
      return h(
        "article",
        {},
        plot(unit ? `${name} [${unit}]` : name, points, step, run.seek, remove),
      );
    });
    const hint = h(
      "p",
      { class: "hint dim" },
      "Choose a number in a value or a table to plot it over time.",
    );
    render(
      element,
      h("nav", { class: "list", "aria-label": "Blocks" }, list),
      h(
        "article",
        {},
        h("h2", {}, chosen),
        h("p", { class: "dim" }, kind === "channel" ? `This step's messages of ${holds}` : holds),
        h("div", { class: "json" }, content),
      ),
      h("div", { class: "plots" }, charts.length ? charts : hint),
    );
  }

  return { title: "Blocks", blocks: () => [chosen], draw };
}
