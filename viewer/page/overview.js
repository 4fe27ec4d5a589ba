// The tab that any run has: its numbers over time, and which module feeds which.

/** @import { Subject } from "./api.js" */
/** @import { Picture, Run } from "./picture.d.ts" */
/** @import { Playhead } from "./playhead.js" */
/** @import { Plots } from "./plots.js" */
import { get } from "./api.js";
import { mountDiagram } from "./diagram.js";
import { h } from "./dom.js";
import { mountParting } from "./parting.js";

/**
 * @param {HTMLElement} element
 * @param {Run} run
 * @param {{head: Playhead, plots: Plots, subject: Subject}} page
 * @returns {Picture}
 */
export function mountOverview(element, run, { head, plots, subject }) {
  const [charts, parting] = [h("article", { class: "charts" }), h("article", { class: "parting" })];
  const diagram = h("article", { hidden: !subject.hasKernel });
  element.className = "overview";
  element.append(parting, charts, diagram);
  const drawParting = mountParting(parting, run, head, subject);
  const drawDiagram = mountDiagram(diagram, run.redraw);
  /** @type {Picture["draw"]} */
  const draw = async (frame) => {
    await drawParting();
    await plots.drawChosen(charts, frame);
    if (subject.hasKernel) drawDiagram(await get("outline"));
  };
  return { title: "Overview", blocks: () => [], draw };
}
