// Long work: starting it, following it and cancelling it.

import { get, getList, path, post } from "./api.js";
import { actions, button } from "./controls.js";
import { h } from "./dom.js";
import { showList } from "./lists.js";
import { badge, facts, link, note, row, when } from "./parts.js";
import { advice, operations, prose, say, taskStates } from "./words.js";

/** @param {Task} task */
export const isUnended = (task) => task.status === "queued" || task.status === "running";

/** @param {Task} task */
const addressOf = (task) => (task.run ? path`#/runs/${task.run}` : path`#/work/${task.task_id}`);

/** @param {Task} task */
const latestStep = (task) =>
  task.status === "failed" && task.error ? `${task.error.message} ${advice(task.error.hint)}`
    : task.status === "queued" ? "It waits for its turn." : isUnended(task) ? prose(task.progress ?? "Starting") : "";

/** Starts work that makes a run, and goes to that. @param {string} address @param {object} body */
export async function startRun(address, body = {}) {
  location.hash = addressOf(await post(address, body));
}

/** @param {string} app */
export async function startWalk(app) {
  await post("/api/walks", { app_name: app });
}

/** @param {Task} task */
export const cancel = (task) =>
  button("Cancel", async () => {
    await post(path`/api/tasks/${task.task_id}/cancel`);
  });

/** The tasks that have not ended, the oldest first, and then each app's newest if that has failed. */
export async function currentWork() {
  const lists = await Promise.all([getList("tasks", { status: "unended", limit: "200" }), getList("tasks")]);
  const [unended, recent] = lists.map((list) => /** @type {Task[]} */ (list.items));
  const failed = [...Map.groupBy(recent, (task) => task.app_name).values()].map(([newest]) => newest).filter((task) => task.status === "failed");
  return [...unended.reverse(), ...failed.filter((task) => !unended.some((other) => other.task_id === task.task_id))];
}

/** @param {Task[]} tasks @param {string | undefined} app */
export const isWalking = (tasks, app) => tasks.some((task) => task.app_name === app && task.operation === "walk_app" && isUnended(task));

/** The first few tasks, each with its latest step. @param {Task[]} tasks */
export const showWork = (tasks, most = 3) =>
  h("div", { class: "work" },
    tasks.slice(0, most).map((task) =>
      h("div", { class: "task", "data-key": task.task_id },
        h("div", {}, facts(badge(taskStates, task.status), link(addressOf(task), say(operations, task.operation)), task.app_name),
          h("p", { class: "step" }, latestStep(task))),
        isUnended(task) && actions(cancel(task)))),
    tasks.length > most && h("p", {}, link("#/work?status=unended", `${tasks.length - most} more`)));

/** @param {Task} task */
const taskRow = (task) =>
  row(addressOf(task), badge(taskStates, task.status), [say(operations, task.operation), " ", h("code", {}, task.command)],
    latestStep(task), task.app_name, when(task.created_at));

export const workView = async () => [
  h("h1", {}, "Work"),
  await showList({ name: "tasks", stateName: "status", states: taskStates, row: taskRow, empty: "Nothing has been started on this server." }),
];

/** @param {string} id */
export async function taskView(id) {
  /** @type {Task} */
  const task = await get(path`/api/tasks/${id}`);
  const { walk_id: walk, after_walk_id: after, verdict, reasons, detail, note: told } = task.result ?? {};
  return [
    h("h1", {}, badge(taskStates, task.status), say(operations, task.operation)),
    facts(task.app_name, when(task.created_at), task.command && h("code", {}, task.command)),
    actions(isUnended(task) && cancel(task),
      walk && h("a", { class: "button primary", href: path`#/walks/${after ?? walk}` }, "Open the walk"),
      task.run && h("a", { class: "button", href: addressOf(task) }, "Open its run")),
    note(task.status === "failed" ? "bad" : "", latestStep(task), detail, told),
    verdict && (verdict === "PASS" ? note("good", "The change passes.") : reasons?.map((reason) => note("bad", reason.message))),
  ];
}
