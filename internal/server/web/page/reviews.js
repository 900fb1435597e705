// The review queue, and one review.

import { path, post } from "./api.js";
import { badge, button, fill, h, row, when } from "./dom.js";
import { evidence, summary } from "./evidence.js";
import { list, watch } from "./live.js";
import { correction } from "./runs.js";

/** @param {Review} r */
const reviewRow = (r) => row(path`#/reviews/${r.id}`, badge(r.status), h("code", {}, r.command), r.run, when(r.created));

/** @param {AbortSignal} left */
export const reviewsView = async (left, status = "pending") => [
  h("div", { class: "spread" }, h("h1", {}, "Reviews"),
    h("nav", { class: "tabs", "aria-label": "Status" },
      ["pending", "approved", "rejected"].map((s) => h("a", { href: `#/reviews/${s}`, "aria-current": s === status && "page" }, s)))),
  await list(left, path`/api/reviews?status=${status}`, (/** @type {Paged & {reviews: Review[]}} */ page) => page.reviews.map(reviewRow),
    status === "pending" ? "Nothing waits for you." : `No review is ${status}.`),
];

/** @param {AbortSignal} left @param {string} id */
export async function reviewView(left, id) {
  const head = h("div", {}), body = h("div", {}), outcome = h("div", { role: "status" });
  let run = "";
  /** @param {string} verb @param {string} done @returns {() => Promise<Child>} */
  const decide = (verb, done) => async () => {
    /** @type {{files: string[]}} */
    const { files } = await post(path`/api/reviews/${id}/${verb}`);
    await look();
    return h("p", { class: "note good" }, files.length > 0 ? `${done}: ${files.join(", ")}` : "It is decided. No file was changed.");
  };
  const look = await watch(left, path`/api/reviews/${id}`, (/** @type {Review} */ review) => {
    run = review.run;
    fill(head, h("h1", {}, badge(review.status), h("code", {}, review.command)), summary(review.evidence),
      h("div", { class: "actions" },
        review.status === "pending" && button("Approve", outcome, decide("approve", "Written"), "primary"),
        review.status !== "rejected" && button("Reject", outcome, decide("reject", "Taken back"))),
      review.evidence.diff && !review.evidence.success && h("p", { class: "note wary" }, "The command still fails with this patch."));
    fill(body, evidence(review.evidence));
  });
  return [head, outcome, body, correction(run, look)];
}
