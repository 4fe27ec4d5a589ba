// Numbers as text, and round ones for an axis.

/** @import { Json } from "./picture.d.ts" */
import { h } from "./dom.js";

const DIGITS = 6;

/** No digit before the point is rounded away, nor that after it if there is no other. @param {Json} value */
export function rounded(value, digits = DIGITS) {
  if (typeof value !== "number" || Number.isSafeInteger(value)) return String(value ?? "");
  const before = Math.abs(value) < 1e15 ? Math.floor(Math.log10(Math.abs(value))) + 1 : 0;
  const near = Number(value.toPrecision(Math.max(digits, before + Number(digits >= DIGITS))));
  return near && (Math.abs(near) < 1e-4 || Math.abs(near) >= 1e15)
    ? near.toExponential()
    : `${near}`;
}

/** With the exact one in its title. @param {Json} value */
export function figure(value) {
  const exact = typeof value === "object" ? null : value;
  return h("data", { value: `${exact ?? ""}`, title: `${exact ?? ""}` }, rounded(exact));
}

/** Such as "1 pass" or "2 passes". @param {number} count @param {string} one */
export function counted(count, one, many = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

/** The least of 1, 2 or 5 times a power of ten that is no less. @param {number} least */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** @param {number} step @param {number} low @param {number} high */
export function multiples(step, low, high) {
  const first = Math.ceil(low / step);
  const length = Math.min(100, Math.floor(high / step) - first + 1);
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(15)));
}

/** A text or a number, in the order in which people sort them. @type {(a: Json, b: Json) => number} */
export const byNature = (a, b) =>
  typeof a === "number" && typeof b === "number" ? a - b : COLLATOR.compare(a, b);
const COLLATOR = new Intl.Collator("en", { numeric: true });
