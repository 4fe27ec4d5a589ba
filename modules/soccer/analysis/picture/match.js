// What the blocks of a match mean. The schema is fuss/soccer/v1/soccer.proto.

/** @import { Frame, Json } from "../picture.d.ts" */

/** @typedef {"l" | "r"} Side */
/** @typedef {{x: number, y: number}} Spot */

/** @type {Side[]} */
export const SIDES = ["l", "r"];
export const HALF_LENGTH = 52.5;
export const HALF_WIDTH = 34;

const MODES = new Map([
  ["before_kick_off", "Before kick-off"],
  ["kick_off", "Kick-off"],
  ["kick_in", "Kick-in"],
  ["foul_charge", "Foul"],
  ["foul_push", "Foul"],
  ["illegal_defense", "Illegal defence"],
]);

export const sideOf = (/** @type {string} */ id) => /** @type {Side} */ (id[0]);
export const numberOf = (/** @type {string} */ id) => Number(id.slice(1));
export const forward = (/** @type {Side} */ side) => (side === "l" ? 1 : -1);
/** From a player's index in the world. */
export const idOf = (/** @type {number} */ index) =>
  `${SIDES[Math.floor(index / 11)]}${(index % 11) + 1}`;
export const degrees = (/** @type {number} */ radians) => (radians * 180) / Math.PI;

export class Match {
  /** @param {Frame} frame */
  constructor({ step, blocks }) {
    this.step = step;
    this.blocks = blocks;
    this.world = blocks["soccer.world"];
    /** @type {Json[]} */
    this.players = this.world.players.filter((/** @type {Json} */ player) => player.on_pitch);
  }

  /** A server parameter. The block has only those that differ from their defaults. @param {string} name @param {number} usual */
  parameter(name, usual) {
    const text = this.blocks["soccer.settings"]?.options[`server::${name}`];
    return text === undefined ? usual : Number({ true: 1, false: 0 }[String(text)] ?? text);
  }

  /** @param {Side} side */
  team(side) {
    const team = side === "l" ? this.world.left : this.world.right;
    return { ...team, name: team.name || (side === "l" ? "Left" : "Right") };
  }

  /** @param {string} id */
  player(id) {
    return this.players.find((player) => player.id.name === id);
  }

  /** @param {string} id */
  nameOf(id) {
    return `${this.team(sideOf(id)).name} ${numberOf(id)}`;
  }

  /** In words, such as "Free kick · Left". @param {string} mode */
  describe(mode) {
    const [, kind, side] = /^(.*?)(?:_([lr]))?$/.exec(mode) ?? [];
    const words = MODES.get(kind) ?? kind[0].toUpperCase() + kind.slice(1).replaceAll("_", " ");
    return side ? `${words} · ${this.team(sideOf(side)).name}` : words;
  }

  /** The whole angle that a player sees, in degrees. @param {Json} player */
  viewAngle({ head }) {
    const shares = head.synchronised
      ? { NARROW: 2 / 3, NORMAL: 4 / 3 }
      : { NARROW: 0.5, NORMAL: 1 };
    return (
      this.parameter("visible_angle", 90) * (shares[/** @type {"NARROW"} */ (head.view_width)] ?? 2)
    );
  }

  /** Whether a spot is in the player's view, or so near that it is felt. @param {Json} player @param {Spot} spot */
  isSeen(player, spot) {
    const [x, y] = [spot.x - player.pos.x, spot.y - player.pos.y];
    const off = degrees(Math.acos(Math.cos(Math.atan2(y, x) - player.body - player.neck)));
    return (
      off < this.viewAngle(player) / 2 || Math.hypot(x, y) <= this.parameter("visible_distance", 3)
    );
  }

  /** The x beyond which this side's attackers are offside. @param {Side} side */
  offsideLine(side) {
    const defenders = this.players.filter((player) => sideOf(player.id.name) !== side);
    const depths = defenders.map(({ pos }) => pos.x * forward(side)).sort((a, b) => b - a);
    return forward(side) * Math.max(0, depths[1] ?? 0, this.world.ball.pos.x * forward(side));
  }

  /** From 0 to 1. @param {Json} player */
  stamina(player) {
    return Math.max(0, Math.min(1, player.stamina.energy / this.parameter("stamina_max", 8000)));
  }
}
