// The apps: how things stand with each, and what can be started for it.

import { allApps, get, path } from "./api.js";
import { actions, button, form, input } from "./controls.js";
import { h } from "./dom.js";
import { filters, query, showMore } from "./lists.js";
import { visit } from "./live.js";
import { facts, folded, link, note, when } from "./parts.js";
import { runBadge } from "./runs.js";
import { walkBadge } from "./walks.js";
import { count } from "./words.js";
import { currentWork, isWalking, showWork, startRun, startWalk } from "./work.js";

const appsPerPage = 10;

export async function appsView() {
  const [all, tasks] = await Promise.all([allApps(), currentWork()]);
  const search = query().search?.toLowerCase() ?? "", found = all.filter((app) => app.app_name.toLowerCase().includes(search));
  /** @type {App[]} */
  const apps = await Promise.all(found.slice(0, visit.pages * appsPerPage).map((app) => get(path`/api/apps/${app.app_name}`)));
  return [
    h("h1", {}, "Apps"),
    (all.length > 3 || search) && filters(),
    apps.map((app) => showApp(app, tasks.filter((task) => task.app_name === app.app_name))),
    apps.length === 0 && h("p", { class: "card empty" },
      search ? "Nothing matches." : ["You have no app yet. On the server, ", h("code", {}, "darn app add NAME --dir FOLDER"), " registers one."]),
    found.length > apps.length && showMore("Show more", "article"),
  ];
}

/** @param {App} app @param {Task[]} tasks */
function showApp(app, tasks) {
  const { app_name: name, last_run: run, last_walk: walk, pending_reviews: reviews = 0 } = app;
  return h("article", { class: "card app", "data-key": name },
    h("div", { class: "spread" }, h("h2", {}, name), facts(h("code", {}, app.dir ?? app.git), app.url && h("code", {}, app.url))),
    app.missing && note("bad", "Its folder is gone. If it has moved, register it again: ", h("code", {}, `darn app add ${name} --dir FOLDER`)),
    h("div", { class: "standing" },
      run ? facts(link(path`#/runs/${run.run}`, "Last run"), runBadge(run), when(run.started)) : facts("No run yet"),
      walk ? facts(link(path`#/walks/${walk.walk_id}`, "Last walk"), walkBadge(walk), when(walk.started)) : app.web && facts("No walk yet"),
      reviews > 0 && facts(link(path`#/reviews?app_name=${name}`, `${count(reviews, "review")} to decide`))),
    app.dir && !app.missing && [
      form("Repair", [commandField(app)], (values) => startRun("/api/runs", { app_name: name, ...values }), "primary"),
      app.web && actions(button("Walk it", () => startWalk(name), { off: isWalking(tasks, name) })),
      folded("Upgrade its packages", upgradeForm(app)),
    ],
    app.git && folded("Repair a commit", jobForm(app.git)),
    showWork(tasks));
}

/** @param {App} app */
const commandField = (app) =>
  input("The command that should pass", "command", { value: app.last_command, placeholder: "The project's usual one" });

/** @param {App} app */
const upgradeForm = (app) =>
  form("Upgrade", [input("Packages, as NAME or NAME@VERSION", "packages", { placeholder: "All of them" }), commandField(app)],
    ({ packages, command }) =>
      startRun("/api/runs/upgrade", { app_name: app.app_name, command, packages: packages?.match(/[^\s,]+/g), all: !packages }));

/** @param {string} git */
const jobForm = (git) =>
  form("Start the job", [
    input("Repository", "git_url", { value: git, required: true }),
    input("The commit's whole hash", "commit", { required: true, pattern: "\\s*([0-9a-f]{40}|[0-9a-f]{64})\\s*", title: "40 or 64 hex digits" }),
    input("The command that sets it up", "setup"), input("The command that should pass", "command", { required: true }),
  ], (values) => startRun("/api/jobs", values));
