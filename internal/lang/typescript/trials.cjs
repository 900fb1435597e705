// Tries each candidate by calling a test's function again. A script without
// tests is run again instead. The hooks hang on process, which every runner's sandbox shows.
"use strict";
const { spawnSync } = require("node:child_process");
const { appendFileSync, openSync, writeSync } = require("node:fs");
const { inspect } = require("node:util");
const vm = require("node:vm");

/** @param {string} name */
const setting = (name) => process.env["DARN_" + name] ?? "";
const { setTimeout, clearTimeout } = globalThis; // a test may fake them
const env = Object.assign(Object.create(null), process.env); // or add to the prototype of objects
const now = performance.now.bind(performance);
const results = openSync(`${setting("RIG")}/results.${process.pid}`, "a");
const [FIRST, LEAST, TIMES, WORTH] = ["FIRST", "LEAST", "TIMES", "WORTH"].map((name) => Number(setting(name)));
const REACHED = setting("REACHED");
// The milliseconds that each candidate still in the race has taken.
const spent = new Map(setting("PICKS").split(" ").map((n) => [Number(n), 0]));
let current = Number(setting("PICK"));
/** @type {Map<number, number>} the switches that the test has met */
let met = new Map();
/** @type {Set<number>} the candidates that have left a test failing */
const missed = new Set();
/** @type {Set<number>} the switches met outside any test */
const strays = new Set();
/** @type {(() => unknown)[]} */
let hooks = [];
let active = 0;
let tangled = false;
let deadline = Infinity;
let ticks = 0;
let tests = 0;
/** @type {string[]} */
let notes = [];

const context = vm.createContext({});
const call = new vm.Script("run()");

/**
 * @param {number} candidate
 * @param {number} limit in milliseconds
 * @param {() => unknown} run
 * @returns {Promise<string>}
 */
async function attempt(candidate, limit, run) {
  [current, deadline, context.run, notes] = [candidate, now() + limit, run, []];
  let timer;
  try {
    const result = call.runInContext(context, { timeout: Math.ceil(limit) });
    if (result?.then) {
      await Promise.race([result, new Promise((_, reject) => (timer = setTimeout(reject, limit + 5)))]);
    }
    return "pass";
  } catch (error) {
    notes.unshift(/** @type {Error | undefined} */ (error)?.stack?.match(/[\w.-]*(test|spec)[\w.-]*\.\w+:\d+/)?.[0] ?? "");
    return now() >= deadline - 1 ? "slow" : "fail";
  } finally {
    clearTimeout(timer);
    [current, deadline] = [0, Infinity];
  }
}

/** @param {string} text */
const write = (text) => writeSync(results, text);

/** @param {() => unknown} body */
async function tryAll(body) {
  const setUp = hooks;
  hooks = [];
  // Tests that run side by side would see each other's candidates.
  if (active++ > 0) tangled = true;
  try {
    if (tangled) await body();
    else await tryEach(body, setUp);
  } finally {
    active--;
  }
}

/**
 * @param {() => unknown} body
 * @param {(() => unknown)[]} setUp the hooks that have run before it
 */
async function tryEach(body, setUp) {
  const test = `${process.pid}.${++tests}.${now()}`;
  /** @type {(candidate: number, outcome: string) => unknown} */
  const record = (candidate, outcome) => tangled || write(`\n@@ ${candidate} ${outcome} ${test}\n${notes.join("\n")}`);
  const switches = (met = new Map());
  const original = await attempt(0, FIRST, body);
  met = new Map();
  if (switches.size === 0) return;
  for (const [first, end] of switches) notes.push(`darn@ ${first} ${end}`);
  record(0, original);
  const ranges = [...switches];
  const queue = [...spent.keys()].filter((n) => ranges.some(([first, end]) => first <= n && n < end));
  if (queue.length === 0) return;
  // The first run has paid for loading and compiling. It may also have used up what the hooks had made.
  const afresh = async () => {
    for (const hook of setUp) await hook();
    return body();
  };
  // A test that fails cannot show whether it needs them, so it gets them unless they change its failure.
  const [first, second] = original === "pass" || setUp.length === 0 ? [body, afresh] : [afresh, body];
  const place = original === "pass" ? "" : notes[0];
  /** @type {(run: () => unknown) => Promise<boolean>} */
  const repeats = async (run) => (await attempt(0, FIRST, run)) === original && (!place || notes[0] === place);
  let run = first;
  let began = now();
  if (original !== "slow" && !(await repeats(run))) {
    [run, began] = [second, now()];
    if (!(await repeats(run)) && original === "pass") return;
  }
  const limit = LEAST + (original === "slow" ? 0 : now() - began) * TIMES;
  for (const candidate of queue) {
    const before = { time: now(), use: process.cpuUsage(), spent: spent.get(candidate) ?? 0 };
    if (original === "pass" && before.spent >= WORTH) continue;
    let outcome = await attempt(candidate, limit, run);
    // On a busy machine it may not have had its turn.
    const { user, system } = process.cpuUsage(before.use);
    if (outcome === "slow" && (user + system) / 1000 < limit / 3) outcome = await attempt(candidate, limit * 5, run);
    spent.set(candidate, before.spent + now() - before.time);
    if (original === "pass" && outcome !== "pass") {
      // It may have failed for what an earlier one left behind.
      const own = notes;
      if ((await attempt(0, FIRST, run)) !== "pass") return;
      notes = own;
      spent.delete(candidate);
    } else if (outcome !== "pass") {
      if (missed.has(candidate)) spent.delete(candidate);
      missed.add(candidate);
    }
    record(candidate, outcome);
  }
}

Object.assign(process, {
  /** @type {(first: number, end: number) => number} */
  darnPick(first, end) {
    if (active > 0 && !tangled) {
      met.set(first, end);
    } else if (!strays.has(first)) {
      strays.add(first);
      if (REACHED && !current) appendFileSync(REACHED, `darn@ ${first} ${end}\n`);
      if (!REACHED) write(`\ndarn! ${first} ${end}\n`);
      if (!REACHED && !setting("TESTS") && strays.size === 1) {
        const { status } = spawnSync("bash", [setting("RIG") + "/drive.sh", String(process.pid)], { stdio: "ignore", env });
        if (status !== 0) process.exit(1);
      }
    }
    return current;
  },
  /** @param {unknown} hook */
  darnHook(hook) {
    if (typeof hook !== "function") return hook;
    /** @type {(this: unknown, ...args: unknown[]) => unknown} */
    return function (...args) {
      hooks.push(() => hook.apply(this, args));
      return hook.apply(this, args);
    };
  },
  // A loop that awaits escapes the timeout of vm.
  darnTick() {
    if (++ticks % 64 === 0 && now() > deadline) throw new Error("out of time");
  },
  /** @param {unknown} test */
  darnTest(test) {
    if (typeof test !== "function") return test;
    /** @type {(this: unknown, ...args: unknown[]) => Promise<void>} */
    const all = function (...args) {
      return tryAll(() => test.apply(this, args));
    };
    // Vitest reads from a test's source which fixtures it takes.
    return Object.assign(all, { toString: () => test.toString() });
  },
  /** @type {(number: number, value: () => unknown) => void} */
  darnProbe(number, value) {
    try {
      const note = `darn? ${number} ${inspect(value(), { breakLength: Infinity, compact: true, depth: 6 }).slice(0, 300)}`;
      if (setting("PICK")) console.log(note);
      notes.push(note);
    } catch {
      // An input on which it throws has no value.
    }
  },
});
