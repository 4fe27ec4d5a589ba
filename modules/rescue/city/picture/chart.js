// Painting the city, in the map's millimetres. People differ in shape as well as in colour.

/** @import { Json } from "../picture.d.ts" */
/** @typedef {{x: number, y: number}} Spot */

const BLOCK = "M-1.2-1.2h2.4v2.4h-2.4z";
const DOT = "M-.7 0a.7.7 0 1 0 1.4 0a.7.7 0 1 0-1.4 0";
const SIGNS = {
  intact: { label: "Building", colour: "#4d5a6c", shape: BLOCK },
  broken: { label: "Broken", colour: "#2e3745", shape: BLOCK },
  refuge: { label: "Refuge", colour: "#2f9e80", shape: BLOCK },
  centre: { label: "Centre", colour: "#8a63d2", shape: BLOCK },
  station: { label: "Gas station", colour: "#b5a04a", shape: BLOCK },
  hydrant: { label: "Hydrant", colour: "#7fd8e8", shape: BLOCK },
  rubble: { label: "Blockade", colour: "#74563a", shape: BLOCK },
  burning: { label: "Burning", colour: "#ff6a2b", shape: BLOCK },
  quenched: { label: "Put out", colour: "#3c6fa8", shape: BLOCK },
  burnt: { label: "Burnt out", colour: "#000000", shape: BLOCK },
  AMBULANCE_TEAM: {
    label: "Ambulance",
    colour: "#ffffff",
    shape: "M-.45-1.2h.9v.75h.75v.9h-.75v.75h-.9v-.75h-.75v-.9h.75z",
  },
  FIRE_BRIGADE: { label: "Fire brigade", colour: "#ff5252", shape: "M0-1.3L1.2 1H-1.2z" },
  POLICE_FORCE: { label: "Police", colour: "#4aa3ff", shape: "M0-1.3L1.3 0L0 1.3L-1.3 0z" },
  unhurt: { label: "Civilian", colour: "#9be8c4", shape: DOT },
  hurt: { label: "Hurt", colour: "#ffd23f", shape: DOT },
  buried: { label: "Buried", colour: "#ffd23f", shape: "M-.9-.9h1.8v1.8h-1.8zM-.4-.4v.8h.8v-.8z" },
  dead: {
    label: "Dead",
    colour: "#c9a0dc",
    shape: "M-.6-.9L0-.3L.6-.9L.9-.6L.3 0L.9.6L.6.9L0 .3L-.6.9L-.9.6L-.3 0L-.9-.6z",
  },
};
export const LEGEND = Object.values(SIGNS);
const ROAD = "#a9b1bc";
const BURNT_OUT = 8;
/** @type {Record<string, (typeof LEGEND)[number]>} */
const SPECIAL = {
  REFUGE: SIGNS.refuge,
  GAS_STATION: SIGNS.station,
  AMBULANCE_CENTRE: SIGNS.centre,
  FIRE_STATION: SIGNS.centre,
  POLICE_OFFICE: SIGNS.centre,
};
/** In pixels, how near to a person the pointer must be. */
const REACH = 9;

export class Chart {
  size = { x: 1, y: 1 };
  #roads = new Path2D();
  #hydrants = new Path2D();
  /** @type {{id: number, kind: string, path: Path2D}[]} */
  #buildings = [];
  /** As last painted, from the bottom up, each with its outline. @type {Map<string, Path2D>} */
  #things = new Map();
  #shapes = new Map(LEGEND.map((sign) => [sign, new Path2D(sign.shape)]));

  /** @param {Json} map */
  constructor(map) {
    for (const { id, kind, edges } of map.areas) {
      /** @type {Spot[]} */
      const outline = edges.map((/** @type {Json} */ edge) => edge.start);
      if (kind === "ROAD") this.#roads.addPath(polygon(outline));
      else if (kind === "HYDRANT") this.#hydrants.addPath(polygon(outline));
      else this.#buildings.push({ id, kind, path: polygon(outline) });
      for (const { x, y } of outline)
        this.size = { x: Math.max(x, this.size.x), y: Math.max(y, this.size.y) };
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} pixel The millimetres that one stands for.
   * @param {Record<string, Record<string, Json>>} tables
   * @param {string} chosen The id of the one to outline.
   */
  paint(pen, pixel, { people, health, ruins, rubble, fires }, chosen) {
    this.#things.clear();
    const fill = (/** @type {string} */ colour, /** @type {Path2D} */ path) => {
      pen.fillStyle = colour;
      pen.fill(path);
    };
    fill(ROAD, this.#roads);
    fill(SIGNS.hydrant.colour, this.#hydrants);
    for (const { id, outline } of Object.values(rubble).flatMap((it) => it.blockades)) {
      const path = polygon(outline);
      fill(SIGNS.rubble.colour, path);
      this.#things.set(String(id), path);
    }
    for (const { id, kind, path } of this.#buildings) {
      fill(signOfBuilding(kind, ruins[id], fires[id]?.fieryness ?? 0).colour, path);
      this.#things.set(String(id), path);
    }
    const [radius, view] = [Math.max(900, 4.2 * pixel), pen.getTransform()];
    pen.strokeStyle = "#0d1117";
    pen.lineWidth = 0.45;
    pen.lineJoin = "round";
    for (const [id, person] of Object.entries(people)) {
      if (person.carrier != null) continue;
      const sign = signOfPerson(person.role, health[id]);
      // Those who stand on one spot are drawn around it.
      const [angle, spread] = [Number(id) * 2.4, person.role === "CIVILIAN" ? radius : 0];
      const [x, y] = [
        person.at.x + spread * Math.cos(angle),
        person.at.y + spread * Math.sin(angle),
      ];
      const shape = /** @type {Path2D} */ (this.#shapes.get(sign));
      pen.setTransform(view.translate(x, y).scale(radius, -radius));
      pen.stroke(shape);
      fill(sign.colour, shape);
      const around = new Path2D();
      around.arc(x, y, Math.max(1.4 * radius, REACH * pixel), 0, 2 * Math.PI);
      this.#things.set(id, around);
    }
    pen.setTransform(view);
    Object.assign(pen, { strokeStyle: "#ffffff", lineWidth: 2 * pixel });
    pen.stroke(this.#things.get(chosen) ?? new Path2D());
  }

  /** The id of the topmost thing at a pixel of the canvas. @param {CanvasRenderingContext2D} pen @param {Spot} pixel */
  thingAt(pen, { x, y }) {
    return [...this.#things].findLast(([, path]) => pen.isPointInPath(path, x, y))?.[0] ?? "";
  }
}

/** @param {string} kind @param {Json} ruin @param {number} fieryness */
function signOfBuilding(kind, ruin, fieryness) {
  if (fieryness === BURNT_OUT) return SIGNS.burnt;
  if (fieryness > 0) return fieryness <= 3 ? SIGNS.burning : SIGNS.quenched;
  return SPECIAL[kind] ?? (ruin ? SIGNS.broken : SIGNS.intact);
}

/** @param {keyof typeof SIGNS | "CIVILIAN"} role @param {Json} health */
function signOfPerson(role, health) {
  if (health?.hp === 0) return SIGNS.dead;
  if (health?.buriedness > 0) return SIGNS.buried;
  if (role !== "CIVILIAN") return SIGNS[role];
  return health?.harm.length ? SIGNS.hurt : SIGNS.unhurt;
}

/** @param {Spot[]} corners */
function polygon(corners) {
  const path = new Path2D();
  for (const { x, y } of corners) path.lineTo(x, y);
  path.closePath();
  return path;
}
