// Policies or scenarios against a baseline.

/** @import { Comparison, Metric, Standing } from "../types.js" */
import { colours, lineChart } from "../chart.js";
import { h } from "../dom.js";
import { interval, money, plural, signedMoney, signedPercent } from "../format.js";
import { card, heading, legend, table, whisker } from "../widgets.js";
import { method, metricColumns, point, relative, reproduction, units, world } from "./common.js";

const verdictColours = { better: "blue", worse: "orange", inconclusive: "soft", none: "soft" };

/**
 * @param {Comparison} report
 * @param {Metric[]} metrics
 * @param {string} command
 */
export function comparison(report, metrics, command) {
  const { baseline, replicates } = report, results = report.results.toSorted((a, b) => b.net_per_hour - a.net_per_hour), arms = [...results, baseline];
  const guards = metrics.slice(1), differences = results.map(relative);
  const verdicts = results[0].verdict === "none" ? "There are too few replicates for a verdict." : results.length > 1 ? `Verdicts allow for the ${results.length} comparisons (Holm, 5%).` : "";
  return [
    heading(`${results.length > 2 ? plural(results.length, "contender") : results.map(({ name }) => name).join(" and ")} against ${baseline.name}`, world(report)),
    card({ id: "verdicts", title: "Net earnings per hour", note: `Differences from ${baseline.name}, with 95% paired t intervals over replicates. ${verdicts}` },
      table(["", "Verdict", ">Difference", "", ">95% interval", ">Per hour", ">Net/hour", ">Wins"], [
        ...results.map((r, i) => ({ cells: [
          h("b", {}, r.name), r.verdict !== "none" && h("span", { class: `badge ${verdictColours[r.verdict]}` }, r.verdict), signedPercent(differences[i].mean),
          whisker(differences[i], differences, verdictColours[r.verdict]), interval(differences[i], signedPercent), signedMoney(r.diff), money(r.net_per_hour), `${r.wins}/${replicates}`,
        ] })),
        { cells: [h("b", {}, baseline.name), h("span", { class: "soft" }, "baseline"), "", whisker({ mean: 0, low: 0, high: 0 }, differences, "ink"), "", "", money(baseline.net_per_hour), ""] },
      ])),
    learning(arms, baseline),
    card({ title: "At whose cost", note: "Under each mean is the 95% interval of its difference from the baseline, not adjusted for their number." },
      table(["", ...metricColumns(guards)], arms.map((arm) => ({
        cells: [h("b", {}, arm.name), ...guards.map(({ key, unit }) => [units[unit].level(arm[key]), arm.differences && h("small", {}, interval(arm.differences[key], units[unit].change))])],
      })))),
    card({ title: "What each one sees" }, table(["", "Decides from"], arms.map(({ name, sees }) => ({ cells: [h("b", {}, name), sees] })))),
    reproduction(command, method(report), arms),
  ];
}

/**
 * @param {Standing[]} arms
 * @param {Standing} baseline
 */
function learning(arms, baseline) {
  const learners = arms.flatMap(({ name, learning }) => (learning ? [{ name, ...learning }] : []));
  const series = learners.map(({ name, curve }, i) => ({ name, class: colours[i % colours.length], points: curve.map((c) => point(c.day, relative(c))) }));
  return learners.length > 0 && card({ id: "learning", title: "What training does", note: `Each point is the frozen fleet on the test days, against ${baseline.name}. Bands are 95% intervals.`, aside: legend(series) },
    lineChart({
      label: "Held-out learning curves", series, size: "large", x: { whole: true, title: "Days trained" }, y: { format: signedPercent, zero: true },
      describe: (day) => `After ${plural(day, "day")}`,
    }),
    table(["", ">Training gained", ">95% interval", ">Exploring cost per hour", ">95% interval"], learners.map(({ name, gain, exploring_cost }) => ({
      cells: [h("b", {}, name), signedPercent(relative(gain).mean), interval(relative(gain), signedPercent), signedMoney(exploring_cost.mean), interval(exploring_cost, signedMoney)],
    }))));
}
