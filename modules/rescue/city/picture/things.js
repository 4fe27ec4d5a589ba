// The state of one person, building or blockade, in words.

/** @import { Json } from "../picture.d.ts" */
/** @typedef {Record<string, Record<string, Json>>} Tables */

const FIRE = [
  "not burning",
  "heating",
  "burning",
  "an inferno",
  "wet",
  "put out, with little damage",
  "put out, with some damage",
  "put out, with severe damage",
  "burnt out",
];

/** From the likes of `FIRE_BRIGADE`. @param {string} kind */
const inWords = (kind) => kind[0] + kind.slice(1).toLowerCase().replaceAll("_", " ");
const isBuilding = (/** @type {Json} */ { kind }) => kind !== "ROAD" && kind !== "HYDRANT";

/** Each with its id and its name, the people first. @param {Json} map @param {Tables} tables @returns {string[][]} */
export function allThings(map, { people, rubble }) {
  const named = (/** @type {string} */ kind, /** @type {Json} */ id) => [
    String(id),
    `${inWords(kind)} ${id}`,
  ];
  return [
    ...Object.entries(people).map(([id, { role }]) => named(role, id)),
    ...map.areas.filter(isBuilding).map((/** @type {Json} */ it) => named(it.kind, it.id)),
    ...Object.values(rubble).flatMap((it) =>
      it.blockades.map((/** @type {Json} */ it) => named("BLOCKADE", it.id)),
    ),
  ];
}

/** Labels with values. One that does not apply has none. @param {string} id @param {Json} map @param {Tables} tables @returns {[string, Json][]} */
export function factsOf(
  id,
  map,
  { people, health, ruins, rubble, fires, wards, "water-used": water },
) {
  const person = people[id];
  if (person) {
    const { hp, buriedness, harm = [] } = health[id] ?? {};
    const damage = Math.round(
      harm.reduce((/** @type {number} */ a, /** @type {number} */ b) => a + b, 0),
    );
    return [
      ["HP", hp],
      ["Damage", damage],
      ["Buriedness", buriedness],
      ["In area", person.area],
      ["Carries", person.passenger],
      ["Carried by", person.carrier],
      ["Water used", water[id]],
    ];
  }
  const building = map.areas.find((/** @type {Json} */ it) => String(it.id) === id);
  if (building) {
    const [fire, ward] = [fires[id], wards[id]];
    return [
      ["Floors", building.floors],
      ["Brokenness", ruins[id]?.brokenness ?? 0],
      ["Fire", FIRE[fire?.fieryness ?? 0]],
      ["Temperature", fire && `${Math.round(fire.temperature)} ° above the air`],
      ["People inside", Object.values(people).filter((it) => it.area === building.id).length],
      ["In beds", ward?.in_beds.length],
      ["Waiting for a bed", ward?.waiting.length],
    ];
  }
  return Object.entries(rubble).flatMap(([road, { blockades }]) => {
    const blockade = blockades.find((/** @type {Json} */ it) => String(it.id) === id);
    return /** @type {[string, Json][]} */ (
      blockade
        ? [
            ["On road", road],
            ["Repair cost", blockade.repair_cost],
          ]
        : []
    );
  });
}
