// Keeps what is shown as the server has it.

import { get, Refusal } from "./api.js";
import { button, fill, h } from "./dom.js";

/** Says what keeps the page from being current, or with "" that nothing does. @param {string} message */
export function trouble(message) {
  const banner = /** @type {HTMLElement} */ (document.getElementById("trouble"));
  banner.textContent = message;
  banner.hidden = !message;
}

/** Draws a reply, and again whenever it changes, until the view is left. A hidden tab asks nothing.
 * @template T
 * @param {AbortSignal} left @param {string} address @param {(reply: T) => void} draw
 * @param {(reply: T) => boolean} isBusy whether to look often
 * @returns {Promise<() => Promise<void>>} looks again at once */
export async function watch(left, address, draw, isBusy = () => false) {
  let shown = "", pause = 0, asked = 0;
  async function look() {
    const mine = ++asked;
    /** @type {T} */
    const reply = await get(address);
    if (left.aborted || mine !== asked) return;
    trouble("");
    pause = isBusy(reply) ? 400 : 3000;
    const text = JSON.stringify(reply);
    if (text !== shown) draw(reply);
    shown = text;
  }
  /** @param {Error} error */
  function failed(error) {
    pause = 3000;
    if (!left.aborted) trouble(error.message);
    if (error instanceof Refusal && error.status === 401) dispatchEvent(new Event("unknown-user"));
  }
  async function repeat() {
    if (left.aborted) return;
    if (!document.hidden) await look().catch(failed);
    setTimeout(repeat, pause);
  }
  await look();
  setTimeout(repeat, pause);
  return look;
}

/** A list whose first page stays current, until older ones are asked for.
 * @template {Paged} T
 * @param {AbortSignal} left @param {string} address it has a query @param {(page: T) => HTMLElement[]} rows @param {Child} empty
 * @param {(page: T) => boolean} [isBusy] */
export async function list(left, address, rows, empty, isBusy) {
  const items = h("div", { class: "rows" }), end = h("div", { class: "actions" }), outcome = h("div", { role: "status" });
  const paging = new AbortController();
  /** @param {T} page */
  const offerMore = ({ next_cursor: cursor }) =>
    fill(end, cursor && button("Show older", outcome, async () => {
      /** @type {T} */
      const older = await get(`${address}&cursor=${encodeURIComponent(cursor)}`);
      const added = rows(older);
      paging.abort();
      items.append(...added);
      offerMore(older);
      added[0]?.focus();
    }));
  await watch(AbortSignal.any([left, paging.signal]), address, (/** @type {T} */ page) => {
    const first = rows(page);
    fill(items, first.length > 0 ? first : h("p", { class: "empty" }, empty));
    offerMore(page);
  }, isBusy);
  return [items, end, outcome];
}
