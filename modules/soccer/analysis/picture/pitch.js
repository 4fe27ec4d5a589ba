// One cycle of the match, seen from above.

/** @import { Json } from "../picture.d.ts" */
/** @import { Match, Spot } from "./match.js" */
import { h } from "../dom.js";
import { at, pitch } from "./markings.js";
import { degrees, HALF_WIDTH, numberOf, SIDES, sideOf } from "./match.js";
import { beliefs } from "./thoughts.js";

/** Larger than life, so that a number fits. */
const RADIUS = 1.35;
const CONE = 5.5;
const FAR = 200;
/** Beyond this, a player cannot read a shirt's number. */
const NUMBERS_FADE = 40;
const LONGEST_SPEECH = 24;

/**
 * @typedef {object} View
 * @property {Set<string>} layers
 * @property {string} followed A player's id, or nothing.
 * @property {Spot[]} trail
 * @property {(id: string) => void} follow
 */

/** @param {Match} match @param {View} view */
export function drawPitch(match, view) {
  const { layers, trail } = view;
  const [ball, seer] = [match.world.ball.pos, match.player(view.followed)];
  const hasOffside =
    layers.has("Offside") &&
    match.parameter("use_offside", 1) &&
    match.world.mode.name === "play_on";
  const offside = SIDES.map((side) =>
    h("path", {
      class: `offside ${side}`,
      style: at({ x: match.offsideLine(side), y: 0 }),
      d: `M0 ${-HALF_WIDTH}V${HALF_WIDTH}`,
    }),
  );
  const strokes = trail.slice(1).map(({ x, y }, index) =>
    h("path", {
      d: `M${trail[index].x} ${trail[index].y}L${x} ${y}`,
      opacity: (index + 1) / trail.length,
    }),
  );
  /** @type {Json[]} */
  const [players, speech] = [match.world.players, match.blocks["soccer.speech"] ?? []];
  return pitch(
    "The pitch",
    match.parameter("goal_width", 14.02),
    h("g", {}, hasOffside ? offside : []),
    h("g", { class: "trail" }, layers.has("Trail") && strokes),
    h("g", {}, seer && blindSpot(match, seer)),
    h(
      "g",
      {},
      players.map((/** @type {Json} */ player) => drawPlayer(match, player, view)),
    ),
    h("g", {}, beliefs(match, view.followed)),
    h("circle", {
      class: `ball moving ${seer && !match.isSeen(seer, ball) ? "unseen" : ""}`,
      style: at(ball),
      r: 0.62,
    }),
    h(
      "g",
      { class: "speech" },
      layers.has("Speech") && speech.map((/** @type {Json} */ words) => bubble(match, words)),
    ),
  );
}

/** @param {Match} match @param {Json} player @param {View} view */
function drawPlayer(match, player, { layers, followed, follow }) {
  const [id, seer] = [player.id.name, match.player(followed)];
  if (!player.on_pitch) return h("g");
  const isUnseen = seer && !match.isSeen(seer, player.pos);
  const isFar =
    seer && Math.hypot(player.pos.x - seer.pos.x, player.pos.y - seer.pos.y) >= NUMBERS_FADE;
  const [body, face] = [player.body, player.body + player.neck].map(
    (angle) => `rotate(${degrees(angle)})`,
  );
  const stamina = match.stamina(player);
  const shape = player.goalie
    ? h("rect", {
        class: "shirt",
        x: -RADIUS,
        y: -RADIUS,
        width: 2 * RADIUS,
        height: 2 * RADIUS,
        rx: 0.6,
      })
    : h("circle", { class: "shirt", r: RADIUS });
  return h(
    "g",
    {
      class: `player moving ${sideOf(id)} ${isUnseen ? "unseen" : ""}`,
      "data-player": id,
      style: at(player.pos),
      onclick: () => follow(id),
    },
    h(
      "g",
      {},
      layers.has("Views") &&
        !seer &&
        h("path", { class: "cone", transform: face, d: sector(match.viewAngle(player), CONE) }),
    ),
    h("path", { class: "body", transform: body, d: `M${RADIUS + 1} 0L${RADIUS - 0.4} .85v-1.7z` }),
    shape,
    h("circle", { class: "neck", transform: face, cx: RADIUS, r: 0.33 }),
    h("text", { y: 0.58 }, !isFar && numberOf(id)),
    h(
      "g",
      {},
      layers.has("Stamina") && [
        h("path", { class: "stamina-room", d: "M-1.2 2.1h2.4" }),
        h("path", {
          class: stamina < 0.4 ? "stamina low" : "stamina",
          d: `M-1.2 2.1h${2.4 * stamina}`,
        }),
      ],
    ),
    player.cards > 0 &&
      h("rect", { class: "card", x: 1, y: -2.6, width: 1, height: 1.4, rx: 0.15 }),
    id === followed && h("circle", { class: "followed", r: RADIUS + 1.3 }),
  );
}

/** Shades all that the player does not see. @param {Match} match @param {Json} player */
function blindSpot(match, player) {
  const { x, y } = player.pos;
  const transform = `translate(${x} ${y}) rotate(${degrees(player.body + player.neck) + 180})`;
  const shade = h("path", {
    transform,
    d: sector(360 - match.viewAngle(player), FAR, match.parameter("visible_distance", 3)),
  });
  return h(
    "svg",
    { class: "blind", x: -57, y: -38.5, width: 114, height: 77, viewBox: "-57 -38.5 114 77" },
    shade,
  );
}

/** A slice of a ring, around the x axis. @param {number} width In degrees. @param {number} outer */
function sector(width, outer, inner = 0) {
  const half = (Math.max(0, Math.min(width, 359.9)) * Math.PI) / 360;
  const rim = (/** @type {number} */ radius, /** @type {number} */ sign) =>
    `${radius * Math.cos(half)} ${sign * radius * Math.sin(half)}`;
  const large = Number(width > 180);
  return `M${rim(outer, -1)}A${outer} ${outer} 0 ${large} 1 ${rim(outer, 1)}L${rim(inner, 1)}A${inner} ${inner} 0 ${large} 0 ${rim(inner, -1)}z`;
}

/** @param {Match} match @param {Json} speech */
function bubble(match, { speaker, text }) {
  const { x, y } = match.player(speaker.name)?.pos ?? {};
  return x !== undefined && h("text", { x, y: y - 2.6 }, text.slice(0, LONGEST_SPEECH));
}
