// What a walk has seen: findings with their trails and their repairs, and the map of states.

import { get, getOnce, path, post } from "./api.js";
import { actions, button, form, input, optionsOf, select } from "./controls.js";
import { showDiff } from "./diff.js";
import { h } from "./dom.js";
import { badge, block, bullets, facts, folded, link, note, place, section, tag, when } from "./parts.js";
import { picture } from "./picture.js";
import { runBadge, standing } from "./runs.js";
import { categories, count, prose, resolutions, say, severities } from "./words.js";
import { currentWork, isWalking, showWork, startRun, startWalk } from "./work.js";

/** @type {Record<string, string>} */
const verbs = { goto: "open", link: "follow", click: "click", double: "double-click", type: "type into", choose: "choose in" };

/** A trail is not redacted, since it is replayed, so the values of its queries are not shown.
 * @param {string} address */
const showAddress = (address) => h("code", {}, address.replace(/=[^&#]+/g, "=…"));

/** @param {{label?: string, selector?: string}} element */
const named = ({ label, selector }) => (label ? h("q", {}, label) : h("code", {}, selector));

/** @param {Step} step */
function showAction(step) {
  if (step.action === "login") return ["log in"];
  return [verbs[step.action], " ", step.action === "goto" ? showAddress(step.url ?? "") : named(step)];
}

/** @param {Field} field */
function showField(field) {
  if (field.action === "check") return ["tick ", named(field)];
  if (field.value === "") return ["leave ", named(field), " empty"];
  return [field.action, " ", h("q", {}, field.value), field.action === "type" ? " into " : " in ", named(field)];
}

/** All that a person needs to repeat a step.
 * @param {Step} step */
function showStep(step) {
  const parts = [
    step.page && ["on ", showAddress(step.page)],
    step.hover && ["point at ", h("code", {}, step.hover)],
    ...(step.fields ?? []).map(showField),
    step.press ? [`press ${step.press} in `, named(step)] : (step.action !== "choose" || !step.fields) && showAction(step),
  ];
  return [parts.filter(Boolean).map((part, i) => [i > 0 && ", ", part]), step.action === "link" && step.url && [" to ", showAddress(step.url)]];
}

/** @param {Finding} f */
const addressOf = (f) => path`#/findings/${f.finding_id}`;

/** @param {FindingDetail} d */
const isOpen = (d) => !d.closure || d.returned;

/** @param {FindingDetail} d */
const closureBadge = (d) =>
  d.returned ? tag("back after it was fixed", "bad")
    : d.closure && tag(`closed: ${say(resolutions, d.closure.resolution)}`, resolutions[d.closure.resolution]?.[1]);

/** @param {FindingDetail} d */
const repair = (d, off = false) =>
  d.repairable && isOpen(d) && button("Repair", () => startRun(path`/api/findings/${d.finding.finding_id}/repair`), { primary: !d.run, off });

/** @param {Finding} f @param {Child} title @param {Child} status @param {Child} controls */
const card = (f, title, status, controls) =>
  h("article", { class: "card finding", "data-key": f.finding_id },
    h("div", {},
      facts(badge(severities, f.severity), status, say(categories, f.category),
        f.occurrences > 1 && `seen ${count(f.occurrences, "time")}`, f.selector && h("code", {}, f.selector)),
      title,
      h("ol", { "aria-label": "Trail" }, [{ action: "goto", url: f.start }, ...(f.trail ?? [])].map((step) => h("li", {}, showStep(step)))),
      f.frames?.[0] && h("p", {}, place(f.frames[0])),
      folded("Stack", f.stack && block(f.stack)),
      controls),
    picture(f.screenshot, "The page when it happened"));

/** @param {Finding} f @param {FindingDetail} [d] */
export const showFinding = (f, d) =>
  card(f, h("h3", {}, link(addressOf(f), prose(f.message))), d && closureBadge(d),
    d && actions(repair(d), d.run && h("a", { class: "button", href: path`#/runs/${d.run}` }, "Open its run")));

/** @type {Record<string, [tone: string, text: string]>} */
const outcomes = {
  resolved: ["good", "It is gone in the newest walk."], persisted: ["wary", "The newest walk still finds it."],
  unreached: ["", "The newest walk could not tell whether it is gone."],
};

/** @param {string} id */
export async function findingView(id) {
  /** @type {[FindingDetail, Task[]]} */
  const [d, work] = await Promise.all([get(path`/api/findings/${id}`), currentWork()]);
  /** @type {[Walk, Run | undefined]} */
  const [walk, run] = await Promise.all([
    getOnce(path`/api/walks/${d.walk_id}`), d.run ? get(path`/api/runs/${d.run}`).catch(() => undefined) : undefined, // it may be pruned
  ]);
  const tasks = work.filter((task) => task.app_name === d.app_name && (task.operation === "walk_app" || task.run === d.run));
  const close = async (/** @type {Record<string, string>} */ values) => void (await post(path`/api/tests/walk-fix/findings/${id}/close`, values));
  return [
    h("h1", {}, closureBadge(d) ?? (d.outcome === "resolved" ? tag("gone", "good") : tag("open", "wary")), prose(d.finding.message)),
    facts(d.app_name, when(d.found_at), link(path`#/walks/${d.walk_id}`, "Its walk")),
    actions(repair(d, run?.state === "queued" || run?.state === "running"),
      d.repairable && button("Walk again", () => startWalk(d.app_name), { off: isWalking(tasks, d.app_name) })),
    showWork(tasks),
    d.closure && note("closure", `Closed as ${say(resolutions, d.closure.resolution)} on `, when(d.closure.closed_at), ". ",
      d.returned ? "That no longer holds." : d.closure.notes),
    card(d.finding, null, null, null),
    section("Its repair", run && [
      facts(runBadge(run), when(run.started), link(path`#/runs/${run.run}`, "Open its run"),
        run.review && link(path`#/reviews/${run.review}`, "Open its review")),
      standing(run), showDiff(run.redactedDiff ?? run.diff),
    ], d.apply_result?.success ? !d.returned && note("", "Delivered. ", d.apply_result.detail)
      : d.apply_result && note("bad", "It could not be delivered. ", d.apply_result.detail)),
    section("The next walk", d.later_walk_id && d.outcome && !(d.returned && d.outcome === "resolved") &&
      note(outcomes[d.outcome][0], outcomes[d.outcome][1], " ", link(path`#/walks/${d.later_walk_id}/since/${d.walk_id}`, "Compare the two walks"))),
    section("Where it is", showMap(walk.map, [d])),
    isOpen(d) && section("Close it",
      form("Close", [select("As", "resolution", optionsOf(resolutions)), input("Notes", "notes", { maxlength: "2000" })], close)),
  ];
}

/** The findings of a state. @param {State} state @param {FindingDetail[]} findings */
const marks = (state, findings) =>
  findings.filter((d) => d.finding.state_id === state.state_id).map((d) =>
    h("a", { class: `badge ${isOpen(d) ? severities[d.finding.severity]?.[1] ?? "" : ""}`, href: addressOf(d.finding), title: prose(d.finding.message) },
      say(categories, d.finding.category), !isOpen(d) && ", closed"));

/** @param {State[]} states @param {FindingDetail[]} findings */
export function showMap(states, findings) {
  const children = Map.groupBy(states, (state) => state.parent_state_id);
  /** @param {string | null} parent @param {number} depth @returns {Child} */
  const below = (parent, depth) =>
    bullets(children.get(parent)?.map((state) => [
      h("div", { class: "state" }, picture(state.screenshot, `The page ${state.pattern}`),
        h("div", {}, h("code", {}, state.pattern), " ", state.title, facts(h("span", {}, showAction(state.via)), depth > 3 && `${depth} steps deep`, marks(state, findings)))),
      below(state.state_id, depth + 1),
    ]), "map");
  return below(null, 0);
}
