// Who is there.

import { get, Refusal, request, token } from "./api.js";
import { form, input } from "./controls.js";
import { fill, h } from "./dom.js";
import { show } from "./live.js";
import { note } from "./parts.js";

const user = /** @type {HTMLElement} */ (document.getElementById("user"));

/** Counts the times that the form was shown, so that a late reply to an earlier user changes nothing. */
let signIns = 0;

/** Shows a view to a user whom the server knows, and asks anyone else to sign in. @param {View} view */
export const showSignedIn = (view) =>
  show(async () => {
    const mine = signIns;
    try {
      /** @type {[Child, false | {user: string}]} */
      const [content, who] = await Promise.all([view(), !user.hasChildNodes() && get("/api/apps?limit=1")]);
      const leave = token.get() && h("button", { class: "plain", onclick: () => askForToken(view) }, "Sign out");
      if (who && mine === signIns) fill(user, h("span", {}, who.user), leave);
      return content;
    } catch (error) {
      if (error instanceof Refusal && error.status === 401 && mine === signIns) askForToken(view, token.get() !== null);
      throw error;
    }
  });

/** Says what is wrong with a token that darn cannot have printed, or "". @param {string} secret */
function misshapen(secret) {
  const stray = /[^A-Z2-7]/u.exec(secret.slice(5))?.[0];
  if (!secret.startsWith("darn_")) return "A token begins with darn_, and this does not.";
  if (stray) return `After darn_, a token has only capital letters and the digits 2 to 7. This has “${stray}”.`;
  return secret.length < 31 ? "That is too short for a token. Has its end been cut off?" : "";
}

/** @param {View} view what to show afterwards @param {boolean} wasRefused */
function askForToken(view, wasRefused = false) {
  signIns++;
  token.forget();
  fill(user);
  /** @param {Record<string, string>} values */
  async function signIn({ secret = "" }) {
    if (misshapen(secret)) return note("bad", misshapen(secret));
    try {
      await request("/api/apps?limit=1", { headers: { Authorization: `Bearer ${secret}` } });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return note("bad", error.status === 401 ? "The server does not know that token. It is mistyped, or has been revoked." : error.message);
    }
    token.set(secret);
    showSignedIn(view);
  }
  show(async () => {
    await request("/healthz"); // so that an outage is shown for just as long as it lasts
    return h("div", { class: "card narrow" },
      h("h1", {}, "Sign in"),
      wasRefused && note("wary", "The server no longer knows the token that this browser had."),
      h("p", {}, "On the server, ", h("code", {}, "darn token create local"), " prints a token. This browser keeps it until you sign out."),
      form("Sign in", [input("Token", "secret", { type: "password", required: true, autofocus: true })], signIn, "primary"));
  });
}
