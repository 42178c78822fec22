// Scales and grids for charts.

/** @import { Format } from "./format.js" */
import { svg } from "./dom.js";
import { number } from "./format.js";

/** @typedef {{format?: Format, title?: string, whole?: boolean, zero?: boolean, tight?: boolean, names?: string[]}} AxisOptions names stand for 0, 1, 2 and so on */
/** @typedef {{low: number, high: number, ticks: {value: number, label: string}[]}} Axis */

/**
 * Returns an axis with about so many round ticks. Unless tight, it ends on ticks.
 * @param {number[]} values
 * @param {number} count
 * @param {AxisOptions} options
 * @returns {Axis}
 */
export function axis(values, count, { format = number, whole, zero, tight, names }) {
  if (names) return { low: -0.5, high: names.length - 0.5, ticks: names.map((label, value) => ({ value, label })).filter((_, i) => i % Math.ceil(names.length / count) === 0) };
  let low = values.reduce((a, b) => Math.min(a, b), zero ? 0 : Infinity);
  let high = values.reduce((a, b) => Math.max(a, b), zero ? 0 : -Infinity);
  if (high - low < 1e-9) {
    const room = whole ? 0.9 : Math.abs(low) / 20 || 1;
    [low, high] = [zero && low === 0 ? 0 : low - room, high + room];
  }
  const rough = Math.max((high - low) / Math.max(count, 2), whole ? 1 : 0), power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((n) => n * power * 1.25 >= rough) ?? 10);
  if (!tight) [low, high] = [Math.floor(low / step + 1e-9) * step, Math.ceil(high / step - 1e-9) * step];
  const decimals = Math.max(0, -Math.floor(Math.log10(step) + 1e-9) - (format(0).endsWith("%") ? 2 : 0));
  const ticks = [];
  for (let n = Math.ceil(low / step - 1e-9); n * step <= high + step / 1e6; n++) ticks.push({ value: n * step, label: format(n * step, decimals) });
  return { low, high, ticks };
}

/**
 * Lays two axes out in a box, and returns their scales and the grid.
 * @param {{width: number, height: number}} box
 * @param {number[]} xs
 * @param {AxisOptions} xOptions
 * @param {number[]} ys
 * @param {AxisOptions} yOptions
 */
export function plot({ width, height }, xs, xOptions, ys, yOptions) {
  const top = 10, bottom = height - (xOptions.title ? 42 : 24), right = width - 14;
  const up = axis(ys, (bottom - top) / 48, yOptions);
  const left = 12 + 6.8 * Math.max(...up.ticks.map((tick) => tick.label.length));
  const across = axis(xs, Math.min((right - left) / 64, 12), { tight: true, ...xOptions });
  /** @param {number} value */
  const x = (value) => left + ((right - left) * (value - across.low)) / (across.high - across.low);
  /** @param {number} value */
  const y = (value) => bottom - ((bottom - top) * (value - up.low)) / (up.high - up.low);
  const grid = svg("g", { class: "grid" },
    up.ticks.map(({ value, label }) => [
      svg("line", { class: value === 0 && "zero", x1: left, x2: right, y1: y(value), y2: y(value) }),
      svg("text", { x: left - 8, y: y(value) + 4, "text-anchor": "end" }, label),
    ]),
    across.ticks.map(({ value, label }) => svg("text", { x: x(value), y: bottom + 18, "text-anchor": "middle" }, label)),
    xOptions.title && svg("text", { x: (left + right) / 2, y: height - 4, "text-anchor": "middle" }, xOptions.title));
  return { x, y, top, bottom, grid };
}
