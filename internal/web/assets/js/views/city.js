// Two days of the city side by side, hour by hour.

/** @import { Context, Sketch, Traffic, Worth } from "../types.js" */
import { ask, offline } from "../api.js";
import { Camera } from "../camera.js";
import { fill, h } from "../dom.js";
import { longDate, number, percent, plural } from "../format.js";
import { layers, shading, total } from "../layers.js";
import { arrow, CityMap, shapeNotes } from "../map.js";
import { go, here, note } from "../route.js";
import { card, heading, icon, iconButton, numberField, table, tabs } from "../widgets.js";

const hours = 24, dawn = 4, playMs = 650, maxArrows = 28, maxRanked = 5;

/** @param {Context} context */
export async function cityView({ run, overview, params, signal }) {
  const { sketch } = run, lastDay = overview.logged;
  const sides = [{ name: "left", day: params.left ?? 1 }, { name: "right", day: params.right ?? lastDay }].slice(lastDay > 1 ? 0 : 1);
  const wanted = params.layer ?? "requests", learns = run.plan.groups.some((group) => group.learns);
  const days = await Promise.all(sides.map(async ({ day }) => {
    const [traffic, worth] = await Promise.all([ask("traffic", { day }, signal), wanted === "value" ? ask("worth", { day, driver: params.driver }, signal) : undefined]);
    return { traffic, worth };
  }));
  const offered = layers.filter(({ key }) => (key !== "value" || learns) && (key !== "surge" || days[0].traffic.hours[0].surge));
  const layer = offered.find(({ key }) => key === wanted);
  if (!layer) throw new Error(`there is no layer named "${wanted}"; choose from ${offered.map(({ key }) => key).join(", ")}`);
  let hour = days[0].traffic.hours.findIndex(({ clock }) => clock === (params.time ?? "09:00")), arrows = params.arrows !== "off";
  if (hour < 0) throw new Error(`the time is "${params.time}", and must be a whole hour, such as 18:00`);

  const scale = shading(layer, days.flatMap((day) => day.traffic.hours.flatMap((_, i) => layer.values(day, i))));
  const camera = new Camera(14);
  camera.frame([{ x: 0, y: 0 }, { x: sketch.width, y: sketch.height }]);
  const panels = days.map((day, i) => {
    const picker = !offline && numberField({ id: sides[i].name, label: "Day", value: day.traffic.day, max: lastDay }, (value) => go(here({ [sides[i].name]: value })));
    return panel(sketch, camera, day, layer, scale.shade, picker);
  });
  function update() {
    const busiest = Math.max(...days.map(({ traffic }) => traffic.hours[hour].flows[0]?.drivers ?? 1));
    for (const { show } of panels) show(hour, arrows ? busiest : 0);
  }
  const toggle = h("input", { type: "checkbox", id: "arrows", checked: arrows, change: () => {
    arrows = toggle.checked;
    note({ arrows: arrows ? undefined : "off" });
    update();
  } });
  const timeline = clock(days[days.length - 1].traffic, hour, signal, (now) => {
    hour = now;
    update();
    note({ time: days[0].traffic.hours[hour].clock });
  });
  update();
  return [
    heading(layer.title, [layer.note, sketch.kind === "diagram" && " This is a diagram, not a map."],
      wanted === "value" && !offline && numberField({ id: "driver", label: "Driver", value: params.driver, max: run.drivers, placeholder: "sample" }, (driver) => go(here({ driver }))),
      tabs("layer", "Layers", offered, wanted, (key) => go(here({ layer: key })))),
    h("section", { class: "card toolbar" }, timeline, scale.legend, h("label", { class: "check" }, toggle, "Moves")),
    h("div", { class: `columns ${panels.length > 1 ? "two" : ""}` }, panels.map(({ element }) => element)),
    h("p", { class: "small" }, `Arrows are the hour's commonest empty drives, by choice and not to explore: the thicker, the more drivers. ${shapeNotes[sketch.kind]}`),
  ];
}

/**
 * One day's map, with its leading zones.
 * @param {Sketch} sketch
 * @param {Camera} camera
 * @param {{traffic: Traffic, worth?: Worth}} day
 * @param {layers[number]} layer
 * @param {(value: number | undefined) => string} shade
 * @param {Node | false} picker
 */
function panel(sketch, camera, day, layer, shade, picker) {
  const { traffic, worth } = day, { zones } = sketch;
  const map = new CityMap(sketch, camera, `${layer.title} on day ${traffic.day}`), summary = h("span", { class: "summary" }), ranking = h("div");
  const columns = [layer, ...layers.filter((other) => other.always && other !== layer)];
  /**
   * @param {number} hour
   * @param {number} busiest the drivers that the thickest arrow stands for, or 0 for no arrows
   */
  function show(hour, busiest) {
    const now = traffic.hours[hour], values = layer.values(day, hour), requests = total(now.requests);
    /** @param {number} zone */
    const figures = (zone) => columns.map((column) => column.values(day, hour)[zone]).map((value, i) => (value === undefined ? "–" : columns[i].format(value)));
    map.describe = (zone) => figures(zone).map((text, i) => [columns[i].name, text]);
    map.overlay = (pixel) => ({
      marks: busiest > 0 && now.flows.slice(0, maxArrows).reverse().map((flow) => arrow(pixel(zones[flow.from]), pixel(zones[flow.to]), 0.7 + 2.3 * (flow.drivers / Math.max(busiest, 4)), "ink")),
    });
    map.paint((zone) => shade(values[zone]));
    fill(summary, [
      plural(requests, "request"), requests > 0 && `${percent(total(now.unserved) / requests, 0)} unserved`, `${number(total(now.free))} drivers free`, now.rain && "rain",
      worth && (worth.hours[hour].drivers ? `${plural(worth.hours[hour].drivers, "table")} read` : "no values: off shift"),
    ].filter(Boolean).join(" · "));
    const leading = [...zones.keys()].sort((a, b) => (values[b] ?? 0) - (values[a] ?? 0)).slice(0, maxRanked);
    fill(ranking, table(["Leading zones", ...columns.map(({ name }) => `>${name}`)], leading.map((zone) => ({ cells: [zones[zone].name, ...figures(zone)] }))));
  }
  const title = [`Day ${traffic.day} `, h("span", { class: "soft" }, longDate(traffic.date))];
  return { show, element: card({ title, note: summary, aside: picker }, h("div", { class: layer.ramp }, map.element), ranking) };
}

/**
 * A slider over the day's demand, with a button that plays it.
 * @param {Traffic} traffic
 * @param {number} start
 * @param {AbortSignal} signal
 * @param {(hour: number) => void} change
 */
function clock(traffic, start, signal, change) {
  const demand = traffic.hours.map((hour) => total(hour.requests)), peak = Math.max(...demand, 1);
  const bars = demand.map((n) => h("i", { style: { height: `${8 + (92 * n) / peak}%` } }));
  const slider = h("input", { id: "clock", type: "range", min: 0, max: hours - 1, value: start, "aria-label": "Hour of the day" });
  slider.oninput = () => set(slider.valueAsNumber);
  const face = h("output", { for: "clock" }), play = iconButton("play", "Play the day", () => playing(timer === 0), "play");
  let timer = 0;
  /** @param {number} hour */
  function show(hour) {
    slider.valueAsNumber = hour;
    fill(face, (slider.ariaValueText = traffic.hours[hour].clock));
    bars.forEach((bar, i) => bar.classList.toggle("now", i === hour));
  }
  /** @param {number} hour */
  function set(hour) {
    show(hour);
    change(hour);
  }
  /** @param {boolean} on */
  function playing(on) {
    clearInterval(timer);
    timer = on ? window.setInterval(() => set((slider.valueAsNumber + 1) % hours), playMs) : 0;
    play.ariaPressed = String(on);
    fill(play, icon(on ? "pause" : "play"));
  }
  signal.addEventListener("abort", () => playing(false));
  show(start);
  const marks = demand.map((_, i) => h("span", {}, i % 4 === 0 && String((i + dawn) % hours).padStart(2, "0")));
  return h("div", { class: "clock" }, play, face, h("div", { class: "dial" }, slider, h("div", { class: "hours" }, bars), h("div", { class: "marks", "aria-hidden": "true" }, marks)));
}
