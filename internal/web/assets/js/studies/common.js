// What the reports of all studies share.

/** @import { Format } from "../format.js" */
/** @import { Difference, Interval, Metric, Replicate, Setting } from "../types.js" */
import { fill, h } from "../dom.js";
import { capital, dayRange, minutes, money, number, percent, plural, signed, signedMoney } from "../format.js";
import { card, command, table } from "../widgets.js";

/** @type {Record<Metric["unit"], {level: Format, change: Format}>} */
export const units = {
  money: { level: money, change: signedMoney },
  share: { level: percent, change: (share) => `${signed(100 * share, 2)} pt` },
  minutes: { level: minutes, change: (value) => `${signed(value, 2)} min` },
  index: { level: (value, decimals = 3) => number(value, decimals), change: (value) => signed(value, 4) },
};

/** @param {Metric[]} metrics */
export const metricColumns = (metrics) => metrics.map(({ label }) => `>${capital(label)}`);

/**
 * Returns a difference as a share of its baseline.
 * @param {Difference} d
 * @returns {Interval}
 */
export function relative(d) {
  const [mean, low, high] = [d.diff_pct, d.ci_low_pct, d.ci_high_pct].map((pct) => (pct === null ? null : pct / 100));
  return { mean: mean ?? 0, low, high };
}

/**
 * @param {number} x
 * @param {Interval} interval
 */
export const point = (x, { mean, low, high }) => ({ x, y: mean, low, high });

/** @param {Setting} s */
export const world = (s) => `${s.city} · ${plural(s.drivers, "driver")} · ${plural(s.requests_per_day, "request")} on a weekday · ${plural(s.replicates, "replicate")}`;

/** @param {Setting} s */
export const method = (s) =>
  `Learners train for ${plural(s.train_days, "day")}, then every fleet is tested frozen on ${dayRange({ first: s.train_days + 1, last: s.train_days + s.test_days })}.` +
  (s.from ? ` They start from ${s.from}, so intervals cover that one fleet's days, not its training.` : "");

/**
 * The command that made the study, and the command and digest of each run in it.
 * @param {string} line
 * @param {string} how
 * @param {{name: string, runs: Replicate[]}[]} arms
 */
export function reproduction(line, how, arms) {
  const list = h("div", { class: "tall" }), runs = arms.flatMap(({ name, runs }) => runs.map((run) => ({ name, ...run })));
  // A sweep may have thousands, so they wait until asked for.
  const toggle = () => fill(list, table(["Run", ">Net/hour", "Digest", "Command that gives it again, with a log"], runs.map((run) => ({
    cells: [run.name, money(run.net_per_hour), h("code", { title: run.digest }, run.digest.slice(0, 12)), h("code", {}, run.command)],
  }))));
  return card({ title: "Reproduce it", note: how, id: "reproduce" }, command(line), h("details", { toggle }, h("summary", {}, `All ${plural(runs.length, "run")}`), list));
}
