// A grid of settings: one axis runs across the chart, and the others make its lines.

/** @import { Metric, Sweep } from "../types.js" */
import { colours, lineChart } from "../chart.js";
import { fill, h, keepingFocus } from "../dom.js";
import { capital, interval, plural, setCurrency } from "../format.js";
import { card, heading, legend, table, tabs } from "../widgets.js";
import { metricColumns, point, reproduction, units } from "./common.js";

/**
 * @param {Sweep} report
 * @param {Metric[]} metrics
 * @param {string} command
 */
export function sweep(report, metrics, command) {
  const { axes, combinations } = report, keys = axes.map(({ key }) => key), charts = h("div", { class: "stack" });
  if (keys.includes("city")) setCurrency(""); // each city has its own
  /** @type {(metric: Metric, across: number) => void} */
  const draw = (metric, across) => keepingFocus(() => fill(charts,
    h("div", { class: "controls" },
      tabs("metric", "Figure", metrics.map(({ key, label }) => ({ key, name: capital(label) })), metric.key, (key) => draw(metrics.find((m) => m.key === key) ?? metric, across)),
      axes.length > 1 && tabs("across", "Across", keys.map((key) => ({ key, name: `By ${key}` })), keys[across], (key) => draw(metric, keys.indexOf(key)))),
    curves(report, metric, across)));
  if (axes.length > 0) draw(metrics[0], axes.reduce((best, { values }, i) => (values.length > axes[best].values.length ? i : best), 0));
  return [
    heading(`Sweep over ${keys.join(" and ") || "seeds"}`,
      [!keys.includes("city") && report.city, plural(combinations.length, "combination"), `${plural(report.seeds.length, "seed")} each`].filter(Boolean).join(" · ")),
    axes.length > 0 && charts,
    card({ id: "combinations", title: "Every combination", note: "Means over the seeds. Intervals that overlap can hide a real difference: 'ridesim compare' pairs the seeds to find it." },
      h("div", { class: "tall" }, table([...keys, ...metricColumns(metrics)], combinations.map(({ values, figures }) => ({
        cells: [...values.map((value) => h("b", {}, value)), ...metrics.map(({ key, unit }, i) => [units[unit].level(figures[key].mean), i === 0 && h("small", {}, interval(figures[key], units[unit].level))])],
      }))))),
    reproduction(command, `Each fleet is tested on ${plural(report.test_days, "day")}, frozen after any training.`, combinations.map(({ values, runs }) => ({ name: values.join(", "), runs }))),
  ];
}

/**
 * @param {Sweep} report
 * @param {Metric} metric
 * @param {number} across the index of an axis
 */
function curves({ axes, combinations }, { key, label, unit }, across) {
  const { key: title, values } = axes[across], numeric = values.every((value) => Number.isFinite(Number(value)));
  const lines = Map.groupBy(combinations, (c) => axes.flatMap((axis, i) => (i === across ? [] : [`${axis.key} = ${c.values[i]}`])).join(", "));
  const series = [...lines].slice(0, colours.length).map(([name, line], i) => ({
    name: name || capital(label), class: colours[i],
    points: line.map((c) => point(numeric ? Number(c.values[across]) : values.indexOf(c.values[across]), c.figures[key])).sort((a, b) => a.x - b.x),
  }));
  const cut = lines.size > series.length ? ` These are the first ${series.length} of ${lines.size} lines; the table has all.` : "";
  return card({ id: "curves", title: `${capital(label)} by ${title}`, note: `Bands are 95% intervals over the seeds.${cut}`, aside: lines.size > 1 && legend(series) }, lineChart({
    label: `${label} by ${title}`, series, size: "large", y: { format: units[unit].level },
    x: { title, names: numeric ? undefined : values, whole: values.every((value) => Number.isInteger(Number(value))) }, describe: (x) => `${title} = ${numeric ? x : values[x]}`,
  }));
}
