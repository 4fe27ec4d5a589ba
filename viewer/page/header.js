// What every tab says of the run: whether it goes on, for whom it waits, and what is wrong.

/** @import { State } from "./api.js" */
import { isOver } from "./api.js";
import { duration, h } from "./dom.js";

/** A shorter wait is just a module at work. */
const LONG_WAIT_SECONDS = 1;
const MOST_WAITS = 3;
const STAGES = {
  gathering: "Waiting for modules",
  running: "Running",
  paused: "Paused",
  ended: "Ended",
  failed: "Failed",
};

/** @typedef {{state: State, isLive: boolean, isCutOff: boolean, complaint: string}} Situation */

const longWaits = (/** @type {State} */ { waits }) =>
  waits.filter(({ seconds }) => seconds >= LONG_WAIT_SECONDS);

/** @param {State["waits"][number]} wait */
export function waitInWords({ module, reason, seconds }) {
  return ["Waiting ", duration(seconds), " for ", h("b", {}, module), `, which ${reason}`];
}

/** @param {Situation} situation */
export function stage({ state, isLive, isCutOff }) {
  const [awaited, ...more] = longWaits(state);
  const say = (/** @type {string} */ kind, /** @type {string} */ words) =>
    h("span", { id: "stage", class: `stage ${kind}`, title: state.outcome }, words);
  if (isCutOff) return say("failed", "No connection");
  if (awaited)
    return say(
      "waiting",
      `Waiting for ${awaited.module}${more.length ? ` and ${more.length} more` : ""}`,
    );
  if (isLive || state.stage === "failed") return say(state.stage, STAGES[state.stage]);
  return say(state.stage, isOver(state) ? "File" : "Reading");
}

/** @param {Situation} situation */
export function banners({ state, isCutOff, complaint }) {
  const all = [
    isCutOff &&
      "The program does not answer, and may have ended. The page keeps trying, and shows what it last knew.",
    ...(isCutOff ? [] : longWaits(state).slice(0, MOST_WAITS).map(waitInWords)),
    state.stage === "failed" && `The run has failed: ${state.outcome}`,
    ...state.warnings,
    complaint,
  ];
  return all.filter(Boolean).map((words) => h("p", {}, words));
}
