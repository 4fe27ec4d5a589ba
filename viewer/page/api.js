// Asking the run, and remembering what need not be asked twice.

/** @import { Frame, Json, Point } from "./picture.d.ts" */

import { RUN } from "./address.js";

/**
 * @typedef {object} Subject All that never changes.
 * @property {?string} title
 * @property {?string} seed
 * @property {string[]} picture The names of its files.
 * @property {boolean} isLive
 * @property {boolean} hasKernel
 * @property {?string} start The date of time zero.
 * @property {?string} zone
 * @property {Json} parameters By module.
 * @property {?Study} study
 */

/** @typedef {{factors: string[], measures: string[], runs: StudyRun[]}} Study */
/** @typedef {{name: string, values: string[], seed: string, measures: string[], error: ?string, logs: ?string}} StudyRun */

/**
 * @typedef {object} State
 * @property {"gathering" | "running" | "paused" | "ended" | "failed"} stage
 * @property {?string} outcome
 * @property {string[]} warnings
 * @property {number} first The first step that is remembered.
 * @property {number} last
 * @property {[number, number]} span The times of those two.
 * @property {number} cursor It changes with every write.
 * @property {?number} stepsPerSecond
 * @property {{module: string, reason: string, seconds: number}[]} waits
 * @property {?string} second The name of a run that is laid over this one.
 */

export const isOver = (/** @type {State} */ { stage }) => stage === "ended" || stage === "failed";

/** The program does not answer, which is no fault of the page. */
export class Unreachable extends Error {}

/** @param {string} path @param {RequestInit} [options] */
async function request(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => null);
  const text = await response?.text().catch(() => null);
  if (!response || text == null) throw new Unreachable();
  if (!response.ok) throw new Error(text);
  return text && JSON.parse(text);
}

/**
 * @param {string} route
 * @param {Record<string, Json>} [query]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Json>}
 */
export function get(route, query = {}, signal = undefined) {
  return request(`${route}?${new URLSearchParams({ run: RUN, ...query })}`, { signal });
}

/** @param {string} action @param {object} [details] @returns {Promise<void>} */
export function control(action, details) {
  const headers = { "content-type": "application/json" };
  return request("control", {
    method: "POST",
    headers,
    body: JSON.stringify({ action, ...details }),
  });
}

/** Only what differs from the last frame travels. */
export class Frames {
  /** @type {Record<string, Json>} */
  #blocks = {};
  #names = "";
  #cursor = -1;

  /** @param {number} step @param {string[]} names @returns {Promise<Frame>} */
  async at(step, names) {
    const since = this.#cursor >= 0 && this.#names === names.join() && { since: this.#cursor };
    const told = await get("frame", { step, blocks: names.join(), ...since });
    const blocks = Object.assign(told.isChange ? this.#blocks : Object.create(null), told.blocks);
    for (const [name, rows] of Object.entries(told.rows)) {
      blocks[name] = Object.assign(blocks[name] ?? {}, rows);
      for (const key in rows) if (rows[key] === null) delete blocks[name][key];
    }
    [this.#blocks, this.#names, this.#cursor] = [blocks, names.join(), told.cursor];
    return { step, time: told.time, blocks };
  }
}

export class Channels {
  /** @type {Map<string, {points: (Point & {cursor: number})[], asOf: number}>} */
  #known = new Map();

  /** @param {string} block @param {State} state */
  async messages(block, { cursor, first }) {
    const known = this.#known.get(block) ?? { points: [], asOf: -1 };
    this.#known.set(block, known);
    while (known.asOf !== cursor) {
      const told = await get("messages", { block, after: known.points.at(-1)?.cursor ?? 0 });
      known.points = known.points.filter(({ step }) => step >= first).concat(told.points);
      if (!told.hasMore) known.asOf = cursor;
    }
    return known.points;
  }
}
