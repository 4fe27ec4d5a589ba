// The tab that shows how a run is put together, and where its time goes.

/** @import { Picture } from "./picture.d.ts" */
/** @import { Playhead } from "./playhead.js" */
import { get } from "./api.js";
import { duration, h, render } from "./dom.js";
import { waitInWords } from "./header.js";
import { turnChart } from "./turns.js";

/** @typedef {{name: string, place: string, mother: ?string, members: string[], observers: string[]}} Phase */
/** @typedef {{name: string, modules: string[], blocks: string[], tolerance: number, limit: number}} Loop */
/** @typedef {{name: string, host: string, pid: number, transport: string, connected: boolean, calls: number, seconds: number}} Module */
/** @typedef {{host: string, connected: boolean, sent: number, received: number, roundTrip: number, losses: number}} Link */

const SPANS = [1, 3, 10, 30];
const MOST_NAMES = 12;
const MOST_MODULES = 200;

/** @param {HTMLElement} element @param {Playhead} head @returns {Picture} */
export function mountPhases(element, head) {
  element.className = "cards";
  let span = SPANS[0];
  /** @type {Picture["draw"]} */
  const draw = async (frame) => {
    const { step } = frame;
    const [outline, turns] = await Promise.all([
      get("outline"),
      get("turns", { from: Math.max(0, step - span + 1), to: Math.max(1, step) }),
    ]);
    /** @type {Phase[][]} */
    const sequences = outline.sequences;
    const names = sequences.flat().map(({ name }) => name);
    const colour = (/** @type {string} */ phase) =>
      `var(--series-${Math.max(0, names.indexOf(phase)) % 8})`;
    const spans = SPANS.map((count) => {
      const onclick = () => {
        span = count;
        draw(frame);
      };
      return h(
        "button",
        { "aria-pressed": count === span, onclick },
        count === 1 ? "1 step" : count,
      );
    });
    render(
      element,
      h(
        "article",
        { class: "wide" },
        h("header", {}, h("h2", {}, "Who ran when"), h("div", { class: "tabs" }, spans)),
        turnChart(turns, colour, element.clientWidth, step),
        awaited(head),
      ),
      h(
        "article",
        {},
        h("h2", {}, "Phases, in order"),
        sequences.map((phases) => tree(phases, colour)),
        couplings(outline.loops, outline.couplings, outline.blocks),
      ),
      h(
        "article",
        {},
        h("h2", {}, "Modules"),
        bottleneck(outline.bottleneck),
        moduleTable(outline.modules, head.isOver),
      ),
      outline.links.length > 0 &&
        h("article", {}, h("h2", {}, "Links to hosts"), linkTable(outline.links, outline.steps)),
    );
  };
  return { title: "Run", blocks: () => [], draw };
}

/** @param {Playhead} head */
function awaited({ state, isOver }) {
  const lines = state.waits.slice(0, MOST_NAMES).map((wait) => h("li", {}, waitInWords(wait)));
  const none = h(
    "li",
    { class: "dim" },
    isOver ? `The run is over: ${state.outcome}` : "Nobody is awaited.",
  );
  return h("ul", { class: "waits" }, lines.length ? lines : none);
}

/** @param {Phase[]} phases @param {(phase: string) => string} colour */
function tree(phases, colour) {
  const mothers = new Map(phases.map(({ name, mother }) => [name, mother]));
  /** @type {(name: string | null | undefined) => number} */
  const depth = (name) => (name ? 1 + depth(mothers.get(name)) : 0);
  const rows = phases.map(({ name, place, mother, members, observers }) => {
    const chips = [
      ...members.map((member) => h("span", { class: "chip" }, member)),
      ...observers.map((member) =>
        h("span", { class: "chip observer", title: "An observer" }, member),
      ),
    ];
    const more = chips.length > MOST_NAMES && `and ${chips.length - MOST_NAMES} more`;
    return h(
      "li",
      {
        class: mother ? "" : "root",
        style: `--depth: ${depth(mother)}; --colour: ${colour(name)}`,
      },
      h("div", {}, h("b", {}, name), h("span", { class: "dim" }, place)),
      h("div", { class: "chips" }, chips.slice(0, MOST_NAMES), more),
    );
  });
  return h("ol", { class: "tree" }, rows);
}

/** @param {Loop[]} loops @param {[string, string][]} coupled @param {{name: string, delay?: string}[]} blocks */
function couplings(loops, coupled, blocks) {
  /** @type {(name: string, text: string) => Element} */
  const line = (name, text) => h("li", {}, h("b", {}, name), " ", text);
  const lines = [
    ...loops.map(({ name, modules, blocks, tolerance, limit }) =>
      line(
        name,
        `repeats ${modules.join(", ")} until ${blocks.join(", ") || "they"} settle ` +
          `to within ${tolerance}, in at most ${limit} rounds`,
      ),
    ),
    ...coupled.map(([name, text]) => line(name, text)),
    ...blocks.flatMap(({ name, delay }) => (delay ? [line(name, `is ${delay}`)] : [])),
  ];
  const list = h("ul", { class: "waits" }, lines.slice(0, MOST_MODULES));
  return lines.length > 0 && h("div", {}, h("h2", {}, "Loops and delays"), list);
}

/** @param {?[string, number]} most */
function bottleneck(most) {
  if (!most) return false;
  const [module, share] = most;
  const extent = `: ${Math.round(100 * share)}% of all its waiting.`;
  return h("p", {}, "The run waits most for ", h("b", {}, module), extent);
}

/** @param {Module[]} modules @param {boolean} isOver */
function moduleTable(modules, isOver) {
  const rows = modules.map(({ name, host, pid, transport, connected, calls, seconds }) => {
    const absence = isOver ? "has left" : "not connected";
    const place = connected ? [host, pid, transport] : [absence, "", ""];
    return [name, ...place, calls.toLocaleString("en"), calls ? duration(seconds / calls) : ""];
  });
  return table(["Module", "Host", "Process", "Transport", "Calls", "Mean"], rows);
}

/** @param {Link[]} links @param {number} steps */
function linkTable(links, steps) {
  const perStep = (/** @type {number} */ bytes) =>
    `${Math.round(bytes / Math.max(1, steps)).toLocaleString("en")} B`;
  const rows = links.map(({ host, connected, sent, received, roundTrip, losses }) => [
    host,
    connected ? duration(roundTrip) : "not connected",
    perStep(sent),
    perStep(received),
    losses,
  ]);
  return table(["Host", "Round trip", "Sent a step", "Received a step", "Times lost"], rows);
}

/** Each row starts with its name. @param {string[]} titles @param {(string | number)[][]} rows */
function table(titles, rows) {
  const shown = rows.slice(0, MOST_MODULES).map(([name, ...cells]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      cells.map((cell) => h("td", {}, cell)),
    ),
  );
  const heads = titles.map((title) => h("th", { scope: "col" }, title));
  const more =
    rows.length > MOST_MODULES && h("caption", {}, `The first ${MOST_MODULES} of ${rows.length}`);
  const whole = h("table", {}, more, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, shown));
  return h("div", { class: "scroll", tabindex: 0 }, whole);
}
