// The parts that all views are made of. A text only ever becomes a text node.

/** @param {Child[]} children @returns {(Node | string)[]} */
const nodes = (children) =>
  children.flatMap((c) => (Array.isArray(c) ? nodes(c) : c instanceof Node ? [c] : c || c === 0 ? [String(c)] : []));

/** Makes an element.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {Record<string, string | boolean>} attributes @param {Child[]} children */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodes(children));
  return element;
}

/** Replaces what an element holds. What has a data-key keeps its focus, and stays open or closed.
 * @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  const keyed = () => /** @type {NodeListOf<HTMLElement>} */ (element.querySelectorAll("[data-key]"));
  const before = new Map([...keyed()].map((e) => [e.dataset.key, e]));
  const focused = document.activeElement;
  element.replaceChildren(...nodes(children));
  for (const fresh of keyed()) {
    const old = before.get(fresh.dataset.key);
    if (old?.matches("summary")) fresh.parentElement?.toggleAttribute("open", old.parentElement?.hasAttribute("open"));
    if (old === focused) fresh.focus({ preventScroll: true });
  }
}

/** @type {Record<string, string>} */
const tones = Object.fromEntries(
  Object.entries({
    good: "repaired noop approved success resolved certain written",
    bad: "failed blocker new regressed",
    wary: "partial pending major guess persisted",
    busy: "running queued",
  }).flatMap(([tone, words]) => words.split(" ").map((word) => [word, tone])),
);

/** @type {Record<string, string>} */
const spoken = { noop: "passes", no_patch: "no patch" };

/** @param {string} word */
export const badge = (word, text = spoken[word] ?? word) => h("span", { class: `badge ${tones[word] ?? ""}` }, text);

/** @param {number} n @param {string} noun */
export const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

/** @param {number} ms */
export const lasted = (ms) => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);

const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** @param {string} time */
export const when = (time) => h("time", { datetime: time }, dates.format(new Date(time)));

/** A line of small facts. @param {Child[]} children */
export const facts = (...children) => h("div", { class: "facts" }, nodes(children).map((fact) => h("span", {}, fact)));

/** @param {Place} p */
export const place = (p) => p.file && h("code", { class: "place" }, p.file, p.line > 0 && `:${p.line}`);

/** Text that scrolls, by keyboard too. @param {Child} text */
export const block = (text) => h("pre", { tabindex: "0" }, text);

/** A section, unless it would be empty. @param {string} title @param {Child[]} children */
export const section = (title, ...children) => nodes(children).length > 0 && h("section", {}, h("h2", {}, title), children);

/** A part that is closed at first. @param {string} title @param {Child} content */
export const folded = (title, content, key = title) =>
  nodes([content]).length > 0 && h("details", {}, h("summary", { "data-key": key }, title), content);

/** @param {Child[] | null | undefined} items */
export const bullets = (items, kind = "") => items && items.length > 0 && h("ul", { class: kind }, items.map((item) => h("li", {}, item)));

/** A line of a list, which leads to a view. @param {string} href @param {Child} status @param {Child} title @param {Child[]} rest */
export const row = (href, status, title, ...rest) =>
  h("a", { class: "row", href, "data-key": href }, h("span", { class: "status" }, status), h("span", { class: "title" }, title), facts(...rest));

/** Does something for a button, which is off meanwhile. If it fails, the outcome says why.
 * @param {HTMLButtonElement} button @param {HTMLElement} outcome @param {() => Promise<Child | void>} act */
export async function press(button, outcome, act) {
  if (button.ariaDisabled) return;
  button.ariaDisabled = "true";
  fill(outcome, h("p", {}, "Working…"));
  try {
    fill(outcome, (await act()) ?? "");
  } catch (error) {
    fill(outcome, h("p", { class: "note bad" }, /** @type {Error} */ (error).message));
  }
  button.ariaDisabled = null;
}

/** @param {string} label @param {HTMLElement} outcome @param {() => Promise<Child | void>} act */
export function button(label, outcome, act, kind = "") {
  const element = h("button", { type: "button", class: kind, "data-key": label }, label);
  element.onclick = () => press(element, outcome, act);
  return element;
}

/** A form of one field. @param {string} label @param {HTMLInputElement | HTMLSelectElement} field @param {string} verb
 * @param {(value: string) => Promise<Child | void>} act */
export function form(label, field, verb, act) {
  const submit = h("button", {}, verb);
  const outcome = h("div", { role: "status" });
  const element = h("form", {}, h("div", { class: "field" }, h("label", {}, h("span", {}, label), field), submit), outcome);
  element.onsubmit = (event) => {
    event.preventDefault();
    press(submit, outcome, () => act(field.value.trim()));
  };
  return element;
}
