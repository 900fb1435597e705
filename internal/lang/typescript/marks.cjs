// Writes down the marks that the program meets.
"use strict";
const { openSync, writeSync } = require("node:fs");
const { threadId } = require("node:worker_threads");

const path = `${process.env.DARN_RIG}/trace.${process.pid}.${threadId}`;
// For a test's mark how often it has been met, and for one of the source in which step.
const met = new Int32Array(1 << 17);
let step = 1;
let trace = 0;

Object.assign(process, {
  /** @param {number} mark */
  darnHit(mark) {
    if (mark % 2 === 0 ? met[mark] === step : met[mark] >= 500) return;
    met[mark] = mark % 2 === 0 ? step : met[mark] + 1;
    step += mark % 2;
    writeSync((trace ||= openSync(path, "a")), mark + "\n");
  },
});
