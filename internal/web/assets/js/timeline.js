// A shift as a band of rides, drives and waits, over the surprise of each decision.

/** @import { Decision, Shift } from "./types.js" */
import { fill, h, svg, whenSized } from "./dom.js";
import { capital, clockAt, signedMoney } from "./format.js";
import { hideTip, showTip } from "./tooltip.js";

const hour = 3600, bandTop = 6, bandHeight = 22, barsMiddle = 58, barsReach = 22;

/** @type {Record<string, string>} */
const kinds = { rode: "blue", moved: "orange", cancelled: "orange", waited: "idle", lost: "idle" };

export const timelineKeys = [
  { name: "Ride, with its pickup", class: "blue solid" },
  { name: "Driving empty", class: "orange solid" },
  { name: "Waiting", class: "idle solid" },
];

/**
 * @param {Shift} shift
 * @param {(n: number) => void} pick given a decision's number
 */
export function timeline({ decisions, learning }, pick) {
  /** @param {Decision} d */
  const end = (d) => d.seconds + 60 * d.minutes;
  const first = decisions[0].seconds, span = end(decisions[decisions.length - 1]) - first || 1;
  const largest = Math.max(...decisions.map((d) => Math.abs(d.surprise))) || 1;
  const canvas = svg("svg"), marker = svg("rect", { class: "marker", y: 1, rx: 4 });
  const element = h("div", { class: `timeline ${learning ? "" : "plain"}`, role: "img", "aria-label": "Her shift. The left and right arrow keys step through it." }, canvas);
  let width = 1, current = decisions[0];
  /** @param {number} seconds */
  const x = (seconds) => 3 + ((width - 6) * (seconds - first)) / span;

  /** @param {Decision} d */
  function mark(d) {
    current = d;
    marker.setAttribute("x", String(x(d.seconds) - 2));
    marker.setAttribute("width", String(Math.max(x(end(d)) - x(d.seconds) + 3, 4)));
  }
  whenSized(element, (newWidth, height) => {
    width = newWidth;
    const every = hour * Math.ceil((56 * span) / hour / width), ticks = [];
    for (let t = Math.ceil(first / every) * every; t <= first + span; t += every) if (x(t) > 16 && x(t) < width - 16) ticks.push(t);
    marker.setAttribute("height", String(height - 22));
    fill(canvas,
      svg("g", { class: "grid" }, learning && svg("line", { x1: 0, x2: width, y1: barsMiddle, y2: barsMiddle }),
        ticks.map((t) => svg("text", { x: x(t), y: height - 3, "text-anchor": "middle" }, clockAt(t)))),
      decisions.map((d) => {
        const left = x(d.seconds), length = Math.max(x(end(d)) - left - 1, 0.6), size = (barsReach * Math.abs(d.surprise)) / largest;
        return [
          svg("rect", { class: `span ${kinds[d.outcome]}`, x: left, width: length, y: bandTop, height: bandHeight, rx: 2 }),
          learning && svg("rect", { class: "span soft", x: left, width: Math.max(Math.min(length, 6), 1.5), y: d.surprise > 0 ? barsMiddle - size : barsMiddle, height: size }),
        ];
      }), marker);
    mark(current);
  });

  /** @param {MouseEvent} event */
  const under = (event) => Math.max(decisions.findLastIndex((d) => x(d.seconds) <= event.clientX - element.getBoundingClientRect().left), 0);
  element.onclick = (event) => pick(under(event) + 1);
  element.onpointerleave = hideTip;
  element.onpointermove = (event) => {
    const d = decisions[under(event)];
    /** @type {[string, string][]} */
    const rows = [[capital(d.action), signedMoney(d.reward)], ["Surprise", signedMoney(d.surprise)]];
    showTip(element, [x(d.seconds), barsMiddle], `${d.time} in ${d.zone}`, rows.slice(0, learning ? 2 : 1));
  };
  return { element, mark };
}
