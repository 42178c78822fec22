// Links to decisions, and tables of them.

/** @import { Child } from "./dom.js" */
/** @import { Occasion } from "./types.js" */
import { h } from "./dom.js";
import { capital, signedMoney } from "./format.js";
import { href } from "./route.js";
import { table } from "./widgets.js";

/** @param {string} id as DRIVER.DAY.N */
export function parts(id) {
  const [driver, day, n] = id.split(".");
  return { driver, day, n };
}

/**
 * A link to a decision within its shift.
 * @param {string} id
 * @param {Child} [text]
 */
export const decisionLink = (id, text = id) => h("a", { href: href("shift", parts(id)), "data-decision": id }, text);

/**
 * The way back from a page about one decision.
 * @param {string} id
 */
export const backTo = (id) => h("a", { class: "button", id: "back", href: href("shift", parts(id)) }, "Back to her shift");

/** @param {Occasion} occasion */
export const deed = ({ action, why, outcome }) => [
  capital(action),
  ...[why, outcome].filter((word) => ["exploring", "forced", "lost", "cancelled"].includes(word)).map((word) => h("span", { class: "badge soft aside" }, word)),
];

/**
 * @template {Occasion} T
 * @param {T[]} occasions
 * @param {(occasion: T) => Child} when the first column
 * @param {Record<string, (occasion: T) => Child>} [more] columns after the reward
 */
export const occasionTable = (occasions, when, more = {}) =>
  table(["When", "Where", "What she did", ">Reward", ...Object.keys(more)], occasions.map((o) => ({
    cells: [h("span", { class: "num" }, when(o)), o.zone, deed(o), o.reward === 0 ? "" : signedMoney(o.reward), ...Object.values(more).map((cell) => cell(o))],
  })));

/** @param {Occasion} occasion */
export const dayAndTime = ({ id, time }) => decisionLink(id, `Day ${parts(id).day}, ${time}`);
