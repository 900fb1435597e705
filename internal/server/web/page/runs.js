// The list of runs, and one run.

import { get, path, post } from "./api.js";
import { actions, button } from "./controls.js";
import { correctionForm, resume, showCorrections } from "./corrections.js";
import { h } from "./dom.js";
import { evidence } from "./evidence.js";
import { showList } from "./lists.js";
import { appLink, appOf, badge, facts, link, note, row, tag, when } from "./parts.js";
import { bugStates, count, grades, prose, runStates, stopReasons } from "./words.js";
import { cancel, isUnended } from "./work.js";

/** A patch that is written but leaves the command failing is no cause for green. @param {Standing & {status: string}} run */
export const runBadge = (run) => (run.state === "written" && run.status !== "repaired" ? tag("partly repaired", "wary") : badge(runStates, run.state));

/** @param {Purpose & {command: string}} run */
export function runTitle(run) {
  if (run.finding_id) return "Repair of a finding";
  if (run.is_upgrade) return h("span", {}, "Upgrade", run.command && [", tested with ", h("code", {}, run.command)]);
  return run.command ? h("code", {}, run.command) : "The usual command";
}

/** @param {RunEntry} r */
const runRow = (r) =>
  row(path`#/runs/${r.run}`, runBadge(r), runTitle(r), prose(r.summary ?? ""), appOf(r), when(r.started), r.confidence,
    r.bugs.length > 0 && h("span", { class: "dots" }, count(r.bugs.length, "bug"),
      r.bugs.slice(0, 20).map((state) => h("i", { class: bugStates[state]?.[1] }))));

export const runsView = async () => [
  h("h1", {}, "Runs"),
  await showList({ name: "runs", stateName: "state", states: runStates, row: runRow, empty: ["No run yet. Start one from ", link("#/apps", "your apps"), "."] }),
];

/** @param {Run} run @param {Child} related */
export const runFacts = (run, related) =>
  facts(appLink(run), when(run.started), run.confidence && badge(grades, run.confidence), related,
    run.finding_id && link(path`#/findings/${run.finding_id}`, "Its finding"),
    run.cost.commandRuns > 0 && `${count(run.cost.commandRuns, "run")} of the command`,
    run.cost.modelCalls > 0 && count(run.cost.modelCalls, "model call"));

/** Says whether the patch is in the files. @param {Run} run @param {string} [step] what its task is at */
export function standing(run, step) {
  const [, tone = "", meaning = ""] = runStates[run.state] ?? [], stillFails = run.diff && !run.success && tone !== "busy";
  const patch = run.corrections?.some((c) => c.run === run.run) ? "What your correction has left of the patch" : "The patch";
  const sentences = [
    run.state === "failed" && stopReasons[run.stopReason], meaning,
    run.state === "written" && `${patch} is in your files: ${run.written_files?.join(", ")}.`, stillFails && "The command still fails with it.",
  ];
  return h("div", { class: "standing", role: "status" },
    note(stillFails ? "wary" : tone, sentences.filter(Boolean).join(" ")), step && note("busy step", prose(step)),
    showCorrections(run));
}

/** @param {string} id */
export async function runView(id) {
  /** @type {Run} */
  const run = await get(path`/api/runs/${id}`);
  const isOver = run.status !== "queued" && run.status !== "running" && !run.finding_id;
  /** @type {Task | undefined} */
  const task = run.task_id && !isOver ? await get(path`/api/tasks/${run.task_id}`) : undefined;
  /** @type {FindingDetail | undefined} */
  const finding = run.finding_id ? await get(path`/api/findings/${run.finding_id}`).catch(() => undefined) : undefined; // its walk may be pruned
  const working = task && isUnended(task) ? task : undefined;
  const undo = async () => note("wary", /** @type {Write} */ (await post(path`/api/runs/${id}/undo`)).warning);
  return [
    h("h1", {}, runBadge(run), runTitle(run)),
    runFacts(run, [h("code", {}, id), run.resumed_as && link(path`#/runs/${run.resumed_as}`, "The run after it")]),
    actions(
      run.review && h("a", { class: run.review_status === "pending" ? "button primary" : "button",
        href: path`#/reviews/${run.review}` }, "Open its review"),
      (run.applied || run.state === "undone") && button("Undo", undo, { off: !run.applied }),
      working && cancel(working), resume(run),
      !working && finding?.later_walk_id && run.applied &&
        h("a", { class: "button", "data-key": "walk", href: path`#/walks/${finding.later_walk_id}/since/${finding.walk_id}` }, "Open the next walk")),
    standing(run, working?.status === "running" ? working.progress ?? "Starting" : undefined),
    evidence(run),
    correctionForm(run),
  ];
}
