// Shows a unified diff, with the numbers of its lines and the words that have changed.

import { h } from "./dom.js";
import { block } from "./parts.js";

/** More lines than this are shown as plain text, which a browser lays out much faster. */
const maxLines = 3000;

/** @param {string | undefined} text */
export function showDiff(text) {
  const lines = (text ?? "").split("\n");
  if (!text || lines.length > maxLines) return text && block(text);
  /** @type {HTMLElement[]} */
  const files = [];
  let body = h("figure", {}), name = "";
  for (let i = 0; i < lines.length; i++) {
    const hunk = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/.exec(lines[i]);
    if (hunk) {
      // Only the counts tell a removed line that begins with "--" from the head of the next file.
      const first = i + 1;
      for (let old = Number(hunk[2] ?? 1), fresh = Number(hunk[4] ?? 1); (old > 0 || fresh > 0) && ++i < lines.length; ) {
        if (/^[- ]/.test(lines[i])) old--;
        if (/^[+ ]/.test(lines[i])) fresh--;
      }
      body.append(h("div", { class: "hunk" }, hunk[0]), ...showHunk(lines.slice(first, i + 1), Number(hunk[1]), Number(hunk[3])));
    } else if (/^(---|\+\+\+) /.test(lines[i])) {
      if (!lines[i].endsWith(" /dev/null")) name = lines[i].slice(4).replace(/^("?)[ab]\//, "$1");
      if (lines[i].startsWith("-")) continue;
      body = h("figure", { class: "diff" }, h("figcaption", {}, name));
      files.push(body);
    }
  }
  return files.length > 0 ? files : block(text);
}

/** @param {string[]} lines @param {number} old @param {number} fresh */
function showHunk(lines, old, fresh) {
  const signs = lines.map((line) => line[0] ?? " ").join("");
  /** @type {Map<number, string>} each line of a replacement that keeps its length, and the one that it is compared with */
  const partners = new Map();
  for (const { 0: whole, 1: removed, 2: added, index } of signs.matchAll(/(-+)\\?(\+*)/g)) {
    const gap = whole.length - added.length; // a remark on a missing newline may stand between the two
    for (let i = index; removed.length === added.length && i < index + added.length; i++) {
      partners.set(i, lines[i + gap]).set(i + gap, lines[i]);
    }
  }
  return lines.map((line, i) => {
    const sign = signs[i];
    return h("div", { class: { "-": "line removed", "+": "line added" }[sign] ?? "line" },
      h("span", {}, "- ".includes(sign) && old++), h("span", {}, "+ ".includes(sign) && fresh++),
      h("code", {}, sign, marked(line.slice(1), partners.get(i)?.slice(1))));
  });
}

/** Marks the words of a line between those at its two ends that it shares with another.
 * @param {string} line @param {string | undefined} other @returns {Child} */
function marked(line, other) {
  if (other === undefined) return line;
  const [own, others] = [line, other].map((text) => text.match(/\w+|[^]/gu) ?? []);
  const most = Math.min(own.length, others.length);
  let start = 0, end = 0;
  while (start < most && own[start] === others[start]) start++;
  while (start + end < most && own.at(-1 - end) === others.at(-1 - end)) end++;
  return [own.slice(0, start).join(""), h("mark", {}, own.slice(start, own.length - end)), own.slice(own.length - end).join("")];
}
