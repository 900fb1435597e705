// Shows a walk's report. A plain link to it could not send the token.

import { path, request } from "./api.js";
import { fill, h } from "./dom.js";
import { facts, link, note } from "./parts.js";

const walk = location.hash.slice(1), main = /** @type {HTMLElement} */ (document.querySelector("main"));
const title = h("h1", {}, "The report of a walk"), back = link(path`/#/walks/${walk}`, "Back to the walk");
try {
  const file = URL.createObjectURL(await (await request(path`/api/walks/${walk}/report`)).blob());
  fill(main, title, facts(back, h("a", { href: file, download: `${walk}.html` }, "Download it")),
    h("iframe", { sandbox: "allow-downloads", src: file, title: "The report" }));
} catch (error) {
  fill(main, title, facts(back), note("bad", /** @type {Error} */ (error).message));
}
