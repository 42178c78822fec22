// Line charts that follow the pointer and the arrow keys.

/** @import { AxisOptions } from "./axis.js" */
/** @import { Format } from "./format.js" */
/** @import { Trend } from "./types.js" */
import { plot } from "./axis.js";
import { fill, h, svg, whenSized } from "./dom.js";
import { interval } from "./format.js";
import { hideTip, showTip } from "./tooltip.js";

/** @typedef {{x: number, y: number, low?: number | null, high?: number | null}} Point */
/** @typedef {{name: string, class: string, points: Point[]}} Series */
/**
 * @typedef {object} Chart
 * @property {string} label what it shows, for those who cannot see it
 * @property {Series[]} series
 * @property {AxisOptions} x
 * @property {AxisOptions & {format: Format}} y
 * @property {(x: number) => string} describe the tooltip's title
 * @property {(x: number) => void} [pick] called on a click or Enter
 * @property {"small" | "large"} [size]
 */

/** A line of at most so many points shows each as a dot. */
const maxDots = 16;

/** @param {Chart} chart */
export function lineChart({ label, series, x: across, y: up, describe, pick, size }) {
  const points = series.flatMap((s) => s.points), stops = [...new Set(points.map((p) => p.x))].sort((a, b) => a - b);
  const canvas = svg("svg"), cursor = svg("g", { class: "cursor" });
  const element = h("div", { class: `chart ${size ?? ""} ${pick ? "pickable" : ""}`, tabindex: 0, role: "img", "aria-label": label }, canvas);
  /** @type {ReturnType<plot>} */
  let scales;
  let at = stops.length - 1;

  whenSized(element, (width, height) => {
    scales = plot({ width, height }, stops, across, points.flatMap((p) => [p.low ?? p.y, p.high ?? p.y]), up);
    fill(canvas, scales.grid, series.map((s) => draw(s, scales)), cursor);
  });

  /** @param {number} stop */
  function point(stop) {
    at = Math.max(0, Math.min(stop, stops.length - 1));
    const x = scales.x(stops[at]), found = series.flatMap((s) => s.points.filter((p) => p.x === stops[at]).map((p) => ({ s, p })));
    fill(cursor, svg("line", { x1: x, x2: x, y1: scales.top, y2: scales.bottom }), found.map(({ s, p }) => svg("circle", { class: s.class, cx: x, cy: scales.y(p.y), r: 4 })));
    showTip(element, [x, scales.top], describe(stops[at]), found.map(({ s, p }) => [
      [h("i", { class: `key ${s.class}` }), s.name],
      up.format(p.y) + (typeof p.low === "number" ? ` (${interval(p, up.format)})` : ""),
    ]));
  }
  /** @param {MouseEvent} event */
  function follow(event) {
    const x = event.clientX - element.getBoundingClientRect().left;
    point(stops.reduce((best, stop, i) => (Math.abs(scales.x(stop) - x) < Math.abs(scales.x(stops[best]) - x) ? i : best), 0));
  }
  function leave() {
    fill(cursor);
    hideTip();
  }
  element.onpointermove = follow;
  element.onpointerleave = element.onblur = leave;
  element.onclick = (event) => {
    follow(event);
    pick?.(stops[at]);
  };
  element.onkeydown = (event) => {
    const stop = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: Infinity }[event.key];
    if (event.key === "Enter") pick?.(stops[at]);
    if (stop === undefined) return;
    event.preventDefault();
    point(stop);
  };
  return element;
}

/**
 * @param {Series} series
 * @param {ReturnType<plot>} scales
 */
function draw({ class: name, points }, { x, y }) {
  /** @type {(list: Point[], key: "y" | "low" | "high") => string[]} */
  const trace = (list, key) => list.map((p) => `${x(p.x).toFixed(1)},${y(p[key] ?? p.y).toFixed(1)}`);
  return svg("g", { class: `series ${name}` },
    points.some((p) => typeof p.low === "number") && svg("polygon", { points: [...trace(points, "high"), ...trace(points, "low").reverse()].join(" ") }),
    svg("polyline", { points: trace(points, "y").join(" ") }),
    points.length <= maxDots && !name.includes("weekly") && points.map((p) => svg("circle", { cx: x(p.x), cy: y(p.y), r: 3 })));
}

/**
 * Returns a trend as a faint daily line under its weekly mean or, with too few weeks, as the daily line alone.
 * @param {Trend} trend
 * @param {string} name
 * @param {string} colour
 * @returns {Series[]}
 */
export function trendSeries({ daily, weekly }, name, colour) {
  const days = daily.map((y, i) => ({ x: i + 1, y }));
  if (weekly.length < 8) return [{ name, class: colour, points: days }];
  return [
    { name: `${name}, by day`, class: `${colour} faint`, points: days },
    { name: `${name}, weekly mean`, class: `${colour} weekly`, points: weekly.map((y, i) => ({ x: i + 4, y })) },
  ];
}

/** The classes that colour series, in the order of use. They differ to colour-blind eyes too. */
export const colours = ["blue", "orange", "green", "pink", "sky", "gold", "violet"];
