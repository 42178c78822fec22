// Shows the view that the address names, and follows a run that is still coming in.

/** @import { Leaf } from "./dom.js" */
/** @import { Context, Overview, Run } from "./types.js" */
import { ask, offline } from "./api.js";
import { fill, h, keepingFocus } from "./dom.js";
import { capital, number, plural, setCurrency } from "./format.js";
import { current, href } from "./route.js";
import { frame } from "./shell.js";
import { hideTip } from "./tooltip.js";
import { blameView } from "./views/blame.js";
import { cityView } from "./views/city.js";
import { forkView } from "./views/fork.js";
import { overviewView } from "./views/overview.js";
import { shiftView } from "./views/shift.js";
import { shiftsView } from "./views/shifts.js";
import { notice } from "./widgets.js";

/** @type {Map<string, {tab: string, render: (context: Context) => Promise<Leaf[]>}>} */
const views = new Map([
  ["overview", { tab: "overview", render: overviewView }],
  ["city", { tab: "city", render: cityView }],
  ["shifts", { tab: "shifts", render: shiftsView }],
  ["shift", { tab: "shifts", render: shiftView }],
  ["blame", { tab: "shifts", render: blameView }],
  ["fork", { tab: "shifts", render: forkView }],
]);
const tabs = [["overview", "Overview"], ["city", "City"], ...(offline ? [] : [["shifts", "Debugger"]])]
  .map(([tab, name]) => h("a", { id: `tab-${tab}`, href: href(tab) }, name));
const pollMs = 400;

const nav = h("nav", { "aria-label": "Views" }, tabs), status = h("span", { class: "status", id: "status" });
const main = frame(nav, status);
/** @type {Run} */
let run;
/** @type {Overview} */
let overview;
let visit = new AbortController(), shown = "";

/** The old view stays on the page until the new one is ready. */
async function show() {
  visit.abort();
  const { signal } = (visit = new AbortController()), { view, params } = current(), entry = views.get(view);
  for (const tab of tabs) tab.ariaCurrent = tab.id === `tab-${entry?.tab}` ? "page" : null;
  main.ariaBusy = "true";
  let nodes;
  if (!entry) nodes = [failure(new Error(`there is no view named "${view}"`))];
  else if (overview.days === 0) nodes = [empty()];
  else nodes = await entry.render({ run, overview, params, signal }).catch((error) => [failure(error)]);
  if (signal.aborted) return;
  hideTip();
  keepingFocus(() => fill(main, nodes));
  main.ariaBusy = "false";
  document.title = `${main.querySelector("h1")?.textContent} · ${run.file} · ridesim`;
  if (shown && shown !== view) {
    scrollTo(0, 0);
    main.focus({ preventScroll: true });
  }
  shown = view;
}

/** @param {Error} error */
const failure = (error) => notice("This cannot be shown", h("p", { role: "alert" }, `${capital(error.message)}.`), h("a", { href: href("overview") }, "Back to the overview"));

const empty = () => overview.state === "incomplete"
  ? notice("This log has no days", h("p", {}, "The run stopped before its first day was logged. 'ridesim run --resume' finishes it."))
  : notice("Waiting for the first day", h("p", {}, "This page fills in as the run goes on."));

function showStatus() {
  const { state, days, logged } = overview;
  status.dataset.state = state;
  fill(status, {
    running: `Live: day ${number(days)}`,
    replaying: `Replaying day ${number(days)} of ${number(logged)}`,
    incomplete: `Incomplete: ${plural(days, "day")}`,
    complete: run.file,
  }[state]);
}

/** Whether a redraw would take away a click, a tooltip or a half-typed number. */
function inUse() {
  const focused = document.activeElement;
  return document.querySelector("main:active, .tooltip:not([hidden])") !== null || (focused instanceof HTMLInputElement && focused.value !== focused.defaultValue);
}

async function follow() {
  for (let drawn = overview.days; overview.state === "running" || overview.state === "replaying" || drawn < overview.days;) {
    await new Promise((resolve) => setTimeout(resolve, pollMs));
    overview = await ask("overview");
    const stale = drawn < overview.days && (drawn === 0 || current().view === "overview");
    if (stale && inUse()) continue;
    drawn = overview.days;
    if (stale) await show();
    showStatus();
  }
}

try {
  main.ariaBusy = "true";
  fill(main, notice("Reading the log…"));
  [run, overview] = await Promise.all([ask("run"), ask("overview"), document.fonts.load("600 11px Inter")]);
  setCurrency(run.currency);
  showStatus();
  addEventListener("hashchange", show);
  await show();
  await follow();
} catch (error) {
  main.ariaBusy = "false";
  status.dataset.state = "lost";
  fill(status, "Stopped");
  fill(main, failure(/** @type {Error} */ (error)));
}
