// The picture of a rescue run: the city, its figures, and the score over time.

/** @import { Frame, Json, Mount } from "../picture.d.ts" */
import { h, render } from "../dom.js";
import { plot } from "../plot.js";
import { Chart, LEGEND } from "./chart.js";
import { Lens } from "./lens.js";

const BLOCKS = ["map", "score", "people", "health", "ruins", "rubble", "fires"];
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
  const side = h("div", { class: "side" });
  element.className = "rescue";
  element.append(h("div", { class: "city" }, canvas, lens.buttons()), side);
  /** @type {Chart | undefined} */
  let chart;

  /** @param {Frame} frame */
  async function draw({ step, blocks }) {
    const [map, score, ...tables] = BLOCKS.map((name) => blocks[`rescue.${name}`]);
    if (!map) return render(side, h("p", { class: "dim" }, "The city is being built."));
    const scores = await run.series("rescue.score", "score", 0, Number.MAX_SAFE_INTEGER);
    const [people, health, ruins, rubble, fires] = tables.map((table) => table ?? {});
    chart ??= new Chart(map);
    chart.paint(...lens.aim(chart.size), { people, health, ruins, rubble, fires });
    render(
      side,
      h("article", { id: "rescue-score" }, plot("Score", scores, step, run.seek)),
      h(
        "article",
        {},
        h(
          "dl",
          {},
          Object.entries(FIGURES).flatMap((it) => figure(it, score)),
        ),
      ),
      h("article", {}, h("ul", { class: "legend" }, LEGEND.map(key))),
    );
  }

  return { title: "City", blocks: () => BLOCKS.map((name) => `rescue.${name}`), draw };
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
