// One driver's day: her ledger, her timeline and her route, one decision at a time.

/** @import { Overlay } from "../map.js" */
/** @import { Context, Decision, Shift, Sketch, Zone } from "../types.js" */
import { ask } from "../api.js";
import { Camera } from "../camera.js";
import { fill, h, keepingFocus, svg } from "../dom.js";
import { longDate, money, number, plural, signedMoney } from "../format.js";
import { arrow, CityMap } from "../map.js";
import { occasionTable, parts } from "../occasions.js";
import { go, href, note } from "../route.js";
import { timeline, timelineKeys } from "../timeline.js";
import { card, command, figure, heading, iconButton, legend, numberField } from "../widgets.js";
import { decisionCard } from "./decision.js";

/** @param {Context} context */
export async function shiftView({ run, overview, params, signal }) {
  const shift = await ask("shift", { driver: params.driver, day: params.day }, signal), { driver, day, decisions } = shift;
  let n = Number(params.n ?? 1);
  if (!decisions[n - 1]) throw new Error(`there is no decision ${params.n}: this shift has decisions 1 to ${decisions.length}`);

  const { zones } = run.sketch, patch = usualPatch(decisions.map((d) => zones[d.zone_index]));
  const map = new CityMap(run.sketch, new Camera(36), "Her route");
  const band = timeline(shift, step), detail = h("div", { class: "stack" }), count = h("span", { class: "small num", role: "status" });
  const back = iconButton("back", "Previous decision", () => step(n - 1), "previous"), forward = iconButton("forward", "Next decision", () => step(n + 1), "next");
  const list = occasionTable(decisions, ({ id, time }) => h("a", { href: href("shift", parts(id)), click: () => scrollTo(0, 0) }, time),
    shift.learning ? { ">TD error": (d) => d.update && signedMoney(d.update.td_error), ">Return from here": (d) => money(d.return), ">Look at": (d) => d.flags?.map(({ code }) => code).join(", ") } : {});

  function show() {
    const decision = decisions[n - 1];
    band.mark(decision);
    const homeward = n === decisions.length ? [shift.home_index] : [];
    map.camera.frame([...patch, ...[decision.zone_index, decision.to_index, ...homeward].map((zone) => zones[zone])]);
    map.overlay = route(run.sketch, shift, decision);
    map.paint((zone) => (zone === decision.zone_index ? "here" : ""));
    fill(count, `Decision ${n} of ${decisions.length}`);
    keepingFocus(() => fill(detail, decisionCard(shift, decision)));
  }
  /** @param {number} to */
  function step(to) {
    n = Math.max(1, Math.min(to, decisions.length));
    show();
    note({ n });
  }
  addEventListener("keydown", (event) => {
    const to = { ArrowLeft: n - 1, ArrowRight: n + 1 }[event.key];
    if (to !== undefined && !event.defaultPrevented && !event.altKey && !event.metaKey && !(event.target instanceof HTMLInputElement)) step(to);
  }, { signal });
  show();
  return [
    heading(`Driver ${driver}, day ${day}`, `${longDate(shift.date)} · ${shift.start} to ${shift.end} · from ${shift.home} · on ${shift.policy}${shift.frozen ? ", frozen" : ""}`,
      numberField({ id: "driver", label: "Driver", value: driver, max: run.drivers }, (value) => go(href("shift", { driver: value, day }))),
      numberField({ id: "day", label: "Day", value: day, max: overview.logged }, (value) => go(href("shift", { driver, day: value })))),
    ledger(shift),
    h("section", { class: "card tight" },
      h("header", {}, h("div", { class: "controls" }, h("div", { class: "pair" }, back, forward), count),
        legend([...timelineKeys, ...(shift.learning ? [{ name: "Surprise, above or below her forecast", class: "soft stem" }] : [])])),
      band.element),
    h("div", { class: "columns two" }, h("section", { class: "card route" }, map.element, legend(routeKeys)), detail),
    card({ title: "Every decision", id: "decisions" }, h("div", { class: "tall" }, list), command(`ridesim shift ${run.argument} --driver ${driver} --day ${day}`)),
  ];
}

/**
 * Returns the corners of the zones where she spent her day, less any far from the rest: an airport run would shrink them to a dot.
 * @param {Zone[]} visited
 */
function usualPatch(visited) {
  /** @param {number[]} values */
  const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
  const zones = [...new Set(visited)], x = median(zones.map((z) => z.x)), y = median(zones.map((z) => z.y));
  const distances = zones.map((z) => Math.hypot(z.x - x, z.y - y)), limit = 3 * median(distances);
  return zones.filter((_, i) => distances[i] <= limit).flatMap((z) => [-1, 1].map((side) => ({ x: z.x + side * z.radius, y: z.y + side * z.radius })));
}

/** @param {Shift} shift */
const ledger = (shift) => h("dl", { class: "figures compact" },
  figure("net", "Net earnings", money(shift.net), `${money(shift.net_per_hour)} an hour, ${plural(shift.rides, "ride")}`),
  shift.learning ? [
    figure("return", "Return", money(shift.return), "discounted, as her learner sees it"),
    figure("forecast", "= Forecast", money(shift.forecast), "by her table at dawn"),
    figure("choice_cost", "+ Cost of her choices", signedMoney(shift.choice_cost), "where she passed over its best"),
    figure("surprise", "+ Surprise", signedMoney(shift.surprise), "what it did not foresee"),
  ] : [
    figure("hours", "Hours worked", number(shift.hours, 1), "with the drive home"),
    figure("count", "Decisions", shift.decisions.length, "with no table of values"),
  ]);

const routeKeys = [{ name: "With a rider", class: "blue" }, { name: "Empty", class: "orange" }, { name: "Her other options", class: "soft dashed" }];

/**
 * Returns the drives of a decision, as pairs of zones.
 * @param {Decision} decision
 */
function legs({ zone_index, to_index, options, chosen, outcome }) {
  const pickup = (outcome === "rode" ? options[chosen - 1].offer?.from_index : undefined) ?? to_index;
  return [{ from: zone_index, to: pickup, kind: "orange" }, { from: pickup, to: to_index, kind: "blue" }];
}

/**
 * Draws the whole route faintly, and one decision with its other options in full.
 * @param {Sketch} sketch
 * @param {Shift} shift
 * @param {Decision} now
 * @returns {Overlay}
 */
const route = ({ zones }, { decisions, home_index }, now) => (pixel) => {
  /** @param {number} zone */
  const at = (zone) => pixel(zones[zone]);
  /** @type {(drives: ReturnType<legs>, width: number, state: string) => Node[]} */
  const draw = (drives, width, state) => drives.filter(({ from, to }) => from !== to).map(({ from, to, kind }) => arrow(at(from), at(to), width, `${kind} ${state}`));
  const last = decisions[decisions.length - 1], homeward = [{ from: last.to_index, to: home_index, kind: "orange" }];
  const passed = now.options.filter((o) => o.to_index !== now.to_index).map((o) => ({ from: now.zone_index, to: o.to_index, kind: "soft" }));
  return {
    marks: [
      decisions.flatMap((d) => (d === now ? [] : draw(legs(d), 1.5, d.seconds < now.seconds ? "past" : "ahead"))),
      draw(homeward, now === last ? 3 : 1.5, now === last ? "" : "ahead"),
      draw(passed, 1.2, "passed"), draw(legs(now), 3.2, ""),
      svg("circle", { class: "pulse", cx: at(now.zone_index).x, cy: at(now.zone_index).y, r: 12 }),
    ],
    labels: [
      { name: now.zone, ...at(now.zone_index), class: "now", dot: 5 },
      { name: zones[now.to_index].name, ...at(now.to_index), class: "stop", dot: 2 },
      { name: "Home", ...at(home_index), class: "home", dot: 4 },
    ],
  };
};
