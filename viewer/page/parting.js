// Where the run that is shown parts from the one that is laid over it.

/** @import { Subject } from "./api.js" */
/** @import { Run } from "./picture.d.ts" */
/** @import { Playhead } from "./playhead.js" */
import { get, isOver } from "./api.js";
import { h, render } from "./dom.js";

/** @typedef {{from: number, steps: [number, string][], shared: number, own: string[][]}} Parting */

const MOST_BLOCKS = 12;

/** @param {Element} element @param {Run} run @param {Playhead} head @param {Subject} subject */
export function mountParting(element, run, head, subject) {
  /** @type {[Parting, Subject] | undefined} */
  let known;
  return async () => {
    const { state, other } = head;
    element.toggleAttribute("hidden", !other);
    if (!other || known) return;
    if (!isOver(state) || !isOver(other))
      return render(element, h("p", {}, "The two runs are being read."));
    known = await Promise.all([
      get("parting", { beside: other.name }),
      get("subject", { run: other.name }),
    ]);
    const [{ from, steps, shared, own }, { title, start }] = known;
    const [shorter, first] = [Math.min(state.last, other.last), steps[0]?.[0]];
    const links = steps
      .slice(0, MOST_BLOCKS)
      .map(([step, block]) =>
        h("button", { onclick: () => head.standAt(step) }, `${block} at step ${step}`),
      );
    const named = (/** @type {string[]} */ names) =>
      names.slice(0, MOST_BLOCKS).join(", ") +
      (names.length > MOST_BLOCKS ? ` and ${names.length - MOST_BLOCKS} more` : "");
    const notes = [
      `Solid lines are of ${subject.title}, and dashed ones of ${title}.`,
      state.last !== other.last && `They have ${state.last} and ${other.last} steps.`,
      start !== subject.start && "They start at different dates, and those shown are the first's.",
      from > 1 && `Steps before ${from} are not kept, and so are not compared.`,
      ...[subject.title, title].map(
        (name, run) => own[run].length > 0 && `Only ${name} has ${named(own[run])}.`,
      ),
      steps.length > MOST_BLOCKS &&
        `These are the first ${MOST_BLOCKS} of ${steps.length} differences.`,
    ];
    const same = own.flat().length
      ? "The blocks that both have are the same"
      : "Their blocks are the same";
    const verdict = steps.length ? `They part at step ${first}` : `${same} up to step ${shorter}`;
    render(
      element,
      h("h2", { id: "parting" }, shared ? verdict : "They have no block in common"),
      h("p", { class: "dim" }, notes.filter(Boolean).join(" ")),
      h("div", { class: "chips" }, links),
    );
    run.mark(
      steps.length
        ? [
            {
              step: first,
              label: `The runs part, step ${first}`,
              colour: "var(--alarm)",
              major: true,
            },
          ]
        : [],
    );
  };
}
