// The review queue, and one review.

import { get, path, post } from "./api.js";
import { actions, button } from "./controls.js";
import { correctionForm, resume } from "./corrections.js";
import { h } from "./dom.js";
import { evidence } from "./evidence.js";
import { showList } from "./lists.js";
import { appOf, badge, link, note, row, tag, when } from "./parts.js";
import { runFacts, runTitle, standing } from "./runs.js";
import { prose, reviewStates } from "./words.js";

/** @param {Review} r */
const reviewBadge = (r) => (!r.no_patch ? badge(reviewStates, r.status) : r.status === "pending" ? tag("needs a person", "wary") : tag("closed"));

/** @param {Review} r */
const reviewRow = (r) =>
  row(path`#/reviews/${r.id}`, reviewBadge(r), runTitle(r), prose(r.summary ?? ""), appOf(r), when(r.created));

export const reviewsView = async (usualState = "pending") => [
  h("h1", {}, "Reviews"),
  await showList({ name: "reviews", stateName: "status", states: reviewStates, usualState, row: reviewRow, empty: "Nothing waits for you." }),
];

/** @param {string} id */
export async function reviewView(id) {
  /** @type {Review} */
  const review = await get(path`/api/reviews/${id}`);
  /** @type {Run} */
  const run = await get(path`/api/runs/${review.run}`);
  const status = (review.status = run.review_status ?? review.status); // the later of the two replies
  /** @param {string} verb */
  const decide = (verb) => async () => note("wary", /** @type {Write} */ (await post(path`/api/reviews/${id}/${verb}`)).warning);
  return [
    h("h1", {}, reviewBadge(review), runTitle(run)),
    runFacts(run, link(path`#/runs/${run.run}`, "Its run")),
    actions(
      review.no_patch ? button("Close", decide("reject"), { off: status !== "pending" }) : [
        button("Approve", decide("approve"), { primary: run.success && status === "pending", off: status === "approved" }),
        button("Reject", decide("reject"), { off: status === "rejected" }),
      ],
      resume(run)),
    standing(run),
    evidence(run),
    correctionForm(run),
  ];
}
