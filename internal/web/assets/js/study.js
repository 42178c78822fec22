// Starts the report of a comparison, an adoption study or a sweep.

import { ask } from "./api.js";
import { fill, h } from "./dom.js";
import { setCurrency } from "./format.js";
import { frame } from "./shell.js";
import { adoption } from "./studies/adoption.js";
import { comparison } from "./studies/comparison.js";
import { sweep } from "./studies/sweep.js";

const { report, metrics, command } = await ask("study");
const main = frame(h("span", { class: "status" }, "Report"));
setCurrency(report.currency);
if ("baseline" in report) fill(main, comparison(report, metrics, command));
else if ("points" in report) fill(main, adoption(report, metrics, command));
else fill(main, sweep(report, metrics, command));
main.ariaBusy = "false";
document.title = `${main.querySelector("h1")?.textContent} · ridesim`;
