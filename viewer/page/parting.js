// Where the run that is shown parts from the one that is laid over it.

/** @import { Subject } from "./api.js" */
/** @import { Run } from "./picture.d.ts" */
/** @import { Playhead } from "./playhead.js" */
import { get, isOver } from "./api.js";
import { h, render } from "./dom.js";

/** @typedef {{from: number, steps: [number, string][], unmatched: string[]}} Parting */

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
    const [{ from, steps, unmatched }, { title }] = known;
    const [shorter, first] = [Math.min(state.last, other.last), steps[0]?.[0]];
    const links = steps
      .slice(0, MOST_BLOCKS)
      .map(([step, block]) =>
        h("button", { onclick: () => head.standAt(step) }, `${block} at step ${step}`),
      );
    const notes = [
      state.last !== other.last && `They have ${state.last} and ${other.last} steps.`,
      from > 0 && `Steps before ${from} are not kept, and so are not compared.`,
      unmatched.length > 0 && `Only one of them has ${unmatched.slice(0, MOST_BLOCKS).join(", ")}.`,
      steps.length > MOST_BLOCKS && `${steps.length} blocks differ in all.`,
    ];
    render(
      element,
      h(
        "h2",
        { id: "parting" },
        steps.length ? `They part at step ${first}` : `They are the same up to step ${shorter}`,
      ),
      h(
        "p",
        { class: "dim" },
        `Solid lines are of ${subject.title}, and dashed ones of ${title}. `,
        notes.filter(Boolean).join(" "),
      ),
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
