// Places names on a map so that none covers another.

import { svg } from "./dom.js";

/**
 * A label sits beside its point if it has a dot, and on it if not.
 * @typedef {{name: string, x: number, y: number, class: string, dot?: number}} Label
 */
/** @typedef {[left: number, top: number, right: number, bottom: number]} Box */

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
const lineHeight = 14, maxLetters = 34;

/** @param {string} name */
function shorten(name) {
  const letters = [...name];
  return letters.length > maxLetters ? letters.slice(0, maxLetters - 1).join("").trimEnd() + "…" : name;
}

/** @param {string} name */
export function labelWidth(name) {
  ruler.font = "600 11px Inter, sans-serif";
  return ruler.measureText(shorten(name)).width;
}

/**
 * Draws, in order of importance, each label for which there is still room.
 * @param {Label[]} labels
 * @param {Box} frame
 * @param {Box[]} taken what labels must leave uncovered
 */
export function placeLabels(labels, frame, taken) {
  /** @param {Box} box */
  const free = ([left, top, right, bottom]) =>
    left >= frame[0] && top >= frame[1] && right <= frame[2] && bottom <= frame[3] &&
    !taken.some((other) => left < other[2] + 5 && other[0] < right + 5 && top < other[3] + 2 && other[1] < bottom + 2);
  return labels.map(({ name, x, y, class: kind, dot }) => {
    const width = labelWidth(name), gap = (dot ?? 0) + 4, middle = y - lineHeight / 2;
    const spots = dot
      ? [[x + gap, middle], [x - gap - width, middle], [x - width / 2, y - gap - lineHeight + 2], [x - width / 2, y + gap - 2]]
      : [[x - width / 2, middle], [x - width, middle], [x, middle]];
    const box = spots.map(([left, top]) => /** @type {Box} */ ([left, top, left + width, top + lineHeight])).find(free);
    /** @type {Box} */
    const point = [x - gap + 4, y - gap + 4, x + gap - 4, y + gap - 4];
    if (!box || !free(point)) return null;
    taken.push(box, point);
    return svg("g", { class: `label ${kind}` }, dot ? svg("circle", { cx: x, cy: y, r: dot }) : null, svg("text", { x: box[0], y: box[3] - 3 }, shorten(name)));
  });
}
