// The tab of a sweep: each measure against what was varied, and a table of its runs.

/** @import { Study, StudyRun } from "./api.js" */
/** @import { Json, Picture, Run } from "./picture.d.ts" */
/** @import { Line } from "./plot.js" */
import { address, BESIDE, RUN } from "./address.js";
import { h, render } from "./dom.js";
import { byNature, multiples, rounded, roundStep } from "./figures.js";
import { axis, chart, colourOf, roomForTicks } from "./plot.js";
import { Table } from "./table.js";

/** With more combinations of the other factors, they get no colours and no lines. */
const MOST_GROUPS = 8;

/** @param {HTMLElement} element @param {Run} run @param {Study} study @returns {Picture} */
export function mountStudy(element, run, { factors, measures, runs }) {
  const [charts, listing] = [h("article", { class: "charts" }), h("article")];
  element.className = "overview study";
  element.append(charts, listing);
  const table = new Table(run.redraw);
  const inputs = [...factors, "seed"];
  const titles = ["run", ...inputs, ...measures, "error"];
  const all = runs.map((it) => [
    it.name,
    ...[...it.values, it.seed].map(parsed),
    ...measures.map((_, index) => parsed(it.measures[index])),
    it.error,
  ]);
  const logged = new Set(runs.filter((it) => it.logs).map((it) => it.name));

  /** @param {Json[][]} rows */
  function drawCharts(rows) {
    const column = 1 + Math.max(0, inputs.indexOf(address.get("against") ?? ""));
    const others = factors.map((_, index) => index + 1).filter((it) => it !== column);
    const labelOf = (/** @type {Json[]} */ row) =>
      others.map((it) => `${titles[it]} = ${rounded(row[it])}`).join(", ");
    const found = [...grouped(rows, labelOf)].sort(([a], [b]) => byNature(a, b));
    const groups = found.length <= MOST_GROUPS ? found : /** @type {typeof found} */ ([["", rows]]);
    const { x, span, ticks } = scaleOf(
      all.map((row) => row[column]),
      roomForTicks(charts),
    );
    const parts = measures.flatMap((name, index) => {
      const lines = groups.flatMap(([, rows], colour) => {
        const points = rows
          .map((row) => [x(row[column]), row[1 + inputs.length + index]])
          .filter(([, y]) => typeof y === "number");
        const dots = { form: "dots", colour, points };
        return groups === found
          ? [dots, { form: "joined", colour, points: means(points) }]
          : [dots];
      });
      return [
        h("header", {}, h("h2", {}, name)),
        ...chart(`${name} against ${titles[column]}`, /** @type {Line[]} */ (lines), span),
      ];
    });
    /** @param {{target: HTMLInputElement}} event */
    const onchange = ({ target }) => {
      address.set("against", target.value);
      run.redraw();
    };
    const options = inputs.map((name) => h("option", { selected: name === titles[column] }, name));
    const legend = groups.map(
      ([label], colour) =>
        label && h("span", { style: colourOf(colour) }, h("span", { class: "name" }, label)),
    );
    const key = measures.length
      ? "A dot is one of the table's runs. A line joins the means of the seeds."
      : "This sweep has no measure. Give it one with --measure.";
    render(
      charts,
      h(
        "header",
        {},
        h("label", {}, "Against ", h("select", { onchange }, options)),
        h("div", { class: "legends" }, legend),
      ),
      h("div", { class: "plots" }, parts, measures.length > 0 && axis(ticks, span)),
      h("p", { class: "dim" }, key),
    );
  }

  /** @param {Json[]} row @param {number} column */
  function links([name], column) {
    const link = (/** @type {Record<string, string>} */ query, /** @type {string} */ text) => {
      const kept = new URLSearchParams([
        ["tab", "overview"],
        ...address.all("plot").map((it) => ["plot", it]),
      ]);
      return h(
        "a",
        {
          href: `?${new URLSearchParams(query)}#${kept}`,
          "aria-current": text === RUN || text === BESIDE,
        },
        text,
      );
    };
    const canCompare = RUN !== "" && name !== RUN;
    return (
      !column &&
      logged.has(name) && [
        link({ run: name }, name),
        " ",
        canCompare && link({ run: RUN, beside: name }, "compare"),
      ]
    );
  }

  function draw() {
    const rows = table.arrange([...all]);
    drawCharts(rows);
    const hint = logged.size
      ? "Choose a run to see its logs."
      : "Runs have logs to show only if the sweep was given --log.";
    const hasErrors = runs.some((it) => it.error);
    render(
      listing,
      h("h2", {}, "Runs"),
      h("p", { class: "dim" }, hint),
      table.draw(titles.slice(0, hasErrors ? undefined : -1), rows, links),
    );
  }

  return { title: "Study", blocks: () => [], draw };
}

/** A number if it is exactly one. @param {string | undefined} text */
function parsed(text) {
  const isExact =
    Number.isSafeInteger(Number(text)) ||
    (Number.isFinite(Number(text)) && !/^-?\d+$/.test(`${text}`));
  return text?.trim() ? (isExact ? Number(text) : text) : null;
}

/** @template T, K @param {T[]} items @param {(item: T) => K} keyOf */
function grouped(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map(items.map((item) => [keyOf(item), []]));
  for (const item of items) groups.get(keyOf(item))?.push(item);
  return groups;
}

/** For each x, in order. @param {number[][]} points */
function means(points) {
  const byX = [...grouped(points, ([x]) => x)].sort(([a], [b]) => a - b);
  return byX.map(([x, all]) => [x, all.reduce((sum, [, y]) => sum + y, 0) / all.length]);
}

/** Numbers stand by their size, and anything else in the order of the sweep. @param {Json[]} values @param {number} count That of the labels. */
function scaleOf(values, count) {
  const distinct = [...new Set(values)];
  const isNumeric = distinct.length > 1 && distinct.every((it) => typeof it === "number");
  if (isNumeric) distinct.sort(byNature);
  const places = new Map(distinct.map((value, index) => [value, isNumeric ? value : index]));
  const [low, high] = isNumeric
    ? [distinct[0], distinct[distinct.length - 1]]
    : [-0.4, distinct.length - 0.6];
  const every = Math.ceil(distinct.length / count);
  const labelled = isNumeric
    ? multiples(roundStep((high - low) / count), low, high)
    : distinct.filter((_, index) => index % every === 0);
  const x = (/** @type {Json} */ value) => places.get(value) ?? value;
  const margin = (high - low) / 40;
  return {
    x,
    span: [low - margin, high + margin],
    ticks: labelled.map((it) => ({ at: x(it), label: rounded(it) })),
  };
}
