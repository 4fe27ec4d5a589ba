// The picture of a rescue run: the city, its figures, and the score over time.

/** @import { Frame, Json, Mount } from "../picture.d.ts" */
/** @import { Tables } from "./things.js" */
import { h, render } from "../dom.js";
import { Chart, LEGEND } from "./chart.js";
import { Lens } from "./lens.js";
import { allThings, factsOf } from "./things.js";

const TABLES = ["people", "health", "ruins", "rubble", "fires", "wards", "water-used"];
const FIGURES = {
  civilians_alive: "Civilians alive",
  civilians_buried: "Buried",
  civilians_in_refuge: "In refuges",
  blockades: "Blockades",
  burning_buildings: "Burning buildings",
  burnt_area: "Burnt, m²",
};

/** @type {Mount} */
export default function mount(element, run) {
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { role: "img", ariaLabel: "The city, whose figures are beside it" });
  const lens = new Lens(canvas, run.redraw);
  const [picker, facts] = [
    h("select", { "aria-label": "Inspect", onchange: ({ target }) => choose(target.value) }),
    h("div", { id: "inspected" }),
  ];
  const [scores, figures] = [h("article", { id: "rescue-score" }), h("article")];
  const legend = h("article", {}, h("ul", { class: "legend" }, LEGEND.map(key)));
  const side = h(
    "div",
    { class: "side" },
    h("article", {}, picker, facts),
    scores,
    figures,
    legend,
  );
  element.className = "rescue";
  element.append(h("div", { class: "city" }, canvas, lens.buttons()), side);
  /** @type {Chart | undefined} */
  let chart;
  let [pointedAt, listed] = ["", ""];

  /** @param {string} id */
  function choose(id) {
    run.remember("inspected", id);
    run.redraw();
  }

  /** @param {MouseEvent} event */
  function thingUnder({ offsetX, offsetY }) {
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    return (
      chart?.thingAt(pen, { x: offsetX * devicePixelRatio, y: offsetY * devicePixelRatio }) ?? ""
    );
  }

  /** @param {string} id */
  function point(id) {
    if (id !== pointedAt) run.redraw();
    pointedAt = id;
  }
  canvas.onmousemove = (event) => point(thingUnder(event));
  canvas.onmouseleave = () => point("");
  canvas.onclick = (event) => choose(thingUnder(event));
  addEventListener("keydown", ({ key }) => key === "Escape" && choose(""));

  /** @param {string} id @param {Json} map @param {Tables} tables */
  function inspect(id, map, tables) {
    const [things, chosen] = [allThings(map, tables), run.recall("inspected")];
    const wanted = [things.length, things.at(-1), chosen].join();
    if (wanted !== listed) {
      const options = [["", "Point at something, or choose it"], ...things];
      render(
        picker,
        options.map(([value, name]) => h("option", { value, selected: value === chosen }, name)),
      );
    }
    listed = wanted;
    const name = things.find((it) => it[0] === id)?.[1] ?? `${id} is not there at this step`;
    const known = factsOf(id, map, tables).filter(([, value]) => value != null);
    render(
      facts,
      id !== "" && [
        h("h2", {}, name),
        h(
          "dl",
          {},
          known.flatMap(([label, value]) => [h("dt", {}, label), h("dd", {}, value)]),
        ),
      ],
    );
  }

  /** @param {Frame} frame */
  async function draw({ blocks }) {
    const [map, score] = [blocks["rescue.map"], blocks["rescue.score"]];
    if (!map) return render(figures, h("p", { class: "dim" }, "The city is being built."));
    const tables = Object.fromEntries(TABLES.map((name) => [name, blocks[`rescue.${name}`] ?? {}]));
    const id = pointedAt || run.recall("inspected");
    await run.plot(scores, [["rescue.score.score"]]);
    chart ??= new Chart(map);
    chart.paint(...lens.aim(chart.size), tables, id);
    inspect(id, map, tables);
    render(
      figures,
      h(
        "dl",
        {},
        Object.entries(FIGURES).flatMap((it) => figure(it, score)),
      ),
    );
  }

  const blocks = () => ["map", "score", ...TABLES].map((name) => `rescue.${name}`);
  return { title: "City", blocks, draw };
}

/** @param {[string, string]} figure @param {Json} score */
function figure([name, label], score) {
  const value = score?.[name].toLocaleString("en") ?? "–";
  return [h("dt", {}, label), h("dd", { "data-figure": name }, value)];
}

/** @param {(typeof LEGEND)[number]} entry */
function key({ label, colour, shape }) {
  const sign = h("path", { d: shape, fill: colour });
  return h("li", {}, h("svg", { viewBox: "-1.4 -1.4 2.8 2.8", "aria-hidden": true }, sign), label);
}
