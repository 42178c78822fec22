// The city as zones that can be shaded, drawn over, zoomed and walked with the arrow keys.

/** @import { Camera, XY } from "./camera.js" */
/** @import { Child } from "./dom.js" */
/** @import { Box, Label } from "./labels.js" */
/** @import { Sketch } from "./types.js" */
import { axis } from "./axis.js";
import { fill, h, svg, whenSized } from "./dom.js";
import { labelWidth, placeLabels } from "./labels.js";
import { hideTip, showTip } from "./tooltip.js";
import { iconButton } from "./widgets.js";

/**
 * Draws over the zones, given the pixel of any point of the city. Its labels come before all others.
 * @typedef {(pixel: (point: XY) => XY) => {marks: Child, labels?: Label[]}} Overlay
 */

/** What each kind of sketch says about its shapes. */
export const shapeNotes = {
  boundaries: "Zones have their true boundaries.",
  cells: "Zones are drawn as cells around their centres, not with their true boundaries.",
  diagram: "This city has no coordinates, so this is a diagram: zones a short drive apart lie close together.",
};

export class CityMap {
  width = 0;
  height = 0;
  selected = -1;
  /** @type {Overlay} */
  overlay = () => ({ marks: null });
  /** @type {(zone: number) => [string, string][]} */
  describe = () => [];

  /**
   * @param {Sketch} sketch
   * @param {Camera} camera
   * @param {string} label
   */
  constructor(sketch, camera, label) {
    this.sketch = sketch;
    this.camera = camera;
    this.shapes = sketch.zones.map((zone, i) => svg("path", { d: zone.path, pointerenter: () => this.select(i) }));
    this.highlight = svg("path", { class: "highlight" });
    this.ground = svg("g", { class: "zones", pointerleave: () => this.select(-1) }, this.shapes, this.highlight);
    this.marks = svg("g", { class: "marks" });
    this.canvas = svg("svg", { tabindex: 0, role: "img", "aria-label": `${label}. The arrow keys move between zones; plus and minus zoom.` }, this.ground, this.marks);
    this.element = h("div", { class: "map" }, this.canvas, h("div", { class: "zoom" },
      iconButton("plus", "Zoom in", () => camera.scale(1.6)),
      iconButton("minus", "Zoom out", () => camera.scale(1 / 1.6)),
      iconButton("fit", "Reset the view", () => camera.reset())));
    camera.watchers.push(() => this.draw());
    whenSized(this.element, (width, height) => {
      [this.width, this.height] = [width, height];
      this.draw();
    });
    this.listen();
  }

  /** @param {(zone: number) => string} shade the class of each zone */
  paint(shade) {
    this.shapes.forEach((shape, zone) => shape.setAttribute("class", shade(zone)));
    this.draw();
    if (this.selected >= 0) this.select(this.selected);
  }

  /** @param {XY} point */
  pixel = (point) => {
    const { scale, x, y } = this.camera.view(this.width, this.height);
    return { x: x + scale * point.x, y: y + scale * point.y };
  };

  draw() {
    const { width, height, sketch, pixel } = this;
    if (width === 0) return;
    const { scale, x, y } = this.camera.view(width, height), { marks, labels = [] } = this.overlay(pixel);
    this.ground.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
    const zones = sketch.zones.map((zone) => ({ ...zone, ...pixel(zone), class: "place" }));
    const names = [
      ...labels,
      ...zones.filter((zone) => zone.notable),
      ...sketch.landmarks.map((mark) => ({ ...mark, ...pixel(mark), class: "landmark", dot: 2.5 })),
      ...zones.filter((zone) => !zone.notable && zone.radius * scale > 22 && 2 * zone.radius * scale > labelWidth(zone.name)),
    ];
    /** @type {Box[]} */
    const furniture = [[width - 44, 0, width, 112], [0, height - 34, 110, height]];
    const once = names.filter((label, i) => i < labels.length || !labels.some((other) => other.name === label.name));
    fill(this.marks, marks, placeLabels(once, [2, 2, width - 2, height - 2], furniture), sketch.per_km > 0 && scaleBar(sketch.per_km * scale, height));
  }

  /** @param {number} index of a zone, or -1 for none */
  select(index) {
    const zone = this.sketch.zones[(this.selected = index)];
    this.highlight.setAttribute("d", zone?.path ?? "");
    if (!zone) return hideTip();
    const { x, y } = this.pixel(zone);
    showTip(this.element, [x, y], zone.name + (zone.adrift ? " (position unknown)" : ""), this.describe(index));
  }

  listen() {
    const { canvas, camera } = this;
    /** @param {MouseEvent} event */
    const under = (event) => {
      const box = canvas.getBoundingClientRect(), { scale, x, y } = camera.view(this.width, this.height);
      return { x: (event.clientX - box.left - x) / scale, y: (event.clientY - box.top - y) / scale };
    };
    let held = camera.centre;
    canvas.onpointerdown = (event) => (held = under(event));
    canvas.onpointermove = (event) => {
      if (event.buttons !== 1) return;
      const now = under(event);
      camera.move({ x: camera.centre.x + held.x - now.x, y: camera.centre.y + held.y - now.y });
    };
    canvas.ondblclick = (event) => camera.scale(2, under(event));
    canvas.addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return; // a plain wheel scrolls the page
      event.preventDefault();
      camera.scale(Math.exp(-event.deltaY / 200), under(event));
    }, { passive: false });
    canvas.onblur = () => this.select(-1);
    canvas.onkeydown = (event) => {
      const factor = { "+": 1.6, "=": 1.6, "-": 1 / 1.6 }[event.key];
      const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
      if ((!factor && !way) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      if (factor) camera.scale(factor, this.sketch.zones[this.selected]);
      if (way) this.walk(way);
    };
  }

  /**
   * Selects the next zone in a direction.
   * @param {number[]} way
   */
  walk([dx, dy]) {
    const { zones } = this.sketch, from = zones[this.selected] ?? this.camera.centre;
    const costs = zones.map(({ x, y }) => {
      const ahead = (x - from.x) * dx + (y - from.y) * dy, aside = Math.abs((x - from.x) * dy - (y - from.y) * dx);
      return ahead > 0 ? ahead + 2 * aside : Infinity;
    });
    const least = Math.min(...costs), next = costs.indexOf(least);
    if (least === Infinity) return;
    const { x, y } = this.pixel(zones[next]);
    if (x < 0 || y < 0 || x > this.width || y > this.height) this.camera.move(zones[next]);
    this.select(next);
  }
}

/**
 * @param {number} perKm in pixels
 * @param {number} height of the map
 */
function scaleBar(perKm, height) {
  const { value, label } = axis([0, 110 / perKm], 2, {}).ticks[1];
  return svg("g", { class: "scale" }, svg("path", { d: `M12,${height - 16}v4h${value * perKm}v-4` }), svg("text", { x: 16, y: height - 18 }, `${label} km`));
}

/**
 * Draws an arrow between two pixels. It bends to its right, so that the way back does not cover it.
 * @param {XY} from
 * @param {XY} to
 * @param {number} width
 * @param {string} kind
 */
export function arrow(from, to, width, kind) {
  const bend = { x: (from.x + to.x) / 2 - 0.16 * (to.y - from.y), y: (from.y + to.y) / 2 + 0.16 * (to.x - from.x) };
  const angle = Math.atan2(to.y - bend.y, to.x - bend.x), size = Math.min(3.5 + 1.7 * width, 0.7 * Math.hypot(to.x - from.x, to.y - from.y));
  /** @type {(distance: number, turn: number) => string} */
  const behind = (distance, turn) => `${to.x - distance * Math.cos(angle + turn)},${to.y - distance * Math.sin(angle + turn)}`;
  const d = `M${from.x},${from.y}Q${bend.x},${bend.y} ${behind(0.8 * size, 0)}`;
  return svg("g", { class: `arrow ${kind}` },
    svg("path", { class: "halo", d, "stroke-width": width + 1.5 }),
    svg("polygon", { points: `${to.x},${to.y} ${behind(size, 0.48)} ${behind(size, -0.48)}` }),
    svg("path", { d, "stroke-width": width }));
}
