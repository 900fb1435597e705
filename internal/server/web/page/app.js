// Finds out who is there, and shows the view that the address names.

import { get, Refusal, token } from "./api.js";
import { fill, form, h } from "./dom.js";
import { trouble } from "./live.js";
import { reviewsView, reviewView } from "./reviews.js";
import { runsView, runView } from "./runs.js";
import { walkDiffView, walksView, walkView } from "./walks.js";

/** @type {[RegExp, (left: AbortSignal, ...parts: string[]) => Promise<Child>][]} */
const routes = [
  [/^runs$/, runsView],
  [/^runs\/([\w-]+)$/, runView],
  [/^reviews(?:\/(pending|approved|rejected))?$/, reviewsView],
  [/^reviews\/([\w-]+)$/, reviewView],
  [/^walks$/, walksView],
  [/^walks\/([\w-]+)$/, walkView],
  [/^walks\/([\w-]+)\/since\/([\w-]+)$/, walkDiffView],
];

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const user = /** @type {HTMLElement} */ (document.getElementById("user"));
const sections = [.../** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("header nav a"))];
let visit = new AbortController();

async function show() {
  visit.abort();
  const { signal: left } = (visit = new AbortController());
  const address = location.hash.slice(2) || "runs";
  for (const link of sections) link.ariaCurrent = address.startsWith(link.hash.slice(2)) ? "page" : null;
  const [content] = await Promise.all([view(left, address), user.hasChildNodes() || greet()]).catch((/** @type {Error} */ error) => [
    error instanceof Refusal && error.status === 401 ? signIn() : [h("h1", {}, "This cannot be shown"), h("p", { class: "note bad" }, error.message)],
  ]);
  if (left.aborted) return;
  trouble("");
  fill(main, content);
  document.title = `${main.querySelector("h1")?.lastChild?.textContent} · darn`;
  scrollTo(0, 0);
  /** @type {HTMLElement} */ (main.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
}

/** @param {AbortSignal} left @param {string} address */
async function view(left, address) {
  for (const [pattern, draw] of routes) {
    const match = pattern.exec(address);
    if (match) return draw(left, ...match.slice(1));
  }
  throw new Error("The page has no view of this address.");
}

async function greet() {
  /** @type {Apps} */
  const { user: name } = await get("/api/apps?limit=1");
  const leave = h("button", { class: "plain" }, "Sign out");
  leave.onclick = () => {
    token.forget();
    show();
  };
  fill(user, h("span", {}, name), token.get() && leave);
}

function signIn() {
  const refused = token.get() !== null;
  token.forget();
  fill(user);
  // A header cannot hold other characters.
  const field = h("input", { name: "token", type: "password", required: true, autofocus: true, autocomplete: "off", pattern: "\\s*[!-~]+\\s*" });
  return h("div", { class: "card narrow" },
    h("h1", {}, "Sign in"),
    h("p", {}, "On the server, ", h("code", {}, "darn token create local"), " prints a token. This browser keeps it until you sign out."),
    form("Token", field, "Sign in", (secret) => {
      token.set(secret);
      return show();
    }),
    refused && h("p", { class: "note bad", role: "alert" }, "The server does not know that token."));
}

/** @param {number} by */
function move(by) {
  const stops = [.../** @type {NodeListOf<HTMLElement>} */ (main.querySelectorAll(".row, article"))];
  const at = stops.findIndex((stop) => stop.contains(document.activeElement));
  const next = stops[Math.max(at + by, 0)];
  if (next?.matches("article")) next.tabIndex = -1;
  next?.focus();
}

/** @type {Record<string, () => void>} */
const keys = {
  j: () => move(1), k: () => move(-1), u: () => sections.find((link) => link.ariaCurrent)?.click(),
  ...Object.fromEntries(sections.map((link, i) => [i + 1, () => link.click()])),
};

addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.matches("input, select");
  if (!typing && !event.ctrlKey && !event.metaKey && !event.altKey) keys[event.key]?.();
});
addEventListener("hashchange", show);
addEventListener("unknown-user", show);
show();
