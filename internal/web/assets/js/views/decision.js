// One decision: her options, what came of it, and what she learned.

/** @import { Child } from "../dom.js" */
/** @import { Decision, Option, Shift, Update } from "../types.js" */
import { h } from "../dom.js";
import { capital, minutes, money, number, percent, signedMoney } from "../format.js";
import { decisionLink, parts } from "../occasions.js";
import { href } from "../route.js";
import { card, table } from "../widgets.js";

/** @type {Record<string, string>} */
const reasons = { best: "Nothing else looked as good.", tie: "A draw settled it among equals.", exploring: "She was exploring, regardless of value." };
/** @type {Record<string, string>} */
const outcomes = { waited: "She waited", lost: "She did not get the ride, and waited", moved: "She drove empty for", rode: "The ride and its pickup took", cancelled: "The ride was called off after" };
const rewardNames = { fare: "fare", fee: "platform fee", running_cost: "running cost", trip_home: "trip home" };

/**
 * @param {Shift} shift
 * @param {Decision} d
 */
export function decisionCard(shift, d) {
  const valued = d.options[0].value !== undefined;
  const why = valued || d.why !== "best" ? reasons[d.why] : shift.learning ? "A fixed rule decided, not her table." : "Her policy has no table of values.";
  return card({
    id: "decision", title: `${d.time} in ${d.zone}: ${d.action}`,
    note: [why, d.probability < 1 && ` This choice had a ${percent(d.probability)} chance.`, d.advice && ` The platform suggested ${d.advice}.`],
    aside: d.runner_up && h("a", { class: "button", id: "why", href: href("blame", { decision: d.id, against: "best" }) }, "Why this one?"),
  },
  options(d, valued),
  d.flags?.map((flag) => h("p", { class: "flag" }, h("span", { class: "badge orange" }, flag.code), ` ${capital(flag.text)}. `, flag.decision && decisionLink(flag.decision, "Open that ride"))),
  section("What came of it", outcome(d)),
  d.update && section("What she learned", update(d.update)),
  d.credited_to && section("What she learned", h("p", {}, "This reward and its time count toward the update of ", decisionLink(d.credited_to, `decision ${parts(d.credited_to).n}`), ".")),
  d.reached && section("The fare's credit reached", h("p", {}, d.reached.slice(0, 6).map(({ decision, share }, i) =>
    [i > 0 && ", ", decisionLink(decision, shift.decisions[Number(parts(decision).n) - 1].time), ` (${percent(share)})`]))));
}

/** @type {(title: string, body: Child) => Node} */
const section = (title, body) => h("div", { class: "section" }, h("h3", {}, title), body);

/**
 * @param {Decision} d
 * @param {boolean} valued
 */
function options(d, valued) {
  /** @param {Option} o */
  const fork = (o) => href("fork", { decision: d.id, verb: o.verb, zone: o.verb === "go" ? o.to_index : undefined, offer: o.offer?.number });
  /** @param {Option} o */
  const score = (o) => (o.value ?? 0) + (o.courtesy ?? 0), courteous = d.options.some((o) => o.courtesy);
  const rows = d.options.toSorted((a, b) => score(b) - score(a)).map((o) => ({
    class: o.number === d.chosen ? "chosen" : undefined,
    cells: [
      [capital(o.action), o.offer && h("span", { class: "soft" }, ` from ${o.offer.from}, ${money(o.offer.pay, 0)}`), (o.surge ?? 0) > 1 && h("span", { class: "badge soft aside" }, `${number(o.surge ?? 0, 1)}×`)],
      o.verb === "wait" ? "" : minutes(o.minutes, 0),
      ...(valued
        ? [number(o.visits), h("a", { class: "value", href: href("blame", { decision: d.id, option: o.number }), title: "Why does she believe this?" }, money(o.value ?? 0))]
        : [o.verb === "wait" ? "" : signedMoney(o.net)]),
      ...(courteous ? [h("span", { class: "soft", title: "What she adds to the value for the fleet's sake. It is a fixed rule." }, o.courtesy ? signedMoney(o.courtesy) : "")] : []),
      o.number === d.chosen ? h("span", { class: "badge blue" }, "chosen") : h("a", { class: "fork", href: fork(o), "aria-label": `Fork: ${o.action} instead` }, "Fork"),
    ],
  }));
  return table(["Option", ">Takes", ...(valued ? [">Visits", ">Value"] : [">Expected net"]), ...(courteous ? [">Courtesy"] : []), ">What if"], rows);
}

/** @param {Decision} d */
function outcome(d) {
  const paid = Object.entries(rewardNames).map(([key, name]) => ({ name, amount: d.reward_parts[key] })).filter(({ amount }) => amount !== 0);
  return h("p", {}, `${outcomes[d.outcome]} ${minutes(d.minutes, 0)}${d.reward_parts.trip_home ? ", with the trip home" : ""}, for `, h("b", { id: "reward" }, signedMoney(d.reward)),
    paid.length > 0 && `: ${paid.map(({ name, amount }) => `${name} ${signedMoney(amount)}`).join(", ")}`, ".");
}

/** @param {Update} u */
function update(u) {
  /** @type {(sign: string, value: string, name: string) => Node} */
  const term = (sign, value, name) => h("span", { "data-sign": sign }, h("b", {}, value), h("small", {}, name));
  return [
    h("p", { class: "equation" },
      term("", signedMoney(u.td_error), "TD error"), term("=", money(u.reward), "reward"),
      u.rate !== 0 && term("−", `${money(u.rate)} × ${number(u.minutes)}`, "usual pay × min"),
      term("+", `${number(u.discount, 3)} × ${money(u.next)}`, "discount × next"), term("−", money(u.before), "old value")),
    table(["Cell", ">Step", ">Change"], u.writes.map((w) => ({ cells: [capital(w.cell), number(w.step, 4), signedMoney(w.change, 3)] }))),
  ];
}
