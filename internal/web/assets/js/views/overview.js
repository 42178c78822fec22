// The run at a glance: headline figures, learning curves and the spread of incomes.

/** @import { Format } from "../format.js" */
/** @import { Context, Earner, Overview, Period, Run, Trends } from "../types.js" */
import { ask, offline } from "../api.js";
import { colours, lineChart, trendSeries } from "../chart.js";
import { h } from "../dom.js";
import { capital, dayRange, minutes, money, number, percent, plural } from "../format.js";
import { histogram } from "../histogram.js";
import { go, here, href } from "../route.js";
import { bar, card, command, figure, heading, legend, numberField, table } from "../widgets.js";

/** @type {{key: "net_per_hour" | "served_share" | "wait_minutes" | "empty_share", label: string, format: Format}[]} */
const headlines = [
  { key: "net_per_hour", label: "Net earnings per hour", format: money },
  { key: "served_share", label: "Riders served", format: percent },
  { key: "wait_minutes", label: "Rider's wait", format: minutes },
  { key: "empty_share", label: "Distance driven empty", format: percent },
];

/** @type {{key: string, title: string, note: string, format: Format, learning?: boolean}[]} */
const curves = [
  { key: "served_share", title: "Riders served", note: "Share of the day's requests", format: percent },
  { key: "empty_share", title: "Driven empty", note: "Share of distance with no rider", format: percent },
  { key: "return", title: "Return of a shift", note: "Its net earnings, undiscounted", format: money },
  { key: "td_error", title: "TD error", note: "Mean size of an update's surprise", format: money, learning: true },
  { key: "explored_share", title: "Exploring", note: "Share of decisions made to explore", format: percent, learning: true },
  { key: "coverage", title: "Table coverage", note: "Share of cells ever updated", format: percent, learning: true },
];

/** @type {Record<string, string>} */
const fates = {
  completed: "Served", no_driver: "No driver was free", declined: "Drivers declined", too_far: "Pickup was too far",
  too_dear: "Price was too high", rider_cancelled: "Rider cancelled", driver_cancelled: "Driver cancelled",
};

/** @param {Context} context */
export async function overviewView({ run, overview, params: { driver }, signal }) {
  const hers = driver ? await ask("driver", { driver, day: overview.days }, signal) : undefined;
  const { groups, seed } = run.plan, learns = groups.some((group) => group.learns);
  const fleet = groups.map((group) => `${plural(group.drivers, "driver")} on ${group.policy}`).join(" and ");
  /** @type {(key: string, label: string, format: Format, size: "small" | "large") => {chart: Node, keys: Node}} */
  const chart = (key, label, format, size) => {
    const series = seriesOf(key, run, overview, driver, hers);
    const pick = hers?.[key] && ((/** @type {number} */ day) => go(href("shift", { driver, day })));
    return { keys: legend(series), chart: lineChart({ label, series, size, pick, x: { whole: true, title: size === "large" ? "Day" : "" }, y: { format }, describe: (day) => `Day ${day}` }) };
  };
  const earnings = chart("net_per_hour", "Net earnings per hour, by day", money, "large");
  return [
    heading(run.city, `${fleet} · ${plural(overview.days, "day")} · seed ${seed}`,
      !offline && numberField({ id: "driver", label: "Show driver", value: driver, max: run.drivers, placeholder: "none" }, (value) => go(here({ driver: value })))),
    headlineFigures(overview.periods),
    card({
      title: "Net earnings per hour", aside: earnings.keys, id: "earnings",
      note: hers ? "Pick a day to open her shift." : "Fares less fees and running costs, over all hours worked.",
    }, earnings.chart),
    h("div", { class: "columns three" }, curves.filter((curve) => learns || !curve.learning)
      .map(({ key, title, note, format }) => card({ title, note }, chart(key, `${title}, by day`, format, "small").chart))),
    h("div", { class: "columns two" }, incomes(overview), h("div", { class: "stack" }, outcomes(overview.periods), provenance(run, overview))),
  ];
}

/**
 * The fleet's curve, with a driver's over it or, in a mixed fleet, each policy's in its place.
 * @param {string} key
 * @param {Run} run
 * @param {Overview} overview
 * @param {string} [driver]
 * @param {Trends} [hers]
 */
function seriesOf(key, run, overview, driver, hers) {
  const fleet = trendSeries(overview.trends[key], "Fleet", "blue");
  if (hers?.[key]) return [...fleet.slice(-1), ...trendSeries(hers[key], `Driver ${driver}`, "orange")];
  if (key !== "net_per_hour" || overview.groups.length < 2) return fleet;
  return overview.groups.flatMap((trend, i) => trendSeries(trend, run.plan.groups[i].policy, colours[i]));
}

/** @param {Period[]} periods */
function headlineFigures(periods) {
  const [first] = periods, last = periods[periods.length - 1];
  return h("dl", { class: "figures" }, headlines.map(({ key, label, format }) =>
    figure(key, label, format(last[key]), first === last ? `over ${dayRange(last)}` : `in ${dayRange(last)}, from ${format(first[key])} in ${dayRange(first)}`)));
}

/** @param {Overview} overview */
function incomes({ periods, income_range }) {
  const last = periods[periods.length - 1];
  const series = periods.map((period) => ({ name: capital(dayRange(period)), class: period === last ? "blue solid" : "ink", bins: period.incomes.bins }));
  /** @param {Earner} earner */
  const cell = ({ driver, net_per_hour }) => offline ? money(net_per_hour, 0)
    : h("a", { href: here({ driver }), title: `Show driver ${driver}`, click: () => scrollTo(0, 0) }, money(net_per_hour, 0));
  return card({ title: "Spread of incomes", note: "Drivers, by their net earnings per hour.", aside: legend(series), id: "incomes" },
    histogram("Drivers by net earnings per hour", series, income_range, money),
    table(["", ">Lowest", ">10%", ">Median", ">90%", ">Highest"], periods.map(({ incomes: i, ...days }) => ({
      cells: [capital(dayRange(days)), ...[i.lowest, i.p10, i.median, i.p90, i.highest].map(cell)],
    }))));
}

/** @param {Period[]} periods */
function outcomes(periods) {
  const last = periods[periods.length - 1], seen = Object.keys(fates).filter((fate) => periods.some((period) => period.funnel[fate] > 0));
  return card({ title: "How requests ended", note: "Share of all riders who asked for a ride." },
    table(["Outcome", "", ...periods.map((period) => `>${capital(dayRange(period))}`)], seen.map((fate) => ({
      cells: [fates[fate], bar(last.funnel[fate], seen.map((each) => last.funnel[each]), fate === "completed" ? "gain" : "loss"), ...periods.map((period) => percent(period.funnel[fate]))],
    }))));
}

/**
 * @param {Run} run
 * @param {Overview} overview
 */
const provenance = (run, { requests, served, transitions, digest }) =>
  card({ title: "About this run", note: `${plural(requests, "request")}, ${number(served)} served, ${plural(transitions, "transition")}. Every figure is rebuilt from the log.` },
    command(`ridesim replay ${run.argument}`),
    h("p", { class: "small" }, "Digest ", h("code", { id: "digest" }, digest)),
    h("details", {}, h("summary", {}, "Scenario"), h("pre", {}, run.scenario)));
