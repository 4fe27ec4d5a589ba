// The match so far, drawn on the pitch: where players were, how they passed, and where they shot.

/** @import { Json, Point } from "../picture.d.ts" */
/** @import { Match, Side } from "./match.js" */
import { h, pressable } from "../dom.js";
import { counted } from "../figures.js";
import { at, pitch } from "./markings.js";
import { HALF_LENGTH, HALF_WIDTH, idOf, numberOf, SIDES, sideOf } from "./match.js";

// The keys of the tables `soccer.heat` and `soccer.passes`.
const [COLUMNS, ROWS, PLAYERS] = [21, 14, 22];
const [WIDTH, HEIGHT] = [(2 * HALF_LENGTH) / COLUMNS, (2 * HALF_WIDTH) / ROWS];
const SHOTS = new Map([
  ["SHOT_WIDE", "wide"],
  ["SHOT_BLOCKED", "blocked"],
  ["SHOT_SAVED", "saved"],
  ["SHOT_SCORED", "scored"],
]);

/** @param {Match} match */
function cells(match) {
  return Object.entries(match.blocks["soccer.heat"] ?? {}).map(([key, cycles]) => {
    const place = Number(key) % (COLUMNS * ROWS);
    const x = ((place % COLUMNS) + 0.5) * WIDTH - HALF_LENGTH;
    const y = (Math.floor(place / COLUMNS) + 0.5) * HEIGHT - HALF_WIDTH;
    return {
      id: idOf(Math.floor(Number(key) / (COLUMNS * ROWS))),
      place,
      x,
      y,
      cycles: Number(cycles),
    };
  });
}

/** @param {Match} match @param {string} caption @param {...Element[]} layers */
function figure(match, caption, ...layers) {
  const drawing = pitch(
    caption,
    match.parameter("goal_width", 14.02),
    ...layers.map((layer) => h("g", {}, layer)),
  );
  return h("figure", {}, drawing, h("figcaption", { class: "dim" }, caption));
}

/** Of the player who is followed, or else of each team's outfield players. @param {Match} match @param {string} followed */
export function heatMaps(match, followed) {
  const all = cells(match);
  return SIDES.map((side) => {
    const isAlone = followed !== "" && sideOf(followed) === side;
    const counts = (/** @type {string} */ id) =>
      isAlone ? id === followed : sideOf(id) === side && !match.player(id)?.goalie;
    /** @type {Map<number, {x: number, y: number, cycles: number}>} */
    const places = new Map();
    for (const { id, place, x, y, cycles } of all) {
      if (counts(id))
        places.set(place, { x, y, cycles: cycles + (places.get(place)?.cycles ?? 0) });
    }
    const most = Math.max(...[...places.values()].map(({ cycles }) => cycles));
    const tiles = [...places.values()].map(({ x, y, cycles }) =>
      h("rect", {
        class: `heat ${side}`,
        x: x - WIDTH / 2,
        y: y - HEIGHT / 2,
        width: WIDTH,
        height: HEIGHT,
        opacity: (cycles / most) ** 0.8,
      }),
    );
    return figure(
      match,
      isAlone
        ? `Where ${match.nameOf(followed)} has been`
        : `Where the outfield players of ${match.team(side).name} have been`,
      tiles,
    );
  });
}

/** Each player stands at its mean position. @param {Match} match @param {(id: string) => void} follow */
export function passNetworks(match, follow) {
  /** @type {Map<string, {x: number, y: number, cycles: number}>} */
  const means = new Map();
  for (const { id, x, y, cycles } of cells(match)) {
    const mean = means.get(id) ?? { x, y, cycles: 0 };
    const share = cycles / (mean.cycles + cycles);
    means.set(id, {
      x: mean.x + share * (x - mean.x),
      y: mean.y + share * (y - mean.y),
      cycles: mean.cycles + cycles,
    });
  }
  /** Both directions together. @type {Map<string, number>} */
  const links = new Map();
  for (const [key, count] of Object.entries(match.blocks["soccer.passes"] ?? {})) {
    const pair = [Math.floor(Number(key) / PLAYERS), Number(key) % PLAYERS].map(idOf).sort().join();
    links.set(pair, (links.get(pair) ?? 0) + Number(count));
  }
  const most = Math.max(5, ...links.values());
  return SIDES.map((side) => {
    const lines = [...links]
      .filter(([pair]) => sideOf(pair) === side)
      .flatMap(([pair, count]) => {
        const [from, to] = pair.split(",").map((id) => means.get(id));
        const look = {
          class: `link ${side}`,
          "stroke-width": 0.15 + (1.6 * count) / most,
          opacity: 0.35 + (0.65 * count) / most,
        };
        const [one, other] = pair.split(",");
        const words = `${match.nameOf(one)} and ${numberOf(other)}: ${counted(count, "pass", "passes")}`;
        const button = { ...look, ...pressable(words, () => follow(one)) };
        return from && to
          ? h(
              "path",
              { ...button, d: `M${from.x} ${from.y}L${to.x} ${to.y}` },
              h("title", {}, words),
            )
          : [];
      });
    const shirts = [...means]
      .filter(([id]) => sideOf(id) === side)
      .map(([id, mean]) =>
        h(
          "g",
          {
            class: `player ${side}`,
            style: `${at(mean)}; scale: 1.8`,
            ...pressable(`Follow ${match.nameOf(id)}`, () => follow(id)),
          },
          h("circle", { class: "shirt", r: 1.35 }),
          h("text", { y: 0.58 }, numberOf(id)),
        ),
      );
    return figure(
      match,
      `Passes of ${match.team(side).name}, between mean positions`,
      lines,
      shirts,
    );
  });
}

/** @param {Match} match @param {Point[]} incidents @param {(shot: Point) => void} show */
export function shotMap(match, incidents, show) {
  const shots = incidents
    .filter(({ value }) => SHOTS.has(value.kind))
    .map((shot) => {
      const { kind, player, from, to, clock } = shot.value;
      const words = `${match.nameOf(player.name)} in cycle ${clock.time}: ${SHOTS.get(kind)}`;
      return h(
        "g",
        {
          class: `shot ${SHOTS.get(kind)} ${sideOf(player.name)}`,
          ...pressable(words, () => show(shot)),
        },
        h("title", {}, words),
        h("path", { d: `M${from.x} ${from.y}L${to.x} ${to.y}` }),
        h("circle", { cx: from.x, cy: from.y, r: kind === "SHOT_SCORED" ? 1.3 : 0.8 }),
      );
    });
  return [figure(match, "Shots. Large: scored. Filled: saved. Hollow: wide or blocked.", shots)];
}
