// What the city's maps can show, and how values become shades.

/** @import { Format } from "./format.js" */
/** @import { Traffic, Worth } from "./types.js" */
import { h } from "./dom.js";
import { number, signedMoney } from "./format.js";

/**
 * @typedef {object} Layer
 * @property {string} key
 * @property {string} name
 * @property {string} title
 * @property {string} note
 * @property {string} ramp the class of its colours
 * @property {Format} format
 * @property {(day: {traffic: Traffic, worth?: Worth}, hour: number) => number[]} values by zone
 * @property {(sorted: number[]) => number[]} cuts the values at which its shades change
 * @property {boolean} [always] whether tooltips and tables give it beside any layer
 */

const shades = 7;

/** @param {number[]} values */
export const total = (values) => values.reduce((sum, value) => sum + value, 0);

/** @type {(sorted: number[], share: number) => number} */
const quantile = (sorted, share) => sorted[Math.floor(share * (sorted.length - 1))] ?? 0;

/** @param {number} value */
const round = (value) => Number(value.toPrecision(value < 10 ? 1 : 2));

/**
 * Counts are skewed, so each shade starts at a multiple of the one before.
 * @param {number} unit the least step between shades
 * @returns {Layer["cuts"]}
 */
const widening = (unit) => (sorted) => {
  const top = quantile(sorted, 0.997) / unit, first = Math.max(1, top / 40), cuts = [0];
  for (let i = 0; i < shades - 1; i++) cuts.push(Math.max(cuts[i] + 1, round(first * (top / first) ** (i / (shades - 2)))));
  return cuts.slice(1).map((cut) => cut * unit);
};

/** @type {Layer[]} */
export const layers = [
  {
    key: "requests", name: "Demand", title: "Where riders ask", note: "Requests in the hour, by the zone where they start.",
    ramp: "blues", format: number, cuts: widening(1), always: true, values: ({ traffic }, hour) => traffic.hours[hour].requests,
  },
  {
    key: "unserved", name: "Unserved", title: "Where riders go without", note: "Requests in the hour that did not end in a ride.",
    ramp: "reds", format: number, cuts: widening(1), always: true, values: ({ traffic }, hour) => traffic.hours[hour].unserved,
  },
  {
    key: "free", name: "Free drivers", title: "Where drivers wait", note: "Drivers with no ride, on average over the hour.",
    ramp: "greens", format: (value, decimals = 1) => number(value, decimals), cuts: widening(0.1), always: true, values: ({ traffic }, hour) => traffic.hours[hour].free,
  },
  {
    key: "surge", name: "Surge", title: "Where prices rise", note: "The price as a multiple of the tariff, on average over the hour.",
    ramp: "reds", format: (value) => `${number(value, 2)}×`, values: ({ traffic }, hour) => traffic.hours[hour].surge ?? [],
    cuts: (sorted) => [1, 2, 3, 4, 5, 6].map((i) => 1 + (i * Math.max(quantile(sorted, 1) - 1, 0.07)) / shades),
  },
  {
    key: "value", name: "Learned value", title: "Where drivers believe it pays to be", note: "The value of waiting in a zone, against the average zone, by the day's end.",
    ramp: "diverging", format: signedMoney, values: ({ worth }, hour) => worth?.hours[hour].values ?? [],
    cuts: (sorted) => {
      const half = round(Math.max((quantile(sorted, 0.95) - quantile(sorted, 0.05)) / 12, 0.01));
      return [-5, -3, -1, 1, 3, 5].map((i) => i * half);
    },
  },
];

/**
 * Returns one scale for all hours of both days, so that shades can be compared.
 * @param {Layer} layer
 * @param {number[]} values
 */
export function shading(layer, values) {
  const cuts = layer.cuts(values.sort((a, b) => a - b));
  const decimals = [0, 1].find((n) => cuts.every((cut) => Math.abs(cut - Number(cut.toFixed(n))) < 1e-9)) ?? 2;
  return {
    /** @param {number | undefined} value */
    shade: (value) => (value === undefined ? "" : `shade-${cuts.filter((cut) => cut <= value).length}`),
    legend: h("div", { class: `ramp ${layer.ramp}`, role: "img", "aria-label": `Shades from ${layer.format(cuts[0])} to ${layer.format(cuts[shades - 2])}` },
      Array.from({ length: shades }, (_, i) => h("i", { class: `shade-${i}` }, i > 0 && h("span", {}, layer.format(cuts[i - 1], decimals))))),
  };
}
