// The frame around every page.

/** @import { Child } from "./dom.js" */
import { h } from "./dom.js";
import { icon, iconButton } from "./widgets.js";

const root = document.documentElement;
const themeKey = "ridesim.theme";

/**
 * Puts the frame on the page, and returns the element for its content.
 * @param {Child[]} bar what the top bar holds, between the name and the theme switch
 */
export function frame(...bar) {
  const main = h("main", { tabindex: -1 });
  root.dataset.theme = stored((storage) => storage.getItem(themeKey)) ?? "";
  document.body.prepend(
    h("header", { class: "top" }, h("div", {},
      h("span", { class: "brand" }, icon("logo"), h("b", {}, "ridesim")), ...bar,
      iconButton("theme", "Switch between light and dark", switchTheme, "theme"))),
    main);
  return main;
}

function switchTheme() {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  const theme = (root.dataset.theme = dark ? "light" : "dark");
  stored((storage) => storage.setItem(themeKey, theme));
}

/**
 * Mail previews and some privacy settings forbid storage.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
