// What would have happened had she chosen otherwise.

/** @import { Context, Course, Fork, Futures } from "../types.js" */
import { ask } from "../api.js";
import { lineChart } from "../chart.js";
import { h } from "../dom.js";
import { interval, money, percent, plural, signed, signedMoney } from "../format.js";
import { backTo, decisionLink, occasionTable, parts } from "../occasions.js";
import { go, here } from "../route.js";
import { card, command, figure, heading, later, numberField, table, whisker } from "../widgets.js";

const usualFutures = 30;

/** @param {Context} context */
export async function forkView({ run, params: { decision = "", verb, zone, offer, futures = String(Math.min(usualFutures, run.max_futures)) }, signal }) {
  const { driver, day } = parts(decision), title = h("span", {}, "What if she had chosen otherwise?"), subtitle = h("span", {}, `Decision ${decision}`);
  /** @param {Fork} fork */
  function result(fork) {
    const { time, zone, action } = fork.decision, { logged, forked } = fork.that_day;
    title.textContent = `What if she had chosen “${fork.instead}”?`;
    subtitle.textContent = `Driver ${driver}, day ${day}, ${time} in ${zone}, in place of “${action}”. Figures are changes in net earnings to the day's end.`;
    return h("div", { class: "stack" }, thatDay(fork), fork.futures && manyDays(fork.futures),
      h("div", { class: "columns two" }, course("As it was", logged, true), course("As it would have been", forked, false)),
      command(fork.command));
  }
  return [
    heading(title, subtitle, numberField({ id: "futures", label: "Futures", value: futures, max: run.max_futures }, (value) => go(here({ futures: value }))), backTo(decision)),
    later(ask("fork", { decision, verb, zone, offer, futures }, signal), `Simulating the day again, and ${plural(Number(futures), "future")}…`, result),
  ];
}

/** @param {Fork} fork */
const thatDay = ({ that_day: day, predicted, diverged }) => h("dl", { class: "figures" },
  figure("that-driver", "That day, for her", signedMoney(day.driver), diverged ? "with the same riders: one anecdote" : "nothing changed"),
  figure("that-others", "For the others", signedMoney(day.others), `${plural(day.touched, "shift")} changed`),
  figure("that-fleet", "For the fleet", signedMoney(day.fleet), day.served === 0 ? "as many riders served" : `${signed(day.served)} in riders served`),
  predicted !== null && figure("predicted", "Her table predicted", signedMoney(predicted), "for her, in its discounted terms"));

/** @param {Futures} futures */
function manyDays({ count, driver, others, fleet }) {
  const sides = Object.entries({ Her: driver, "The others": others, "The fleet": fleet });
  const points = driver.differences.toSorted((a, b) => a - b).map((y, i) => ({ x: i + 1, y }));
  const verdict = driver.low === null || driver.high === null ? "One future gives no interval."
    : driver.low > 0 ? "On average the change pays for her." : driver.high < 0 ? "On average the change costs her." : "They cannot tell whether the change pays for her.";
  return h("div", { class: "columns two" },
    card({ id: "futures-table", title: `Over ${plural(count, "fresh future")}`, note: `Both choices meet the same new riders in each. ${verdict}` },
      table(["For", "", ">Mean", ">95% interval", ">Wins"], sides.map(([name, side]) => ({
        cells: [name, whisker(side, sides.map(([, each]) => each)), signedMoney(side.mean), interval(side, (v) => signedMoney(v, 0)), percent(side.win_rate, 0)],
      })))),
    card({ title: "Her gain in each future", note: "From the worst to the best." }, lineChart({
      label: "Her gain in each future", series: [{ name: "Her gain", class: "blue", points }], size: "small",
      x: { whole: true }, y: { format: signedMoney, zero: true }, describe: (rank) => `Future ${rank} of ${count}`,
    })));
}

/**
 * @param {string} title
 * @param {Course} course
 * @param {boolean} logged whether the log holds its decisions
 */
const course = (title, { net, rides, decisions }, logged) => card({ title, note: `${money(net)} from ${plural(rides, "ride")} in the whole shift. Later waits are left out.` },
  h("div", { class: "tall" }, occasionTable(decisions.filter((d, i) => i === 0 || d.reward !== 0), ({ id, time }) => (logged ? decisionLink(id, time) : time))));
