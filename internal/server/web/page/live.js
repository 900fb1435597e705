// Keeps the view as the server has it, and the reader's place in each view that they have left.

import { Outage, Refusal } from "./api.js";
import { fill, h, holdFocus } from "./dom.js";

export const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/** Says what keeps the page from being current, or with "" that nothing does. @param {string} message */
export function trouble(message) {
  const banner = /** @type {HTMLElement} */ (document.getElementById("trouble"));
  if (!message && !banner.hidden) main.querySelectorAll(".outage").forEach((said) => said.remove());
  fill(banner, message && `${message} The page keeps trying.`);
  banner.hidden = !message;
}

/** @type {View} */
let view = async () => [];
let asked = 0, timer = 0, isDrawn = false;

/** Where the reader is in this entry of the history. pages is how many a list shows. @type {Visit} */
export let visit = { id: "", pages: 1, top: 0 };

function keepVisit() {
  const link = document.activeElement?.closest("main a[data-key]");
  const place = { top: scrollY, link: link?.getAttribute("data-key"), linkTop: link?.getBoundingClientRect().top };
  if (isDrawn) sessionStorage.setItem(visit.id, JSON.stringify({ ...visit, ...place }));
}

/** Shows a view in place of the last. @param {View} next */
export function show(next) {
  keepVisit();
  const id = history.state ?? `visit ${Math.random()}`;
  history.replaceState(id, "");
  visit = JSON.parse(sessionStorage.getItem(id) ?? "null") ?? { id, pages: 1, top: 0 };
  [view, isDrawn] = [next, false];
  return refresh();
}

/** Draws the view now, and then again and again: often while something is at work, and seldom if the server is slow. */
export async function refresh() {
  clearTimeout(timer);
  const mine = ++asked, began = performance.now();
  const content = await view().catch((/** @type {Error} */ error) => error);
  if (mine !== asked) return;
  const isOut = content instanceof Outage;
  trouble(isOut ? content.message : "");
  if (!(content instanceof Error)) draw(content);
  else if (!isOut) draw([h("h1", {}, "This cannot be shown"), h("p", { class: "note bad" }, content.message)]);
  else if (!isDrawn) main.replaceChildren(h("h1", {}, "Waiting for the server"));
  const pause = Math.max(isOut ? 1000 : main.querySelector(".busy") ? 400 : 3000, Math.min(2 * (performance.now() - began), 10_000));
  // A hidden tab asks nothing, and neither does a view that the server has refused.
  if (!(content instanceof Refusal)) timer = setTimeout(() => document.hidden || refresh(), pause);
}

/** @param {Child} content */
function draw(content) {
  if (!isDrawn) main.replaceChildren();
  fill(main, content);
  const title = `${main.querySelector("h1")?.lastChild?.textContent} · darn`;
  if (document.title !== title) document.title = title;
  if (isDrawn) return;
  isDrawn = true;
  // New rows may have come since, so the link that was followed is the better mark.
  const link = main.querySelector(`a[data-key="${CSS.escape(visit.link ?? "")}"]`);
  holdFocus(link ?? main.querySelector("[autofocus]") ?? main);
  scrollTo(0, link && visit.top > 0 ? scrollY + link.getBoundingClientRect().top - (visit.linkTop ?? 0) : visit.top);
}

history.scrollRestoration = "manual";
addEventListener("pagehide", keepVisit);
document.addEventListener("visibilitychange", () => document.hidden || refresh());
