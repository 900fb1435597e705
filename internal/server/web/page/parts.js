// The small parts that all views are made of.

import { path } from "./api.js";
import { h, nodes } from "./dom.js";
import { say } from "./words.js";

/** A view that shows one whose tone is "busy" is drawn more often. @param {string} text */
export const tag = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);

/** @param {import("./words.js").Words} words @param {string} code */
export const badge = (words, code) => tag(say(words, code), words[code]?.[1]);

/** @param {string} tone @param {Child[]} children */
export const note = (tone, ...children) => nodes(children).length > 0 && h("div", { class: `note ${tone}` }, children);

/** One of darn's sentences, which have code between backticks. @param {string | undefined} text */
export const sentence = (text = "") => text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? h("code", {}, part) : part));

/** @param {string} href @param {Child[]} children */
export const link = (href, ...children) => h("a", { href, "data-key": href }, children);

const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** @param {string} time */
export const when = (time) => h("time", { datetime: time }, dates.format(new Date(time)));

/** The name of a record's app, or else of its folder. @param {Placed} record */
export const appOf = (record) => record.app_name || record.project?.split("/").at(-1);

/** @param {Placed} record */
export const appLink = (record) => (record.app_name ? link(path`#/runs?app_name=${record.app_name}`, record.app_name) : appOf(record));

/** A line of small facts. @param {Child[]} children */
export const facts = (...children) =>
  h("div", { class: "facts" }, nodes(children).map((fact) => (fact instanceof Text ? h("span", {}, fact) : fact)));

/** @param {Place} p */
export const place = (p) => p.file && h("code", { class: "place" }, p.file, p.line > 0 && `:${p.line}`);

/** Text that scrolls, by keyboard too. @param {Child} text */
export const block = (text) => h("pre", { tabindex: "0" }, text);

/** A section, unless it would be empty. @param {string} title @param {Child[]} children */
export const section = (title, ...children) =>
  nodes(children).length > 0 && h("section", { "data-key": title }, h("h2", {}, title), children);

/** A part that is closed at first. @param {string} title @param {Child} content */
export const folded = (title, content, key = title) =>
  nodes([content]).length > 0 && h("details", { "data-key": key }, h("summary", {}, title), content);

/** @param {Child[] | null | undefined} items */
export const bullets = (items, kind = "") =>
  items && items.length > 0 && h("ul", { class: kind }, items.map((item) => h("li", {}, item)));

/** A line of a list, which leads to a view.
 * @param {string} href @param {Child} status @param {Child} title @param {string | undefined} summary @param {Child[]} rest */
export const row = (href, status, title, summary, ...rest) =>
  h("a", { class: "row", href, "data-key": href }, h("span", { class: "status" }, status), h("span", { class: "title" }, title),
    facts(...rest), summary && h("span", { class: "summary" }, summary));
