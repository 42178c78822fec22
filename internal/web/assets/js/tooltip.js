// The page's one tooltip. Screen readers hear it too.

/** @import { Child } from "./dom.js" */
import { fill, h } from "./dom.js";

const tip = h("div", { class: "tooltip", role: "status", hidden: true });
document.body.append(tip);
addEventListener("scroll", hideTip, { passive: true });

/**
 * Shows a title and named values beside a point of an element.
 * @param {Element} element
 * @param {[number, number]} point
 * @param {string} title
 * @param {[Child, string][]} rows
 */
export function showTip(element, [x, y], title, rows) {
  fill(tip, h("strong", {}, title), rows.map(([name, value]) => h("div", {}, h("span", {}, name), h("b", {}, value))));
  tip.hidden = false;
  const gap = 14, box = element.getBoundingClientRect(), { width, height } = tip.getBoundingClientRect();
  const right = box.left + x + gap;
  tip.style.left = `${Math.max(4, right + width < document.documentElement.clientWidth ? right : right - 2 * gap - width)}px`;
  tip.style.top = `${Math.max(4, Math.min(box.top + y + gap, innerHeight - height - 4))}px`;
}

export function hideTip() {
  tip.hidden = true;
}
