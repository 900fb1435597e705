// The list of walks, one walk, and the difference between two.

import { allApps, get, getList, getOnce, path } from "./api.js";
import { form, select } from "./controls.js";
import { h } from "./dom.js";
import { showFinding, showMap } from "./findings.js";
import { showList } from "./lists.js";
import { badge, bullets, facts, folded, link, note, row, section, tag, when } from "./parts.js";
import { count, lasted, prose, severities } from "./words.js";
import { currentWork, showWork, startWalk } from "./work.js";

/** An earlier release has named a walk by address without its port. @param {{app_name: string, url: string}} w */
function nameOf(w) {
  const url = URL.parse(w.url);
  return url?.hostname === w.app_name ? url.host : w.app_name;
}

/** @param {WalkEntry} w */
const severitiesOf = (w) => Object.keys(severities).filter((severity) => w.findings[severity]);

/** @param {WalkEntry} w */
export const walkBadge = (w) => (severitiesOf(w).length > 0 ? badge(severities, severitiesOf(w)[0]) : w.verdict === "sound" ? tag("sound", "good") : tag(w.verdict ?? "no findings"));

/** @param {WalkEntry} w */
const walkRow = (w) =>
  row(path`#/walks/${w.walk_id}`, walkBadge(w), nameOf(w), "",
    when(w.started), count(w.states, "state"), severitiesOf(w).map((severity) => `${w.findings[severity]} ${severity}`));

export async function walksView() {
  const [apps, tasks, list] = await Promise.all([allApps(), currentWork(), showList({
    name: "walks", stateName: "severity", states: severities, row: walkRow,
    empty: ["No walk yet. ", h("code", {}, "darn app add NAME --start COMMAND"), " registers a web app."],
  })]);
  const choices = apps.filter((app) => app.web).map((app) => [app.app_name, app.app_name]);
  return [
    h("div", { class: "spread" }, h("h1", {}, "Walks"),
      choices.length > 0 && form("Walk it", [select("App to walk", "app", choices)], ({ app }) => startWalk(app), "primary")),
    showWork(tasks.filter((task) => task.operation === "walk_app")),
    list,
  ];
}

/** @param {string} title @param {Omission[]} omissions */
const showOmissions = (title, omissions) =>
  folded(`${title}: ${omissions.length}`, bullets(omissions.map((o) => [o.label, " ", h("code", {}, o.url || o.selector), " ", o.reason])));

/** The walks of the same app, or the same host and port, that came before one. @param {Walk} walk */
async function walksBefore(walk) {
  const name = nameOf(walk), byAddress = URL.parse(walk.url)?.host === name;
  const walks = /** @type {WalkEntry[]} */ ((await getList("walks", { [byAddress ? "search" : "app_name"]: name, limit: "100" })).items);
  return walks.slice(walks.findIndex((w) => w.walk_id === walk.walk_id) + 1).filter((w) => nameOf(w) === name && w.started <= walk.started);
}

/** They are read once for each walk, since none can be added. @type {WeakMap<Walk, WalkEntry[]>} */
const earlier = new WeakMap();

/** @param {string} id */
export async function walkView(id) {
  /** @type {[Walk, {findings: FindingDetail[]}]} */
  const [walk, { findings }] = await Promise.all([getOnce(path`/api/walks/${id}`), get(path`/api/walks/${id}/findings`)]);
  const before = earlier.get(walk) ?? await walksBefore(walk);
  earlier.set(walk, before);
  const choices = before.map((w) => [w.walk_id, when(w.started).textContent ?? ""]);
  return [
    h("h1", {}, `Walk of ${nameOf(walk)}`),
    walk.gaps && h("div", { class: "note" }, h("strong", {}, "This walk has not seen the whole app."), bullets(walk.gaps.map((gap) => gap.message))),
    facts(h("code", {}, id), when(walk.started), `${count(walk.states, "state")} in ${lasted(walk.duration)}`, link(path`/page/report.html#${id}`, "Its report")),
    choices.length > 0 && form("Compare", [select("An earlier walk", "baseline", choices)], async ({ baseline }) => {
      location.hash = path`#/walks/${id}/since/${baseline}`;
    }),
    section("Findings", findings.map((d) => showFinding(d.finding, d)),
      findings.length === 0 && (walk.verdict === "sound" ? note("good", "Nothing was found to be broken.") : note("", "Nothing was found to be broken in what it saw."))),
    section("Seen once, and not again when replayed", bullets(walk.unconfirmed?.map(prose))),
    section("States", showMap(walk.map, findings)),
    showOmissions("Skipped, to do no harm", walk.skipped),
    showOmissions("Left unvisited", walk.unvisited),
  ];
}

/** @type {[keyof WalkDiff, title: string, tone: string][]} */
const kinds = [
  ["new", "New", "bad"], ["regressed", "Regressed: resolved once, and back", "bad"], ["persisted", "Persisted", "wary"],
  ["unreached", "Unreached: the later walk could not tell", ""], ["resolved", "Resolved", "good"],
];

/** @param {string} id @param {string} baseline */
export async function walkDiffView(id, baseline) {
  /** @type {WalkDiff} */
  const diff = await getOnce(path`/api/walks/${id}/diff?baseline_walk_id=${baseline}`);
  return [
    h("h1", {}, "Between two walks"),
    facts(link(path`#/walks/${baseline}`, "The earlier walk"), link(path`#/walks/${id}`, "The later walk"),
      kinds.map(([kind, , tone]) => tag(`${diff[kind].length} ${kind}`, diff[kind].length > 0 ? tone : ""))),
    kinds.map(([kind, title]) => section(title, diff[kind].map((f) => showFinding(f)))),
  ];
}
