// What a reader is told for each of the API's codes. A code with no entry is shown with blanks for its underscores.

/** @typedef {Record<string, [text: string, tone?: string, meaning?: string]>} Words */

/** @type {Words} */
export const runStates = {
  queued: ["queued", "busy", "It waits for its turn."],
  running: ["running", "busy"],
  written: ["written", "good"],
  edited: ["edited since", "wary", "The patch was written, but its lines have been changed since."],
  waiting: ["waits for review", "wary", "The patch waits for a decision. It is not in your files."],
  corrected: ["corrected", "wary", "You have corrected this run. Nothing of it is in your files."],
  rejected: ["rejected", "", "The patch was rejected. It is not in your files."],
  undone: ["undone", "", "The patch was taken back. It is not in your files."],
  approved: ["approved", "good", "The patch is approved. A job writes no files, so download it to apply it."],
  offered: ["pull request", "good", "The patch is in a pull request, and not in your files."],
  proven: ["not written", "", "The patch is proven. It was not written to the app's folder."],
  passing: ["already passing", "good", "There was nothing to repair, and nothing was written."],
  stopped: ["stopped", "", "It was stopped before its end. Nothing was written."],
  refused: ["could not run", "bad", "Nothing was written."],
  failed: ["not repaired", "bad", "Nothing was written."],
};

/** @type {Words} */
export const reviewStates = { pending: ["waiting", "wary"], approved: ["approved", "good"], rejected: ["rejected"], undone: ["undone"] };

/** @type {Words} */
export const taskStates = {
  unended: ["under way"], queued: ["queued", "busy"], running: ["running", "busy"], done: ["ended"], failed: ["failed", "bad"],
  cancelled: ["cancelled"],
};

/** @type {Words} */
export const operations = {
  fix: ["Repair"], upgrade: ["Upgrade"], verify: ["Verdict"], resume: ["Resumed repair"], walk_app: ["Walk"], run_job: ["Job"],
  repair_finding: ["Repair of a finding"], apply_fix: ["Delivery"], run_fix_cycle: ["Repair of a walk's findings"],
};

/** @type {Words} */
export const grades = { certain: ["certain", "good"], likely: ["likely"], guess: ["guess", "wary"] };

/** Why a run that still fails has ended. The other reasons are told by its state. @type {Record<string, string>} */
export const stopReasons = {
  noop: "darn found no patch for what is left.", no_improvement: "No patch made it better.", cycle: "The patches went in a circle.",
  max_attempts: "The attempts ran out.", budget: "The budget ran out.", timeout: "The command took too long.",
  flaky: "A test is flaky.", environment: "Something must be put right before darn can go on.", provider: "The model did not answer.",
  invariant: "darn has a fault of its own.",
};

/** @type {Words} */
export const bugStates = {
  WAIT: ["Waiting"], REPRO: ["Reproducing", "busy"], PATCH: ["Patching", "busy"], VERIFY: ["Verifying", "busy"], DONE: ["Done", "good"],
  ESCALATE: ["Given up", "bad"],
};

/** @type {Words} */
export const attemptResults = { success: ["worked", "good"], failed: ["refused", "bad"], dropped: ["not needed"], no_patch: ["no patch"] };

/** @type {Words} */
export const upgradeResults = {
  upgraded: ["upgraded", "good"], mended: ["upgraded and mended", "good"], held_back: ["held back", "wary"], broken: ["broken", "bad"],
};

/** @type {Words} */
export const severities = { blocker: ["blocker", "bad"], major: ["major", "wary"], minor: ["minor"], none: ["no findings"] };

/** @type {Words} */
export const categories = {
  dead_button: ["Dead button"], console_error: ["Script error"], http_error: ["Error from the server"],
  request_failed: ["Request with no answer"], broken_asset: ["File that cannot be used"],
};

/** @type {Words} */
export const resolutions = { not_a_bug: ["not a bug"], wont_fix: ["won't fix"], duplicate: ["duplicate"], fixed: ["fixed", "good"] };

/** @param {Words} words @param {string} code */
export const say = (words, code) => words[code]?.[0] ?? code.replaceAll("_", " ");

/** Rewords what a stored message has in the manner of a log. @param {string} message */
export const prose = (message) =>
  message.replace('The button "" ', "A button with no label ").replace(/^PASS: /, "Proven: ").replace(/^FAIL: /, "Refused: ")
    .replace(/\b1 (state|finding|step|edit)s\b/g, "1 $1").replace(/\b[a-z]+_[a-z]+(?=: )/, (code) => categories[code]?.[0] ?? code);

/** darn's advice is worded for a terminal. Each row has what a reader of the page is told instead. @type {[RegExp, string][]} */
const forThePage = [
  [/ The whole output is in .*work-log\.md\./, ""],
  [/Name one, as in: darn fix .*?\. Or put/, "Type one where you start the repair, or put"],
  [/Make it pass first, as with darn fix\./, "Repair the app first."],
  [/Run darn fix again\./, "Start the repair again."],
  [/ darn log \S+ shows the patch, to take back by hand\./, " Take the patch back by hand."],
  [/darn upgrade NAME lists the uses that one of them breaks/, "Upgrade one of them alone to see the uses that it breaks"],
  [/goes green: darn upgrade /, "goes green: "],
  [/A model may get further: --repair-mode/, "A model may get further: start darn serve with --repair-mode"],
  [/start darn with --allow/, "start darn serve with --allow"],
  [/Raise --budget/, "Start darn serve with a larger --budget"],
  [/add --timeout (\S+) --budget (\S+)\./, 'put timeout = "$1" and budget = "$2" in darn.toml.'],
  [/([Rr]aise|More) --(timeout|max-bugs|attempts)/, "$1 $2 in darn.toml"],
];

/** @param {string} text */
export const advice = (text) => forThePage.reduce((said, [pattern, instead]) => said.replace(pattern, instead), text);

/** @param {number} n @param {string} noun */
export const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

/** @param {number} ms */
export const lasted = (ms) => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);
