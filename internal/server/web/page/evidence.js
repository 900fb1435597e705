// What a run has done and learned. A run's view and its review's both show it.

import { showDiff } from "./diff.js";
import { h } from "./dom.js";
import { badge, block, bullets, facts, folded, note, place, section, sentence } from "./parts.js";
import { advice, attemptResults, bugStates, categories, count, grades, lasted, prose, say, upgradeResults } from "./words.js";

const stages = ["WAIT", "REPRO", "PATCH", "VERIFY"];

/** @param {Run} run */
export const evidence = (run) => [
  section("Cause", run.cause && h("p", {}, prose(run.cause))),
  section("What to do", cure(run), bullets(run.steps?.map(advice).map(sentence)), run.install && h("p", {}, "To install the packages: ", h("code", {}, run.install)),
    run.pullRequest?.startsWith("http") && h("p", {}, h("a", { href: run.pullRequest, rel: "noreferrer" }, "Open the pull request"))),
  section("Needs a person", bullets(run.needsPerson?.map((n) => [place(n), " ", prose(n.message ?? "")]))),
  note("wary", run.warning),
  bullets(run.remarks?.map(sentence), "remarks"),
  section("Packages", bullets(run.upgrades?.map((u) => [badge(upgradeResults, u.status), " ", h("code", {}, u.name), ` from ${u.from} to ${u.to}. `, u.why]))),
  section("Patch", showDiff(run.redactedDiff ?? run.diff), run.diff && download(run)),
  section("Why this patch", run.fixes.filter((attempt) => attempt.result === "success").map(showReasons)),
  section("Proof", bullets(run.proof?.filter((line) => !run.proof_gaps?.includes(line)).map(sentence), "proof"),
    bullets(run.proof_gaps?.map(sentence), "gaps")),
  section("A draft, which is not proven", showDiff(run.draft)),
  section("Holding the package back would pass", showDiff(run.holdBack)),
  section("Bugs", run.bugs.map((bug) => showBug(bug, run.fixes.filter((attempt) => attempt.bug === bug.id)))),
  section("Ruled out", bullets(run.ruledOut?.map(sentence))),
  folded("The command's last output", run.finalOutput && block(run.finalOutput)),
];

/** A run's own advice is of the time when it ended, so it is shown only while that still holds. @param {Run} run */
function cure(run) {
  if (!run.next || !(run.state === "waiting" || !run.success && ["failed", "refused", "written"].includes(run.state))) return null;
  if (run.success && run.next.includes("--min-confidence")) {
    return h("p", { class: "cure" }, "darn is not sure enough to write this unasked. Approve it if it is what you meant. If not, reject it or correct it.");
  }
  return h("p", { class: "cure" }, sentence(advice(run.next)));
}

/** @param {Run} run */
const download = (run) =>
  h("a", { href: `data:text/x-diff;charset=utf-8,${encodeURIComponent(run.diff.toWellFormed())}`, download: `${run.run}.patch` }, "Download the patch");

/** What speaks for and against one fix of the patch. @param {Attempt} a */
const showReasons = (a) =>
  h("div", { class: "card reasons" },
    facts(place(a.errorAnalysis), a.confidence && badge(grades, a.confidence)),
    h("p", {}, sentence(a.why)),
    h("dl", {},
      h("dt", {}, "Witness"), h("dd", {}, sentence(a.evidence?.witness?.text || "None. Only the passing command speaks for it.")),
      h("dt", {}, "Against"), h("dd", {}, bullets(a.evidence?.against?.map((objection) => sentence(objection.text))) || "Nothing was found."),
      a.rival && [h("dt", {}, "Rival"), h("dd", {},
        "This patch passes the tests too.", showDiff(a.rival.diff),
        a.rival.input && h("p", {}, h("code", {}, a.rival.input), " gives ", h("code", {}, a.rival.other), " with it, and ",
          h("code", {}, a.rival.chosen), " with darn's."),
        a.rival.test && [h("p", {}, "If darn's is right, this test tells them apart:"), block(a.rival.test)])]));

/** @param {Bug} bug @param {Attempt[]} attempts */
function showBug(bug, attempts) {
  const error = attempts[0]?.errorAnalysis, where = error ?? bug.suspects?.[0];
  const states = [...stages, stages.includes(bug.state) ? "DONE" : bug.state];
  return h("article", { class: "card", "data-key": bug.id },
    h("div", { class: "spread" },
      facts(where && place(where), error && say(categories, error.type),
        bug.diagnostics > 1 && count(bug.diagnostics, "error"), bug.parent && "uncovered by an earlier patch"),
      h("ol", { class: "states", "aria-label": "State" }, states.map((state) =>
        h("li", state === bug.state ? { class: bugStates[state]?.[1], "aria-current": "step" } : {}, say(bugStates, state))))),
    h("h3", {}, prose(bug.message)),
    where?.source && block(where.source),
    attempts.length > 0 && h("ol", { class: "attempts" }, attempts.map(showAttempt)),
    bug.state === "ESCALATE" && folded("Suspects", bullets(bug.suspects?.map((s) => [place(s), " ", h("code", {}, s.source)]))));
}

/** @param {Attempt} a */
const showAttempt = (a) =>
  h("li", {},
    facts(badge(attemptResults, a.result), `attempt ${a.attempt}`, a.strategy && h("code", {}, a.strategy, a.rule && `/${a.rule}`), lasted(a.duration)),
    a.why && h("p", {}, sentence(a.why)),
    folded(`${count(a.tried?.length ?? 0, "candidate")} ruled out`, bullets(a.tried?.map(sentence)), "tried"));
