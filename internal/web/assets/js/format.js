// Spells figures as the command line does.

let symbol = "";

/** @param {string} currency */
export function setCurrency(currency) {
  symbol = /\p{L}$/u.test(currency) ? currency + "\u00a0" : currency;
}

/** @type {Intl.NumberFormat[]} */
const formats = [];

/**
 * A figure that rounds to zero has no sign.
 * @param {number} value
 * @param {number} decimals
 * @param {string} plus
 * @param {string} unit
 */
function spell(value, decimals, plus, unit) {
  formats[decimals] ??= new Intl.NumberFormat("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
  const digits = formats[decimals].format(Number(Math.abs(value).toFixed(decimals)));
  return (/[1-9]/.test(digits) ? (value < 0 ? "−" : plus) : "") + unit + digits;
}

/** @typedef {(value: number, decimals?: number) => string} Format */

/** @type {Format} */
export const number = (value, decimals = 0) => spell(value, decimals, "", "");
/** @type {Format} */
export const signed = (value, decimals = 0) => spell(value, decimals, "+", "");
/** @type {Format} */
export const money = (value, decimals = 2) => spell(value, decimals, "", symbol);
/** @type {Format} */
export const signedMoney = (value, decimals = 2) => spell(value, decimals, "+", symbol);
/** @type {Format} */
export const minutes = (value, decimals = 1) => `${number(value, decimals)}\u00a0min`;
/** @type {Format} */
export const percent = (share, decimals = 1) => `${number(100 * share, decimals)}%`;
/** @type {Format} */
export const signedPercent = (share, decimals = 2) => `${signed(100 * share, decimals)}%`;

/**
 * @param {number} n
 * @param {string} noun
 */
export const plural = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @param {{first: number, last: number}} days */
export const dayRange = ({ first, last }) => (first === last ? `day ${first}` : `days ${first}–${last}`);

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} date as YYYY-MM-DD */
export const longDate = (date) =>
  new Date(date).toLocaleDateString("en-GB", { weekday: "long", day: "numeric", month: "long", year: "numeric", timeZone: "UTC" });

/** @param {number} seconds from dawn, which is at 04:00 */
export const clockAt = (seconds) => new Date(1000 * (4 * 3600 + seconds)).toISOString().slice(11, 16);

/**
 * @param {{low?: number | null, high?: number | null}} ends
 * @param {Format} format
 */
export const interval = ({ low, high }, format) => (typeof low === "number" && typeof high === "number" ? `${format(low)} to ${format(high)}` : "n/a");
