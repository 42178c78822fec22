// Earnings as a policy spreads through a fleet.

/** @import { Adoption, Metric } from "../types.js" */
import { lineChart } from "../chart.js";
import { h } from "../dom.js";
import { interval, money, percent, signedPercent } from "../format.js";
import { card, heading, legend, table } from "../widgets.js";
import { method, metricColumns, point, relative, reproduction, units, world } from "./common.js";

/** @type {{key: "adopters" | "others" | "fleet", name: string, class: string}[]} */
const sides = [{ key: "adopters", name: "Adopters", class: "blue" }, { key: "others", name: "The others", class: "orange" }, { key: "fleet", name: "The fleet", class: "ink dashed" }];

/**
 * @param {Adoption} report
 * @param {Metric[]} metrics
 * @param {string} command
 */
export function adoption(report, metrics, command) {
  const { points } = report, guards = metrics.slice(1);
  const series = sides.map((side) => ({ ...side, points: points.flatMap(({ share, [side.key]: part }) => (part ? [point(share, relative(part))] : [])) }));
  return [
    heading(`As drivers move from ${report.others} to ${report.policy}`, world(report)),
    card({ id: "adoption", title: "Change in net earnings per hour", note: "Against the same drivers when nobody adopts. Bands are 95% paired t intervals.", aside: legend(series) },
      lineChart({
        label: "The adoption curve", series, size: "large", x: { format: percent, title: `Share of the fleet on ${report.policy}` }, y: { format: signedPercent, zero: true },
        describe: (share) => `${percent(share)} adopt`,
      }),
      table(["Share", ...sides.map(({ name }) => `>${name}`)], points.map((p, i) => ({
        cells: [h("b", {}, percent(p.share)), ...sides.map(({ key }) => p[key]).map((part) => part &&
          [money(part.net_per_hour), i > 0 && h("small", {}, `${signedPercent(relative(part).mean)} (${interval(relative(part), signedPercent)})`)])],
      })))),
    card({ title: "At whose cost", note: "The whole fleet's means over the replicates." },
      table(["Share", ...metricColumns(guards)], points.map((p) => ({ cells: [h("b", {}, percent(p.share)), ...guards.map(({ key, unit }) => units[unit].level(p.figures[key]))] })))),
    reproduction(command, method(report), points.map(({ share, runs }) => ({ name: percent(share), runs }))),
  ];
}
