// Telling a run what was wrong, and going on from it.

import { path, post } from "./api.js";
import { button, form, input, select } from "./controls.js";
import { h, holdFocus } from "./dom.js";
import { main, refresh } from "./live.js";
import { bullets, note, section } from "./parts.js";
import { startRun } from "./work.js";

/** @param {Run} run */
export const resume = (run) =>
  run.resumable && button(run.state === "failed" ? "Try again" : "Resume",
    () => (run.finding_id ? startRun(path`/api/findings/${run.finding_id}/repair`, { run_id: run.run }) : startRun(path`/api/runs/${run.run}/resume`)),
    { primary: run.state !== "failed" && !run.resumed_as });

/** @param {Run} run */
export const showCorrections = (run) =>
  run.corrections?.map((c) =>
    note("correction", h("p", {}, c.run === run.run ? "Your correction: " : "It keeps to your correction: ", h("q", {}, c.correction)),
      c.run === run.run && bullets(c.actions_taken)));

/** @param {Run} run */
export const correctionForm = (run) =>
  run.correctable && run.state !== "passing" && section("Correct", form("Correct", [
    input("Say what was wrong. It halts the run, and takes back its mistaken edits.", "correction",
      { required: true, maxlength: "1000", placeholder: "Wrong file! The rate is in rates.py" }),
    run.bugs.length > 1 && select("About", "current_task", [["", "any bug"], ...run.bugs.map((bug) => [bug.id, `${bug.id}: ${bug.message.slice(0, 60)}`])]),
  ], async (values, element) => {
    /** @type {Correction} */
    const c = await post(path`/api/runs/${run.run}/correct`, { correction: "", ...values });
    if (!c.correction_applied) return note("wary", h("p", {}, "Nothing was changed."), bullets(c.questions));
    element.reset();
    await refresh();
    const next = main.querySelector("[data-key=Resume]");
    holdFocus(next, false);
    return note("wary", c.warning, !next && ["To go on: ", h("code", {}, c.next)]);
  }));
