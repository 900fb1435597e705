// Writes down the marks that the program meets.
"use strict";
const { openSync, writeSync } = require("node:fs");
const { threadId } = require("node:worker_threads");

const path = `${process.env.DARN_RIG}/trace.${process.pid}.${threadId}`;
// For a test's mark how often it has been met, and for one of the source in which step.
const met = new Int32Array(1 << 17);
let step = 1;
let trace = 0;
let hits = 0;
let unwritten = "";

// A worker may be ended without notice, and a loop may never end, so no mark waits for long.
function flush() {
  if (unwritten) writeSync((trace ||= openSync(path, "a")), unwritten);
  unwritten = "";
}
process.on("exit", flush);

Object.assign(process, {
  /** @param {number} mark */
  darnHit(mark) {
    if (++hits % 20000 === 0) flush();
    if (mark % 2 === 0 ? met[mark] === step : met[mark] >= 500) return;
    met[mark] = mark % 2 === 0 ? step : met[mark] + 1;
    step += mark % 2;
    if (!unwritten) Promise.resolve().then(flush);
    unwritten += mark + "\n";
  },
});
