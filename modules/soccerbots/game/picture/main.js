// The picture of a SoccerBots game: the pitch, and each specialist's task and thresholds.

/** @import { Json, Mount } from "../picture.d.ts" */
import { h, render } from "../dom.js";

// In millimetres.
const [X, Y, BLOCK, POST] = [1370, 762.5, 100, 250];
const SIDES = ["Left", "Right"];
const TASKS = ["Centre", "Attacker", "Defender"];
const COLOURS = ["var(--series-0)", "var(--series-1)"];
const WALL = [
  [BLOCK - X, -Y],
  [X - BLOCK, -Y],
  [X, BLOCK - Y],
  [X, Y - BLOCK],
  [X - BLOCK, Y],
  [BLOCK - X, Y],
  [-X, Y - BLOCK],
  [-X, BLOCK - Y],
].join(" ");

/** @type {Mount} */
export default function mount(element, run) {
  element.style.cssText = "display: flex; flex-direction: column; gap: 0.8rem; overflow: auto";
  const names = SIDES.map((side) => {
    const team = Object.values(run.parameters).find((it) => it?.side === side.toLowerCase())?.team;
    return team ? `${side} (${team})` : side;
  });

  async function markGoals() {
    const ofSide = async (/** @type {string} */ side, /** @type {number} */ index) => {
      const scores = await run.series(
        "soccerbots.game",
        `${side.toLowerCase()}_score`,
        0,
        Number.MAX_SAFE_INTEGER,
      );
      const goals = scores.filter(({ value }, place) => value > scores[place - 1]?.value);
      const look = { label: `Goal for ${names[index]}`, colour: COLOURS[index], major: true };
      return goals.map(({ step }) => ({ step, ...look }));
    };
    run.mark((await Promise.all(SIDES.map(ofSide))).flat().sort((a, b) => a.step - b.step));
  }

  return {
    title: "SoccerBots",
    blocks: () => ["soccerbots.game", "soccerbots.specialists"],
    async draw({ blocks: { "soccerbots.game": game, "soccerbots.specialists": teams = {} } }) {
      if (!game) return render(element, h("p", { class: "dim" }, "The game is being set up."));
      await markGoals();
      const score = `${names[0]} ${game.left_score} – ${game.right_score} ${names[1]}`;
      render(
        element,
        h("h2", { id: "bots-score", style: "text-align: center" }, score),
        pitch(game, teams),
        legend(names, Object.keys(teams).length > 0),
        Object.entries(teams).map(([side, team]) => thresholds(Number(side), team)),
      );
    },
  };
}

/** @param {string[]} names @param {boolean} hasTasks */
function legend(names, hasTasks) {
  const teams = names.flatMap((name, side) => [
    h("b", { style: `color: ${COLOURS[side]}` }, `● ${name}`),
    " ",
  ]);
  const tasks =
    hasTasks &&
    ` A letter is its task: ${TASKS.map((it) => `${it[0]} for ${it.toLowerCase()}`).join(", ")}.`;
  return h(
    "p",
    { class: "dim legend", style: "text-align: center" },
    teams,
    "Each robot has its number, and 0 keeps goal.",
    tasks,
  );
}

/** @param {Json} game @param {Json} teams */
function pitch(game, teams) {
  const line = { stroke: "#ffffff80", "stroke-width": 8, fill: "none" };
  const goal = (/** @type {number} */ x, /** @type {number} */ side) =>
    h("path", { d: `M${x} ${-POST}v${2 * POST}`, stroke: COLOURS[side], "stroke-width": 36 });
  const task = (/** @type {number} */ index) =>
    TASKS[teams[Math.floor(index / 5)]?.robots[(index % 5) - 1]?.task]?.[0] ?? "";
  return h(
    "svg",
    {
      viewBox: `${-X - 40} ${-Y - 40} ${2 * X + 80} ${2 * Y + 80}`,
      role: "img",
      "aria-label": "The pitch",
      style: "flex: 1 1 0; min-height: 11rem; width: 100%",
    },
    h("polygon", { ...line, points: WALL, fill: "#1d4d33" }),
    h("path", { ...line, d: `M0 ${-Y}V${Y}` }),
    [-X, X].map(goal),
    game.robots.map((/** @type {Json} */ it, /** @type {number} */ index) =>
      robot(it, COLOURS[Math.floor(index / 5)], `${index % 5}${task(index)}`),
    ),
    h("circle", { cx: 1000 * game.ball.x, cy: -1000 * game.ball.y, r: 20, fill: "white" }),
  );
}

/** @param {Json} robot @param {string} colour @param {string} label */
function robot({ pos, heading }, colour, label) {
  const nose = `M${40 * heading.x} ${-40 * heading.y}L${60 * heading.x} ${-60 * heading.y}`;
  return h(
    "g",
    { class: "robot", transform: `translate(${1000 * pos.x} ${-1000 * pos.y})` },
    h("circle", { r: 60, fill: colour }),
    h("path", { d: nose, stroke: "black", "stroke-width": 22 }),
    h("text", { y: 20, "text-anchor": "middle", "font-size": 50, "font-weight": 700 }, label),
  );
}

/** @param {number} side @param {Json} team */
function thresholds(side, { robots }) {
  const cell = (/** @type {Json} */ it, /** @type {number} */ task) =>
    h(
      "td",
      { style: it.task === task && `color: ${COLOURS[side]}` },
      it.thresholds[task].toFixed(2),
    );
  return h(
    "table",
    { style: "width: min(100%, 32rem); margin-inline: auto" },
    h(
      "tr",
      {},
      h("th", {}, `${SIDES[side]} thresholds`),
      [1, 2, 3, 4].map((number) => h("th", {}, `Robot ${number}`)),
    ),
    TASKS.map((name, task) =>
      h(
        "tr",
        {},
        h("th", {}, name),
        robots.map((/** @type {Json} */ it) => cell(it, task)),
      ),
    ),
  );
}
