// The picture of a soccer match: what it shows, and its own controls.

/** @import { Frame, Json, Mount, Point, Run } from "../picture.d.ts" */
/** @import { Spot } from "./match.js" */
import { h, render } from "../dom.js";
import { heatMaps, passNetworks, shotMap } from "./maps.js";
import { idOf, Match } from "./match.js";
import { commentary, portrait, scoreboard, totals } from "./panels.js";
import { drawPitch } from "./pitch.js";
import { reasons } from "./thoughts.js";

const BLOCKS = ["soccer.world", "soccer.settings", "soccer.analysis", "soccer.speech"];
const STAGES = ["Pitch", "Heat", "Passes", "Shots"];
const PANELS = ["Commentary", "Figures"];
const LAYERS = ["Views", "Stamina", "Trail", "Offside", "Speech"];
const TRAIL_STEPS = 20;
/** A ball that moves further in a cycle has been placed. */
const FASTEST_BALL = 4;

/** @type {Mount} */
export default function mount(element, run) {
  const chosen = { stage: STAGES[0], panel: PANELS[0], followed: "", depth: 1 };
  const layers = new Set(LAYERS.filter((layer) => layer !== "Speech"));
  const trail = new Trail(run);
  let lastStep = -1;

  /** @param {Partial<typeof chosen>} change */
  function choose(change) {
    Object.assign(chosen, change);
    run.redraw();
  }

  /** @param {"stage" | "panel"} part @param {string[]} names */
  function tabs(part, names) {
    const tab = (/** @type {string} */ name) =>
      h(
        "button",
        { "aria-pressed": chosen[part] === name, onclick: () => choose({ [part]: name }) },
        name,
      );
    return h("div", { class: "tabs" }, names.map(tab));
  }

  /** @param {Match} match */
  function controls(match) {
    const toggles = LAYERS.map((layer) => {
      const onclick = () => {
        if (!layers.delete(layer)) layers.add(layer);
        run.redraw();
      };
      return h("button", { class: "toggle", "aria-pressed": layers.has(layer), onclick }, layer);
    });
    const ids = Array.from({ length: 22 }, (_, index) => idOf(index));
    const options = ["", ...ids].map((id) =>
      h(
        "option",
        { value: id, selected: id === chosen.followed },
        id ? match.nameOf(id) : "Follow nobody",
      ),
    );
    const ask = (/** @type {Json} */ request) => () =>
      run.upload("soccer.requests", [{ sender: "viewer", ticket: 0, ...request }]);
    const [mode, pos] = [match.world.mode.name, match.world.ball.pos];
    const decisions = [
      h(
        "button",
        { disabled: mode !== "before_kick_off", onclick: ask({ start: {} }) },
        "Kick off",
      ),
      h(
        "button",
        {
          disabled: ["before_kick_off", "time_over"].includes(mode),
          onclick: ask({ award: { pos } }),
        },
        "Drop ball",
      ),
    ];
    return h(
      "div",
      { class: "controls" },
      tabs("stage", STAGES),
      h(
        "select",
        {
          "aria-label": "Follow a player",
          onchange: ({ target }) => choose({ followed: target.value }),
        },
        options,
      ),
      h("div", {}, chosen.stage === "Pitch" && toggles),
      h("div", {}, run.isLive() && decisions),
    );
  }

  /** @param {Match} match @param {Point[]} incidents */
  async function stage(match, incidents) {
    const { followed } = chosen;
    if (chosen.stage === "Heat") return heatMaps(match, followed);
    if (chosen.stage === "Passes") return passNetworks(match);
    if (chosen.stage === "Shots") return shotMap(match, incidents, run.seek);
    const follow = (/** @type {string} */ id) => choose({ followed: id === followed ? "" : id });
    return [drawPitch(match, { layers, followed, follow, trail: await trail.upTo(match) })];
  }

  /** @param {Frame} frame */
  async function draw(frame) {
    if (!frame.blocks["soccer.world"])
      return render(element, h("p", { class: "dim" }, "The match is being set up."));
    const match = new Match(frame);
    const [incidents, remarks] = await Promise.all(
      ["soccer.incidents", "soccer.commentary"].map(run.messages),
    );
    const soFar = (/** @type {Point[]} */ points) =>
      points.filter(({ step }) => step <= frame.step);
    run.mark(incidents.flatMap((incident) => markOf(incident, match)));
    const pictures = await stage(match, soFar(incidents));
    // Only from one cycle to the next do things glide.
    element.className =
      frame.step === lastStep + 1 || frame.step === lastStep ? "soccer gliding" : "soccer";
    lastStep = frame.step;
    render(
      element,
      scoreboard(match),
      h("div", { class: "stage-of-play" }, pictures),
      controls(match),
      h(
        "article",
        {},
        tabs("panel", PANELS),
        h(
          "div",
          { class: "followed-player" },
          chosen.followed !== "" && [
            portrait(match, chosen.followed),
            ...reasons(match, chosen.followed, chosen.depth, (depth) => choose({ depth })),
          ],
        ),
        h(
          "div",
          { class: "scroll", tabindex: 0 },
          chosen.panel === "Figures" ? totals(match) : commentary(soFar(remarks), run.seek),
        ),
      ),
    );
  }

  const blocks = () => [
    ...BLOCKS,
    ...(["Heat", "Passes"].includes(chosen.stage) ? ["soccer.heat", "soccer.passes"] : []),
    ...(chosen.followed ? ["soccer.thoughts"] : []),
  ];
  return { title: "Match", blocks, draw };
}

/** Goals and fouls. @param {Point} incident @param {Match} match */
function markOf({ step, value: { mode, clock } }, match) {
  const [, kind, side] = /^(goal|foul_charge|foul_push)_([lr])$/.exec(mode?.name) ?? [];
  if (!kind) return [];
  return {
    step,
    label: `${match.describe(mode.name)}, cycle ${clock.time}`,
    colour: `var(--team-${side})`,
    major: kind === "goal",
  };
}

/** Where the ball has just been. It asks only for what it has not seen. */
class Trail {
  /** @type {{step: number, value: Spot}[]} */
  #points = [];
  #run;

  /** @param {Run} run */
  constructor(run) {
    this.#run = run;
  }

  /** @param {Match} match */
  async upTo({ step, world }) {
    const [from, last] = [step - TRAIL_STEPS, this.#points.at(-1)?.step ?? -Infinity];
    const kept =
      last <= step ? this.#points.filter((point) => point.step >= from && point.step < step) : [];
    const next = Math.max(from, (kept.at(-1)?.step ?? -Infinity) + 1);
    const missed =
      next < step ? await this.#run.series("soccer.world", "ball.pos", next, step - 1) : [];
    this.#points = [...kept, ...missed, { step, value: world.ball.pos }];
    const spots = this.#points.map(({ value }) => value);
    const placed = spots.findLastIndex(
      ({ x, y }, index) =>
        index > 0 && Math.hypot(x - spots[index - 1].x, y - spots[index - 1].y) > FASTEST_BALL,
    );
    return spots.slice(Math.max(0, placed));
  }
}
