// The debugger's front page: shifts worth a look, and a search for decisions.

/** @import { Context, Highlights, Occasion, ShiftBrief } from "../types.js" */
import { ask } from "../api.js";
import { h } from "../dom.js";
import { dayRange, money, plural, signedMoney } from "../format.js";
import { dayAndTime, occasionTable, parts } from "../occasions.js";
import { go, here, href } from "../route.js";
import { card, heading, later, numberField, table } from "../widgets.js";

/** @param {Context} context */
export async function shiftsView({ run, overview, params: { driver, zone, time, to }, signal }) {
  const day = overview.logged;
  const found = zone || time || to ? later(ask("find", { driver, zone, time, to }, signal), "Searching the log…", matches) : null;
  /** @type {(name: string, label: string, value: string | undefined, attributes: Record<string, string>) => Node} */
  const field = (name, label, value, attributes) => h("label", { class: "field" }, label, h("input", { id: name, name, value, autocomplete: "off", ...attributes }));
  const place = { list: "places", placeholder: "anywhere", class: "wide" };
  const form = h("form", { class: "controls", submit: (event) => {
    event.preventDefault();
    go(here(Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]))));
  } },
  field("zone", "In", zone, place), field("time", "At about", time, { type: "time", class: "wide" }), field("to", "Going to", to, place),
  h("button", { id: "find" }, "Find"),
  h("datalist", { id: "places" }, [...run.sketch.zones, ...run.sketch.landmarks].map(({ name }) => h("option", { value: name }))));
  return [
    heading("Shifts worth a look", "Open one to step through her decisions, ask why she believed what she did, and try another choice.",
      numberField({ id: "driver", label: "Driver", value: driver, max: run.drivers, placeholder: "any" }, (value) => go(here({ driver: value })))),
    later(ask("highlights", { driver, day }, signal), "Replaying the log to rank its shifts…", lists),
    card({ title: "Find a decision", note: "By where she was, when, and where she chose to drive. The latest days come first.", id: "search" }, form, found),
  ];
}

/** @param {Highlights} highlights */
function lists({ shifts, first_day, last_day, worst, best, surprising }) {
  const among = `of ${plural(shifts, "shift")}, ${dayRange({ first: first_day, last: last_day })}`;
  /** @type {(id: string, title: string, by: string, list: ShiftBrief[], last: "net_per_hour" | "surprise") => Node | false} */
  const list = (id, title, by, list, last) => list.length > 0 && card({ id, title, note: `${by}, ${among}.` },
    table(["Shift", ">Rides", last === "surprise" ? ">Surprise" : ">Net per hour"], list.map((shift) => ({
      cells: [h("a", { href: href("shift", { driver: shift.driver, day: shift.day }) }, `Driver ${shift.driver}, day ${shift.day}`), shift.rides, (last === "surprise" ? signedMoney : money)(shift[last])],
    }))));
  return h("div", { class: `columns ${surprising.length > 0 ? "three" : "two"}` },
    list("worst", "Worst", "By earnings", worst, "net_per_hour"),
    list("best", "Best", "By earnings", best, "net_per_hour"),
    list("surprising", "Most surprising", "Against her forecast", surprising, "surprise"));
}

/** @param {Occasion[]} found */
const matches = (found) => found.length === 0
  ? h("p", { class: "note" }, "No decision matches. Leave a field empty to widen the search.")
  : h("div", { class: "tall" }, occasionTable(found, dayAndTime, { ">Driver": ({ id }) => parts(id).driver }));
