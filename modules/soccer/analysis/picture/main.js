// The picture of a soccer match: what it shows, and its own controls.

/** @import { Frame, Json, Mount, Point, Run } from "../picture.d.ts" */
/** @import { Spot } from "./match.js" */
import { h, render } from "../dom.js";
import { heatMaps, passNetworks, shotMap } from "./maps.js";
import { idOf, Match } from "./match.js";
import { fillCommentary, portrait, scoreboard, totals } from "./panels.js";
import { drawPitch } from "./pitch.js";
import { reasons } from "./thoughts.js";

const BLOCKS = ["soccer.world", "soccer.settings", "soccer.analysis", "soccer.speech"];
const STAGES = ["Pitch", "Heat", "Passes", "Shots"];
const PANELS = ["Commentary", "Figures"];
const LAYERS = ["Views", "Stamina", "Trail", "Offside", "Speech"];
const IDS = Array.from({ length: 22 }, (_, index) => idOf(index));
const TRAIL_STEPS = 20;
const LONGEST_SHOT_STEPS = 100;
/** A ball that moves further in a cycle has been placed. */
const FASTEST_BALL = 4;

/** @type {Mount} */
export default function mount(element, run) {
  /** @param {string} part @param {string[]} names */
  const recalled = (part, names) => names.find((name) => name === run.recall(part)) ?? names[0];
  const chosen = {
    stage: recalled("stage", STAGES),
    panel: recalled("panel", PANELS),
    followed: recalled("followed", ["", ...IDS]),
    depth: 1,
  };
  const layers = new Set(LAYERS.filter((layer) => layer !== "Speech"));
  const trail = new Trail(run);
  let [lastStep, wasLive] = [-1, false];
  addEventListener("keydown", ({ key }) => key === "Escape" && choose({ followed: "" }));

  /** @param {Partial<typeof chosen>} change */
  function choose(change) {
    Object.assign(chosen, change);
    for (const [part, value] of Object.entries(change)) run.remember(part, String(value));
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
    const options = ["", ...IDS].map((id) =>
      h(
        "option",
        { value: id, selected: id === chosen.followed },
        id ? match.nameOf(id) : "Follow nobody",
      ),
    );
    const ask = (/** @type {Json} */ request) => () =>
      run.upload("soccer.requests", [{ sender: "viewer", ticket: 0, ...request }]);
    const [mode, pos] = [match.world.mode.name, match.world.ball.pos];
    // They stay while the past is shown, so that the pitch keeps its size.
    wasLive ||= run.isLive();
    const decisions = [
      h(
        "button",
        { disabled: !run.isLive() || mode !== "before_kick_off", onclick: ask({ start: {} }) },
        "Kick off",
      ),
      h(
        "button",
        {
          disabled: !run.isLive() || ["before_kick_off", "time_over"].includes(mode),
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
      h("div", {}, wasLive && decisions),
    );
  }

  /** @param {Match} match @param {Point[]} incidents */
  async function stage(match, incidents) {
    const { followed } = chosen;
    if (chosen.stage === "Heat") return heatMaps(match, followed);
    if (chosen.stage === "Passes") return passNetworks(match, (id) => choose({ followed: id }));
    if (chosen.stage === "Shots") return shotMap(match, incidents, showShot);
    const follow = (/** @type {string} */ id) => choose({ followed: id === followed ? "" : id });
    return [drawPitch(match, { layers, followed, follow, trail: await trail.upTo(match) })];
  }

  /** From the kick on, which is some steps before its outcome was known. @param {Point} shot */
  async function showShot({ step, value: { from } }) {
    const path = await run.series("soccer.world", "ball.pos", step - LONGEST_SHOT_STEPS, step);
    const kick = path.findLast(({ value: { x, y } }) => x === from.x && y === from.y);
    run.seek(kick?.step ?? step);
    choose({ stage: "Pitch" });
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
          { class: "scroll", tabindex: chosen.panel === "Figures" ? 0 : null },
          chosen.panel === "Figures"
            ? totals(match)
            : h("ol", { class: "commentary", "data-kept": true }),
        ),
      ),
    );
    const list = element.querySelector(".commentary");
    if (list) fillCommentary(list, soFar(remarks), run.seek);
  }

  const blocks = () => [
    ...BLOCKS,
    ...(["Heat", "Passes"].includes(chosen.stage) ? ["soccer.heat", "soccer.passes"] : []),
    ...(chosen.followed ? ["soccer.thoughts"] : []),
  ];
  return { title: "Match", blocks, draw };
}

/** Goals, fouls and penalties. @param {Point} incident @param {Match} match */
function markOf({ step, value: { mode, clock } }, match) {
  const [, kind, side] =
    /^(goal|foul_charge|foul_push|penalty_score|penalty_miss)_([lr])$/.exec(mode?.name) ?? [];
  if (!kind) return [];
  return {
    step,
    label: `${match.describe(mode.name)}, cycle ${clock.time}`,
    colour: `var(--team-${side})`,
    major: kind === "goal" || kind === "penalty_score",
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
