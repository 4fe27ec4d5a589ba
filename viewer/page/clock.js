// Virtual time in words: as a date if the run has a calendar, and else as the time since its start.

import { duration } from "./dom.js";
import { multiples, rounded, roundStep } from "./figures.js";

const [MINUTE, HOUR, DAY] = [60, 3600, 86400];
const STEPS = [15, 30, ...[1, 2, 5, 10, 15, 30].map((it) => it * MINUTE)].concat(
  [1, 2, 3, 6, 12].map((it) => it * HOUR),
);
/** @type {[number, string][]} */
const UNITS = [
  [DAY, "d"],
  [HOUR, "h"],
  [MINUTE, "min"],
  [1, "s"],
  [1e-3, "ms"],
  [1e-6, "µs"],
  [1e-9, "ns"],
];
const OFFSET = /([+-])(\d\d):(\d\d)$/;

export class Clock {
  /** In seconds since 1970. */
  #start = Number.NaN;
  /** @type {(time: number) => string} */
  #offsetAt = () => "";

  /** @param {?string} [start] @param {?string} [timeZone] */
  constructor(start, timeZone) {
    if (!start) return;
    const offset = OFFSET.exec(start)?.[0] ?? "";
    this.#start = Date.parse(offset ? start : `${start}Z`) / 1000;
    const zone =
      timeZone && new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
    this.#offsetAt = (time) =>
      zone ? (OFFSET.exec(zone.format(1000 * (this.#start + time)))?.[0] ?? "+00:00") : offset;
  }

  /** @param {number} time */
  tell(time) {
    const date = this.#date(time);
    return date ? `${date.replace(/\.000$/, "")} ${this.#offsetAt(time)}`.trim() : duration(time);
  }

  /** At most `count`, at round times. @param {number} from @param {number} to @param {number} count */
  ticks(from, to, count) {
    const least = (to - from) / count;
    const step =
      least <= 10
        ? roundStep(least)
        : (STEPS.find((it) => it >= least) ?? DAY * roundStep(Math.max(1, least / DAY)));
    if (!this.#date(to)) {
      const [size, unit] = UNITS.find(
        ([size]) => size <= (step < MINUTE ? Math.min(1, to) : step),
      ) ?? [1, "s"];
      return multiples(step, from, to).map((at) => ({
        at,
        label: `${rounded(at / size, 13)} ${unit}`,
      }));
    }
    const shift = this.#local(from) - from;
    // Where the clocks change, ticks that are hours apart move with them.
    const moved = (/** @type {number} */ at) =>
      step > HOUR ? at + (at + shift - this.#local(at)) : at;
    const all = multiples(step, from + shift, to + shift + (step > HOUR ? HOUR : 0));
    const times = all.map((local) => moved(local - shift));
    return times
      .filter((at) => at >= from && at <= to)
      .map((at) => {
        const [day, time] = this.#date(at).split(" ");
        const isDay = step >= DAY || time === "00:00:00.000";
        return { at, label: isDay ? day : time.slice(0, step < 1 ? 12 : step < MINUTE ? 8 : 5) };
      });
  }

  /** What the wall clock shows, in seconds since 1970. @param {number} time */
  #local(time) {
    const [, sign, hours = 0, minutes = 0] = OFFSET.exec(this.#offsetAt(time)) ?? [];
    return this.#start + time + (sign === "-" ? -1 : 1) * (HOUR * +hours + MINUTE * +minutes);
  }

  /** Such as "2025-06-21 12:00:00.000". It is empty with no calendar. @param {number} time */
  #date(time) {
    if (Number.isNaN(this.#start)) return "";
    return new Date(Math.round(1000 * this.#local(time)))
      .toISOString()
      .replace("T", " ")
      .slice(0, -1);
  }
}
