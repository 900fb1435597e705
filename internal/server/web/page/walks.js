// The list of walks, one walk, and the difference between two.

import { get, path, post } from "./api.js";
import { badge, bullets, count, facts, folded, form, h, lasted, row, section, when } from "./dom.js";
import { showFinding, showMap } from "./findings.js";
import { list } from "./live.js";

/** @typedef {Paged & {walks: WalkEntry[]}} WalkPage */

/** @param {WalkEntry} w */
function walkRow(w) {
  const found = ["blocker", "major", "minor"].filter((severity) => w.findings[severity]);
  return row(path`#/walks/${w.walk_id}`, found.length > 0 ? badge(found[0]) : badge("success", "sound"), w.app_name,
    when(w.started), count(w.states, "state"), found.map((severity) => `${w.findings[severity]} ${severity}`));
}

/** @param {AbortSignal} left */
export async function walksView(left) {
  const [{ apps }, walks] = await Promise.all([
    /** @type {Promise<Apps>} */ (get("/api/apps?limit=200")),
    list(left, "/api/walks?limit=50", (/** @type {WalkPage} */ page) => page.walks.map(walkRow), "No walk yet. darn app add registers a web app."),
  ]);
  const choices = apps.filter((app) => app.web).map((app) => h("option", {}, app.app_name));
  return [h("h1", {}, "Walks"), choices.length > 0 && form("App", h("select", { name: "app" }, choices), "Walk it", (app) => walkNow(left, app)), walks];
}

/** @param {AbortSignal} left @param {string} app */
async function walkNow(left, app) {
  /** @type {Task} */
  let task = await post("/api/walks", { app_name: app });
  while (!left.aborted) {
    if (task.error) throw new Error(`${task.error.message} ${task.error.hint}`);
    if (task.result) return void (location.hash = path`#/walks/${task.result.walk_id}`);
    await new Promise((resolve) => setTimeout(resolve, 500));
    task = await get(path`/api/tasks/${task.task_id}`);
  }
}

/** @param {string} title @param {Omission[]} omissions */
const showOmissions = (title, omissions) =>
  folded(`${title}: ${omissions.length}`, bullets(omissions.map((o) => [o.label, " ", h("code", {}, o.url || o.selector), " ", o.reason])));

/** @param {AbortSignal} left @param {string} id */
export async function walkView(left, id) {
  /** @type {Walk} */
  const walk = await get(path`/api/walks/${id}`);
  /** @type {WalkPage} */
  const { walks } = await get(path`/api/walks?app_name=${walk.app_name}`).catch(() => ({ walks: [] })); // a walk of an address has no app
  const others = walks.filter((w) => w.walk_id !== id && w.started <= walk.started).map((w) => h("option", { value: w.walk_id }, when(w.started).textContent));
  return [
    h("h1", {}, `Walk of ${walk.app_name}`),
    facts(h("code", {}, id), when(walk.started), `${count(walk.states, "state")} in ${lasted(walk.duration)}`),
    others.length > 0 && form("An earlier walk", h("select", { name: "baseline" }, others), "Compare", async (baseline) => {
      location.hash = path`#/walks/${id}/since/${baseline}`;
    }),
    section("Findings", walk.findings.map((f) => showFinding(left, f)), walk.findings.length === 0 && h("p", { class: "note good" }, "Nothing was found to be broken.")),
    section("States", showMap(left, walk.map)),
    showOmissions("Skipped, to do no harm", walk.skipped),
    showOmissions("Left unvisited", walk.unvisited),
  ];
}

/** @type {[keyof WalkDiff, string][]} */
const kinds = [
  ["new", "New"], ["regressed", "Regressed: resolved once, and back"], ["persisted", "Persisted"],
  ["unreached", "Unreached: the later walk could not tell"], ["resolved", "Resolved"],
];

/** @param {AbortSignal} left @param {string} id @param {string} baseline */
export async function walkDiffView(left, id, baseline) {
  /** @type {WalkDiff} */
  const diff = await get(path`/api/walks/${id}/diff?baseline_walk_id=${baseline}`);
  return [
    h("h1", {}, "Between two walks"),
    facts(h("span", {}, h("a", { href: path`#/walks/${baseline}` }, baseline), " → ", h("a", { href: path`#/walks/${id}` }, id)),
      kinds.map(([kind]) => badge(diff[kind].length > 0 ? kind : "", `${diff[kind].length} ${kind}`))),
    kinds.map(([kind, title]) => section(title, diff[kind].map((f) => showFinding(left, f)))),
  ];
}
