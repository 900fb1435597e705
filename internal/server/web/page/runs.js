// The list of runs, and one run.

import { path, post } from "./api.js";
import { badge, bullets, button, count, fill, form, h, row, when } from "./dom.js";
import { evidence, summary } from "./evidence.js";
import { list, watch } from "./live.js";

/** @param {{status: string}} run */
const isLive = (run) => run.status === "running" || run.status === "queued";

/** @param {RunEntry} r */
const runRow = (r) =>
  row(path`#/runs/${r.run}`, badge(r.status), h("code", {}, r.command),
    r.project.split("/").at(-1), when(r.started), r.undone ? "undone" : r.applied && "written", r.confidence,
    r.bugs.length > 0 && h("span", { class: "dots", title: r.bugs.join(" ") }, count(r.bugs.length, "bug"), r.bugs.slice(0, 20).map((state) => h("i", { class: state }))));

/** @param {AbortSignal} left */
export const runsView = async (left) => [
  h("h1", {}, "Runs"),
  await list(left, "/api/runs?limit=50", (/** @type {Paged & {runs: RunEntry[]}} */ page) => page.runs.map(runRow),
    "No run yet. Those of the API, of MCP tools and, for the user local, of darn fix show up here.", (page) => page.runs.some(isLive)),
];

/** @param {AbortSignal} left @param {string} id */
export async function runView(left, id) {
  const head = h("div", {}), body = h("div", {}), outcome = h("div", { role: "status" });
  const look = await watch(left, path`/api/runs/${id}`, (/** @type {Run} */ run) => {
    fill(head, h("h1", {}, badge(run.status), h("code", {}, run.command || run.run)), summary(run),
      h("div", { class: "actions" },
        run.review && h("a", { class: "button primary", href: path`#/reviews/${run.review}`, "data-key": "review" }, "Open its review"),
        run.applied && button("Undo", outcome, async () => {
          await post(path`/api/runs/${id}/undo`);
          await look();
          return h("p", { class: "note good" }, "The patch is taken back.");
        }),
        ["interrupted", "corrected"].includes(run.stopReason) && resume(id, outcome)));
    fill(body, evidence(run));
  }, isLive);
  return [head, outcome, body, correction(id, look)];
}

/** @param {string} run @param {HTMLElement} outcome */
const resume = (run, outcome) =>
  button("Resume", outcome, async () => {
    /** @type {Task} */
    const task = await post(path`/api/runs/${run}/resume`);
    location.hash = path`#/runs/${task.run ?? run}`;
  }, "primary");

/** The form that corrects a run. @param {string} run @param {() => Promise<void>} look */
export function correction(run, look) {
  const field = h("input", { name: "correction", required: true, autocomplete: "off", placeholder: "Wrong file! The rate is in rates.py" });
  return h("section", {}, h("h2", {}, "Correct"), form("Say what was wrong. It halts the run, and takes back its mistaken edits.", field, "Correct", async (text) => {
    /** @type {Correction} */
    const c = await post(path`/api/runs/${run}/correct`, { correction: text });
    if (!c.correction_applied) return h("div", { class: "note wary" }, h("p", {}, "Nothing was changed."), bullets(c.questions));
    await look();
    const outcome = h("div", {});
    return h("div", { class: "note good" }, h("p", {}, c.corrected_intent), bullets(c.actions_taken), resume(run, outcome), outcome);
  }));
}
