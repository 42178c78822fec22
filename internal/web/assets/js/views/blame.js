// Why she believed a value, or preferred one option to another.

/** @import { Blame, Context, Share } from "../types.js" */
import { ask } from "../api.js";
import { lineChart } from "../chart.js";
import { h } from "../dom.js";
import { capital, money, number, plural, signedMoney } from "../format.js";
import { backTo, dayAndTime, decisionLink, occasionTable, parts } from "../occasions.js";
import { go, here } from "../route.js";
import { bar, card, command, heading, table, tabs } from "../widgets.js";

/** @param {Share[]} shares */
const largestFirst = (shares) => shares.toSorted((a, b) => Math.abs(b.contribution) - Math.abs(a.contribution));

/** @type {{key: string, name: string, shares: (blame: Blame) => Share[]}[]} */
const groupings = [
  { key: "kind", name: "Kind", shares: (blame) => blame.parts },
  { key: "path", name: "Path", shares: (blame) => blame.by_path },
  { key: "day", name: "Day", shares: (blame) => largestFirst(blame.by_day) },
  { key: "zone", name: "Zone", shares: (blame) => largestFirst(blame.by_zone) },
];

/** @param {Context} context */
export async function blameView({ run, params: { decision, option, against, by = "kind" }, signal }) {
  const grouping = groupings.find(({ key }) => key === by);
  if (!grouping) throw new Error(`parts cannot be grouped by "${by}"; choose from ${groupings.map(({ key }) => key).join(", ")}`);
  const blame = await ask("blame", { decision, option, against }, signal), { id, time, zone } = blame.decision, { driver, day } = parts(id);
  const value = h("span", { id: "value" }, (blame.against ? signedMoney : money)(blame.value)), shares = grouping.shares(blame);
  const amounts = shares.map((share) => share.contribution);
  const courtesy = blame.against ? (blame.option.courtesy ?? 0) - (blame.against.courtesy ?? 0) : 0;
  return [
    heading(blame.against ? [`Why “${blame.option.action}” was worth `, value, ` against “${blame.against.action}”`] : [`Why “${blame.option.action}” was worth `, value],
      `Driver ${driver}, day ${day}, ${time} in ${zone}. This is accounting, not causation: it holds her past choices fixed.` +
        (courtesy ? ` Courtesy to the fleet, a fixed rule, added ${signedMoney(courtesy)} when she chose.` : ""),
      tabs("question", "Question", [{ key: "value", name: "Its value" }, { key: "best", name: "Against the best other" }], blame.against ? "best" : "value",
        (key) => go(here({ against: key === "best" ? key : undefined }))),
      backTo(id)),
    h("div", { class: "columns two" },
      card({
        id: "parts", title: "What it is made of", note: `An exact sum over ${plural(blame.sources, "past decision")}.`,
        aside: tabs("by", "Group by", groupings, by, (key) => go(here({ by: key }))),
      }, h("div", { class: "tall" }, table(["Part", "", ">Adds", ">Largest source"], shares.map(({ label, contribution, largest }) => ({
        cells: [capital(label), bar(contribution, amounts), signedMoney(contribution), largest && decisionLink(largest, `Day ${parts(largest).day}`)],
      }))))),
      terms(blame)),
    history(blame),
    blame.largest.length > 0 && card({ id: "sources", title: "The decisions that weigh most", note: "Each adds its weight times its reward, and what she expected of its options. Open one to see the shift that taught her." },
      h("div", { class: "tall" }, occasionTable(blame.largest, dayAndTime, { ">Weight": (s) => number(s.weight, 4), ">Adds": (s) => signedMoney(s.contribution) }))),
    blame.flips.length > 0 && card({ title: "When her preference flipped", note: `${plural(blame.flip_count, "time")}, the latest first.` },
      h("div", { class: "tall" }, occasionTable(blame.flips, dayAndTime, { ">Before": (f) => signedMoney(f.before), ">After": (f) => signedMoney(f.after) }))),
    command(`ridesim blame ${run.argument} --decision ${id} --option ${blame.option.number}${blame.against ? ` --against ${blame.against.number}` : ""}`),
  ];
}

/** @param {Blame} blame */
function history({ history, against }) {
  // The last belief is the decision's own, half a day after its dawn's.
  const points = history.map(({ day, value }, i) => ({ x: i < history.length - 1 ? day : day + 0.5, y: value }));
  return card({ title: "How she came to believe it", note: "What her table would have answered at each dawn." }, lineChart({
    label: "The value at each dawn", series: [{ name: against ? "Preference" : "Value", class: "blue", points }],
    x: { whole: true, title: "Day" }, y: { format: money, zero: Boolean(against) }, describe: (x) => (Number.isInteger(x) ? `Dawn of day ${x}` : "At the decision"),
  }));
}

/** @param {Blame} blame */
const terms = (blame) => card({ title: "How it was read off her table", note: "The same sum, cell by cell." },
  table(["Cell", ">Weight", ">Holds", ">Adds"], blame.terms.map((t) => ({ cells: [capital(t.label), number(t.weight, 3), money(t.holds), signedMoney(t.contribution)] }))));
