// Buttons and forms that ask something of the server.

import { Outage } from "./api.js";
import { fill, h } from "./dom.js";
import { refresh, trouble } from "./live.js";
import { note } from "./parts.js";
import { advice, say } from "./words.js";

/** The groups of controls whose request is under way. @type {WeakSet<Element>} */
const busy = new WeakSet();

const outcome = () => h("div", { class: "outcome", role: "status", "data-own": true });

/** Does something for a control, while its group does nothing else, and draws the view again. What it returns is shown below the group.
 * @param {Event} event @param {() => Promise<Child | void>} act */
async function press(event, act) {
  event.preventDefault();
  const control = /** @type {HTMLElement} */ (event.currentTarget), group = /** @type {Element} */ (control.closest(".controls"));
  const said = /** @type {Element} */ (group.lastElementChild);
  if (busy.has(group) || control.ariaDisabled) return;
  busy.add(group);
  fill(said, h("p", {}, "Working…"));
  const result = await act().catch((/** @type {Error} */ error) => {
    if (error instanceof Outage) trouble(error.message);
    return note(error instanceof Outage ? "bad outage" : "bad", advice(error.message));
  });
  await refresh();
  fill(said, result ?? "");
  busy.delete(group);
}

/** A group of buttons and links. @param {Child[]} children */
export const actions = (...children) => h("div", { class: "controls" }, h("div", { class: "actions" }, children), outcome());

/** A button of such a group. One that is off keeps its place and its focus.
 * @param {string} label @param {() => Promise<Child | void>} act @param {{primary?: boolean, off?: boolean}} look */
export const button = (label, act, { primary, off } = {}) =>
  h("button", {
    type: "button", class: primary && !off && "primary", "data-key": label, "aria-disabled": off && "true",
    // The second click of a double click is not meant for whatever is under the pointer by then.
    onclick: (event) => /** @type {MouseEvent} */ (event).detail < 2 && press(event, act),
  }, label);

/** @param {string} label @param {HTMLElement} control */
export const field = (label, control) => h("label", {}, h("span", {}, label), control);

/** @param {string} label @param {string} name @param {Attributes} more */
export const input = (label, name, more = {}) => field(label, h("input", { name, autocomplete: "off", spellcheck: "false", ...more }));

/** @param {string} label @param {string} name @param {string[][]} options each a value and its text @param {string | null} [chosen] */
export const select = (label, name, options, chosen) =>
  field(label, h("select", { name }, options.map(([value, text]) => h("option", { value, selected: value === chosen, "data-key": value }, text))));

/** @param {import("./words.js").Words} words */
export const optionsOf = (words) => Object.keys(words).map((code) => [code, say(words, code)]);

/** What is filled in, by the fields' names. @param {HTMLFormElement} element @returns {Record<string, string>} */
export const valuesOf = (element) =>
  Object.fromEntries([...new FormData(element)].map(([name, value]) => [name, String(value).trim()]).filter(([, value]) => value));

/** @param {string} verb @param {Child[]} fields
 * @param {(values: Record<string, string>, element: HTMLFormElement) => Promise<Child | void>} act */
export const form = (verb, fields, act, kind = "") =>
  h("form", {
    class: "controls", "data-key": verb,
    onsubmit(event) {
      const element = /** @type {HTMLFormElement} */ (event.currentTarget);
      press(event, () => act(valuesOf(element), element));
    },
  }, h("div", { class: "fields" }, fields, h("button", { class: kind }, verb)), outcome());
