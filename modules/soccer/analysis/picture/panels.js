// The words and numbers around the pitch.

/** @import { Json, Point } from "../picture.d.ts" */
/** @import { Match, Side } from "./match.js" */
import { h } from "../dom.js";
import { SIDES, sideOf } from "./match.js";

const TOTALS = {
  shots: "Shots",
  shots_on_target: "On target",
  saves: "Saves",
  passes: "Passes",
  passes_lost: "Passes lost",
  interceptions: "Interceptions",
  kicks: "Kicks",
  tackles: "Tackles",
  corner_kicks: "Corners",
  free_kicks: "Free kicks",
  goal_kicks: "Goal kicks",
  kick_ins: "Kick-ins",
  offsides: "Offsides",
  fouls: "Fouls",
  yellow_cards: "Yellow cards",
  red_cards: "Red cards",
};

/** @param {Match} match */
export function scoreboard(match) {
  const { clock, mode, players } = match.world;
  const [left, right] = SIDES.map((side) => match.team(side));
  const team = (/** @type {Side} */ side) => {
    const sentOff = players.filter(
      (/** @type {Json} */ p) => p.cards > 1 && sideOf(p.id.name) === side,
    );
    const cards = sentOff.map((/** @type {Json} */ { id }) =>
      h("i", { class: "red-card", title: `${match.nameOf(id.name)} has been sent off` }),
    );
    return h(
      "div",
      { class: `team ${side}` },
      h("i", { class: "swatch" }),
      h("span", {}, match.team(side).name),
      cards,
    );
  };
  const penalties =
    left.penalties_taken + right.penalties_taken > 0 &&
    h("small", {}, ` (${left.penalties_scored} – ${right.penalties_scored})`);
  return h(
    "div",
    { class: "scoreboard" },
    h(
      "span",
      { class: "clock dim" },
      "Cycle ",
      h("b", { id: "cycle" }, clock.time),
      clock.stoppage > 0 && ` +${clock.stoppage}`,
    ),
    team("l"),
    h("b", { id: "score" }, `${left.score} – ${right.score}`, penalties),
    team("r"),
    h("span", { id: "mode", class: "dim" }, match.describe(mode.name)),
  );
}

/**
 * The latest first. A match has a thousand, so only those that come or go are touched.
 * @param {Element} list
 * @param {Point[]} remarks
 * @param {(step: number) => void} seek
 */
export function fillCommentary(list, remarks, seek) {
  const oldest = String(remarks[0]?.step);
  if (list.lastElementChild?.getAttribute("data-step") !== oldest) list.replaceChildren();
  while (list.childElementCount > remarks.length) list.firstElementChild?.remove();
  for (const { step, value } of remarks.slice(list.childElementCount)) {
    const { clock, text, side, weight } = value;
    const words = h(
      "button",
      { onclick: () => seek(step) },
      h("small", {}, clock.time),
      h("span", {}, text),
    );
    list.prepend(
      h("li", { class: `weight-${weight} ${side?.name ?? ""}`, "data-step": step }, words),
    );
  }
}

/** @param {Match} match */
export function totals(match) {
  const { left = {}, right = {} } = match.blocks["soccer.analysis"] ?? {};
  /** @param {string} label @param {number} ours @param {number} theirs */
  const row = (label, ours = 0, theirs = 0, unit = "") => {
    const bars = [ours, theirs].map((amount, index) =>
      h("i", { class: SIDES[index], style: `flex: ${amount}` }),
    );
    return h(
      "li",
      { "data-total": label },
      h("b", {}, ours, unit),
      h("span", { class: "dim" }, label),
      h("b", {}, theirs, unit),
      h("div", {}, bars),
    );
  };
  const share = Math.round((100 * left.possession) / (left.possession + right.possession));
  const possession = Number.isNaN(share)
    ? row("Possession", 0, 0, "%")
    : row("Possession", share, 100 - share, "%");
  const rows = Object.entries(TOTALS).map(([name, label]) => row(label, left[name], right[name]));
  const extent = h(
    "p",
    { class: "dim" },
    `From the kick-off up to cycle ${match.world.clock.time}`,
  );
  return h("div", { class: "totals" }, extent, h("ul", {}, possession, rows));
}

/** @param {Match} match @param {string} id */
export function portrait(match, id) {
  const player = match.player(id);
  if (!player) return h("p", { class: "portrait dim" }, `${match.nameOf(id)} is not on the pitch.`);
  const seen = match.players.filter((other) => other !== player && match.isSeen(player, other.pos));
  const facts = [
    `sees ${match.isSeen(player, match.world.ball.pos) ? "the ball and " : ""}${seen.length} of the players`,
    `view ${Math.round(match.viewAngle(player))}°`,
    `stamina ${Math.round(player.stamina.energy)}`,
    `type ${player.player_type}`,
  ];
  return h(
    "p",
    { class: `portrait ${sideOf(id)}` },
    h("b", {}, match.nameOf(id)),
    ` ${facts.join(" · ")}`,
  );
}
