// What part of the city is in view. Maps that share a camera move together.

/** @typedef {{x: number, y: number}} XY */

const maxZoom = 40;

export class Camera {
  /** @type {(() => void)[]} */
  watchers = [];
  zoom = 1;
  width = 1;
  height = 1;
  home = { x: 0, y: 0 };
  centre = this.home;

  /** @param {number} margin the pixels left around what is framed */
  constructor(margin) {
    this.margin = margin;
  }

  /**
   * Makes some points the view to reset to, and shows it unless the user has chosen another.
   * @param {XY[]} points
   */
  frame(points) {
    const xs = points.map((p) => p.x), ys = points.map((p) => p.y), untouched = this.centre === this.home && this.zoom === 1;
    const left = Math.min(...xs), top = Math.min(...ys);
    this.home = { x: (left + Math.max(...xs)) / 2, y: (top + Math.max(...ys)) / 2 };
    this.width = 2 * (this.home.x - left) || 1;
    this.height = 2 * (this.home.y - top) || 1;
    if (untouched) this.centre = this.home;
  }

  /**
   * Returns the pixels to a unit of the city, and the pixel of its origin, in a box.
   * @param {number} width
   * @param {number} height
   */
  view(width, height) {
    const scale = this.zoom * Math.min((width - 2 * this.margin) / this.width, (height - 2 * this.margin) / this.height);
    return { scale, x: width / 2 - scale * this.centre.x, y: height / 2 - scale * this.centre.y };
  }

  /**
   * @param {XY} centre
   * @param {number} [zoom]
   */
  move(centre, zoom = this.zoom) {
    [this.centre, this.zoom] = [centre, zoom];
    for (const watch of this.watchers) watch();
  }

  /**
   * Zooms, keeping one point of the city where it is.
   * @param {number} factor
   * @param {XY} [fixed]
   */
  scale(factor, fixed = this.centre) {
    const zoom = Math.max(0.5, Math.min(this.zoom * factor, maxZoom)), kept = this.zoom / zoom;
    this.move({ x: fixed.x + (this.centre.x - fixed.x) * kept, y: fixed.y + (this.centre.y - fixed.y) * kept }, zoom);
  }

  reset() {
    this.move(this.home, 1);
  }
}
