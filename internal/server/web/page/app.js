// Shows the view that the address names, and listens to the keys.

import { Refusal } from "./api.js";
import { appsView } from "./apps.js";
import { holdFocus } from "./dom.js";
import { findingView } from "./findings.js";
import { main } from "./live.js";
import { reviewsView, reviewView } from "./reviews.js";
import { runsView, runView } from "./runs.js";
import { showSignedIn } from "./signin.js";
import { walkDiffView, walksView, walkView } from "./walks.js";
import { taskView, workView } from "./work.js";

/** A view asks the server, and returns what to show. @type {[RegExp, (...parts: string[]) => Promise<Child>][]} */
const routes = [
  [/^apps$/, appsView],
  [/^runs$/, runsView],
  [/^runs\/([\w-]+)$/, runView],
  [/^reviews(?:\/(pending|approved|rejected))?$/, reviewsView],
  [/^reviews\/([\w-]+)$/, reviewView],
  [/^walks$/, walksView],
  [/^walks\/([\w-]+)$/, walkView],
  [/^walks\/([\w-]+)\/since\/([\w-]+)$/, walkDiffView],
  [/^findings\/([\w-]+)$/, findingView],
  [/^work$/, workView],
  [/^work\/([\w-]+)$/, taskView],
];

const sections = [.../** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("header nav a"))];

const address = () => location.hash.slice(2).split("?")[0] || "apps";

/** @type {View} */
async function addressed() {
  for (const [pattern, view] of routes) {
    const match = pattern.exec(address());
    if (match) return view(...match.slice(1));
  }
  throw new Refusal(404, "The page has no view of this address.");
}

function navigate() {
  const section = address().split("/")[0].replace("findings", "walks");
  for (const link of sections) link.ariaCurrent = link.hash === `#/${section}` ? "page" : null;
  showSignedIn(addressed);
}

/** @param {number} by */
function move(by) {
  const stops = [...main.querySelectorAll(".row, article")];
  holdFocus(stops[Math.max(stops.findLastIndex((stop) => stop.contains(document.activeElement)) + by, 0)], false);
}

/** @type {Record<string, () => void>} */
const keys = {
  j: () => move(1), k: () => move(-1), u: () => sections.find((link) => link.ariaCurrent)?.click(),
  "/": () => holdFocus(main.querySelector("[type=search]"), false),
  ...Object.fromEntries(sections.map((link, i) => [i + 1, () => link.click()])),
};

addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.matches("input, select");
  if (typing || event.ctrlKey || event.metaKey || event.altKey || !keys[event.key]) return;
  event.preventDefault();
  keys[event.key]();
});
addEventListener("hashchange", navigate);
navigate();
