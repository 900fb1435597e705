// What a run has done and learned. A run's view and its review's both show it.

import { showDiff } from "./diff.js";
import { badge, block, bullets, count, facts, folded, h, lasted, place, section } from "./dom.js";

const stages = ["WAIT", "REPRO", "PATCH", "VERIFY"];

/** @param {Run} run */
export const summary = (run) =>
  facts(
    run.confidence && badge(run.confidence), run.applied && badge("written"), h("code", {}, run.run),
    run.stopReason && !run.success && `stopped: ${run.stopReason.replace("_", " ")}`,
    run.cost.commandRuns > 0 && `${count(run.cost.commandRuns, "run")} of the command`,
    run.cost.modelCalls > 0 && count(run.cost.modelCalls, "model call"),
  );

/** @param {Run} run */
export const evidence = (run) => [
  run.cause && h("p", { class: "note wary" }, run.cause),
  bullets(run.remarks),
  section("Patch", showDiff(run.redactedDiff ?? run.diff)),
  section("Proof", bullets(run.proof, "proof")),
  section("Needs a person", bullets(run.needsPerson?.map((note) => [place(note), " ", note.message]))),
  section("A draft, which is not proven", showDiff(run.draft)),
  section("Bugs", run.bugs.map((bug) => showBug(bug, run.fixes.filter((attempt) => attempt.bug === bug.id)))),
  section("Ruled out", bullets(run.ruledOut)),
  section("What is left to do", bullets(run.steps)),
  folded("The command's last output", run.finalOutput && block(run.finalOutput)),
];

/** @param {Bug} bug @param {Attempt[]} attempts */
function showBug(bug, attempts) {
  const error = attempts[0]?.errorAnalysis, where = error ?? bug.suspects?.[0];
  const states = [...stages, stages.includes(bug.state) ? "DONE" : bug.state];
  return h("article", { class: "card" },
    h("div", { class: "spread" },
      facts(where && place(where), error?.type, bug.diagnostics > 1 && count(bug.diagnostics, "error"), bug.parent && "uncovered by an earlier patch"),
      h("ol", { class: "states", "aria-label": "State" }, states.map((state) => h("li", { class: state, "aria-current": state === bug.state && "step" }, state)))),
    h("h3", {}, bug.message),
    where?.source && block(where.source),
    attempts.length > 0 && h("ol", { class: "attempts" }, attempts.map(showAttempt)),
    bug.state === "ESCALATE" && folded("Suspects", bullets(bug.suspects?.map((s) => [place(s), " ", h("code", {}, s.source)])), `suspects ${bug.id}`));
}

/** @param {Attempt} a */
function showAttempt(a) {
  const key = `${a.bug} ${a.attempt}`;
  return h("li", {},
    facts(badge(a.result), `attempt ${a.attempt}`, a.rule ? `${a.strategy}/${a.rule}` : a.strategy, lasted(a.duration)),
    a.why && h("p", {}, a.why),
    a.result === "success" && h("p", {}, "Witness: ", a.evidence?.witness?.text ?? "none."),
    a.evidence?.against?.map((objection) => h("p", { class: "note wary" }, "Against: ", objection.text)),
    a.rival && h("div", { class: "note wary" },
      h("p", {}, "This patch passes the tests too."), showDiff(a.rival.diff),
      a.rival.input && h("p", {}, h("code", {}, a.rival.input), " gives ", h("code", {}, a.rival.other), " with it, and ", h("code", {}, a.rival.chosen), " with darn's."),
      a.rival.test && block(a.rival.test)),
    folded(`${count(a.tried?.length ?? 0, "candidate")} ruled out`, bullets(a.tried), key));
}
