// Histograms that share their bins.

/** @import { Format } from "./format.js" */
import { plot } from "./axis.js";
import { fill, h, svg, whenSized } from "./dom.js";
import { number } from "./format.js";
import { hideTip, showTip } from "./tooltip.js";

/**
 * Draws the last series as bars, and any before it as outlines.
 * @param {string} label
 * @param {{name: string, class: string, bins: number[]}[]} series
 * @param {[number, number]} range the outer edges of the bins
 * @param {Format} format
 */
export function histogram(label, series, [low, high], format) {
  const canvas = svg("svg"), element = h("div", { class: "chart", role: "img", "aria-label": label, pointerleave: hideTip }, canvas);
  const bars = series[series.length - 1];
  /** @param {number} bin */
  const edge = (bin) => low + ((high - low) * bin) / bars.bins.length;
  whenSized(element, (width, height) => {
    const { x, y, top, bottom, grid } = plot({ width, height }, [low, high], { format }, series.flatMap((s) => s.bins), { zero: true, whole: true });
    const step = x(edge(1)) - x(low);
    fill(canvas, grid,
      bars.bins.map((n, i) => svg("rect", { class: `column ${bars.class}`, x: x(edge(i)) + 0.5, width: step - 1, y: y(n), height: bottom - y(n), rx: 1.5 })),
      series.slice(0, -1).map((s) => svg("path", { class: `outline ${s.class}`, d: `M${x(low)},${bottom}${s.bins.map((n) => `V${y(n)}h${step}`).join("")}V${bottom}` })),
      bars.bins.map((_, i) => svg("rect", {
        class: "target", x: x(edge(i)), width: step, y: top, height: bottom - top,
        pointerenter: () => showTip(element, [x(edge(i + 1)), top], `${format(edge(i))} to ${format(edge(i + 1))}`, series.map((s) => [s.name, number(s.bins[i])])),
      })));
  });
  return element;
}
