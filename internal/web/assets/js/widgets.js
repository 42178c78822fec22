// The parts that views are made of.

/** @import { Child } from "./dom.js" */
/** @import { Interval } from "./types.js" */
import { fill, h, svg } from "./dom.js";
import { capital } from "./format.js";

const icons = {
  logo: "M6.5 17.5v-5h11v-6",
  back: "M14.5 6l-6 6 6 6",
  forward: "M9.5 6l6 6-6 6",
  play: "M8 5.5v13l10.5-6.5z",
  pause: "M9 6v12M15 6v12",
  plus: "M6 12h12M12 6v12",
  minus: "M6 12h12",
  fit: "M5 9V5h4M19 9V5h-4M5 15v4h4M19 15v4h-4",
  theme: "M12 4a8 8 0 100 16 8 8 0 000-16v16M12 9.5l4-4M12 14.5l6.5-6.5M12 19.5l7.5-7.5",
};

/** @param {keyof icons} name */
export const icon = (name) => svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: icons[name] }));

/**
 * @param {keyof icons} name
 * @param {string} label
 * @param {() => void} click
 * @param {string} [id]
 */
export const iconButton = (name, label, click, id) => h("button", { type: "button", class: "square", id, title: label, "aria-label": label, click }, icon(name));

/**
 * @param {Child} title
 * @param {Child} subtitle
 * @param {Child[]} controls
 */
export const heading = (title, subtitle, ...controls) =>
  h("header", { class: "heading" }, h("div", {}, h("h1", {}, title), h("p", {}, subtitle)), h("div", { class: "controls" }, ...controls));

/**
 * @param {{title: Child, note?: Child, aside?: Child, id?: string}} head
 * @param {Child[]} body
 */
export const card = ({ title, note, aside, id }, ...body) =>
  h("section", { class: "card", id }, h("header", {}, h("div", {}, h("h2", {}, title), note && h("div", { class: "note" }, note)), aside), ...body);

/**
 * A headline figure.
 * @param {string} id
 * @param {string} label
 * @param {Child} value
 * @param {Child} note
 */
export const figure = (id, label, value, note) => h("div", { class: "figure" }, h("dt", {}, label), h("dd", { id }, value), h("dd", { class: "note" }, note));

/**
 * @param {string} title
 * @param {Child[]} body
 */
export const notice = (title, ...body) => h("section", { class: "card notice" }, h("h1", {}, title), ...body);

/**
 * A row of buttons of which one is pressed.
 * @param {string} id
 * @param {string} label
 * @param {{key: string, name: string}[]} choices
 * @param {string} chosen
 * @param {(key: string) => void} choose
 */
export const tabs = (id, label, choices, chosen, choose) =>
  h("div", { class: "tabs", role: "group", "aria-label": label }, choices.map(({ key, name }) =>
    h("button", { type: "button", id: `${id}-${key}`, "aria-pressed": String(key === chosen), click: () => choose(key) }, name)));

/**
 * A field for a whole number from 1, which may be left empty if it has a placeholder.
 * @param {{id: string, label: string, value: number | string | undefined, max: number, placeholder?: string}} field
 * @param {(value: string) => void} change
 */
export function numberField({ id, label, value, max, placeholder }, change) {
  const input = h("input", { id, type: "number", inputmode: "numeric", min: 1, max, value, placeholder, required: !placeholder });
  input.onchange = () => input.reportValidity() && change(input.value && String(input.valueAsNumber));
  return h("label", { class: "field" }, label, input);
}

/**
 * Columns whose name starts with ">" hold figures, and are set to the right.
 * @param {string[]} columns
 * @param {{cells: Child[], class?: string}[]} rows
 */
export function table(columns, rows) {
  const kind = columns.map((name) => (name.startsWith(">") ? "num" : undefined));
  return h("div", { class: "scroll" }, h("table", {},
    h("thead", {}, h("tr", {}, columns.map((name, i) => h("th", { class: kind[i], scope: "col" }, name.replace(/^>/, ""))))),
    h("tbody", {}, rows.map((row) => h("tr", { class: row.class }, row.cells.map((cell, i) => h("td", { class: kind[i] }, cell)))))));
}

/** @param {{name: string, class: string}[]} keys */
export const legend = (keys) => h("ul", { class: "legend" }, keys.map((key) => h("li", {}, h("i", { class: `key ${key.class}` }), key.name)));

/**
 * A bar from zero, on a scale that all the bars of a table share.
 * @param {number} value
 * @param {number[]} all
 * @param {string} [colour]
 */
export function bar(value, all, colour = value < 0 ? "loss" : "gain") {
  const low = Math.min(0, ...all), span = Math.max(0, ...all) - low || 1;
  const style = { marginLeft: `${(100 * (Math.min(value, 0) - low)) / span}%`, width: `${(100 * Math.abs(value)) / span}%` };
  return h("div", { class: "bar", "aria-hidden": "true" }, h("i", { class: colour, style }));
}

/**
 * A command line, with a button that copies it where the browser allows.
 * @param {string} text
 */
export function command(text) {
  const copy = h("button", { type: "button" }, "Copy");
  copy.onclick = () => navigator.clipboard.writeText(text).then(() => fill(copy, "Copied"), () => copy.remove());
  return h("div", { class: "command" }, h("code", {}, text), isSecureContext && copy);
}

/**
 * A mean with its interval, on a scale that all the rows of a table share, and that marks zero.
 * @param {Interval} estimate
 * @param {Interval[]} all
 * @param {string} [colour]
 */
export function whisker({ mean, low, high }, all, colour = "blue") {
  const ends = all.flatMap((i) => [i.low ?? i.mean, i.high ?? i.mean]), least = Math.min(0, ...ends), span = Math.max(0, ...ends) - least || 1;
  /** @param {number} value */
  const at = (value) => (100 * (value - least)) / span;
  return h("div", { class: `whisker ${colour}`, "aria-hidden": "true" }, h("u", { style: { left: `${at(0)}%` } }),
    h("i", { style: { left: `${at(low ?? mean)}%`, right: `${100 - at(high ?? mean)}%` } }), h("b", { style: { left: `${at(mean)}%` } }));
}

/**
 * Holds a place for an answer that may be slow, so that the rest of its view need not wait.
 * @template T
 * @param {Promise<T>} answer
 * @param {string} message
 * @param {(answer: T) => Node} render
 */
export function later(answer, message, render) {
  const place = h("div", {}, h("p", { class: "card waiting", role: "status" }, message));
  answer.then(render).catch((error) => h("p", { class: "card problem", role: "alert" }, `${capital(error.message)}.`)).then((node) => fill(place, node));
  return place;
}
