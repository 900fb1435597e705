// Prints the lines that ran, from the files that V8 has written to a folder.
"use strict";
const { readdirSync, readFileSync } = require("node:fs");
const { fileURLToPath } = require("node:url");

/** @typedef {{ startOffset: number, endOffset: number, count: number }} Range */
/** @typedef {{ url: string, functions: { ranges: Range[] }[] }} Script */

const folder = process.argv[2];
for (const name of readdirSync(folder)) {
  /** @type {Script[]} */
  const scripts = JSON.parse(readFileSync(`${folder}/${name}`, "utf8")).result;
  // Offsets in anything else are those of code that was compiled.
  for (const script of scripts.filter(({ url }) => /^file:.*\.[cm]?js$/.test(url) && !url.includes("/node_modules/"))) {
    const file = fileURLToPath(script.url);
    const source = readFileSync(file, "utf8");
    const counts = new Float64Array(source.length + 1);
    // The ranges nest, and the first is the whole module, which runs whatever is tested.
    for (const range of script.functions.slice(1).flatMap((f) => f.ranges)) counts.fill(range.count, range.startOffset, range.endOffset);
    let offset = 0;
    source.split("\n").forEach((line, i) => {
      const count = counts[offset + Math.max(line.search(/[^\s}]/), 0)];
      if (count > 0) console.log(`${file}:${i + 1}-${i + 1} ${count}`);
      offset += line.length + 1;
    });
  }
}
