// What a walk has seen: findings with their trails, and the map of states.

import { path, request } from "./api.js";
import { badge, block, bullets, count, facts, folded, h, place } from "./dom.js";

/** @type {Record<string, string>} */
const verbs = { goto: "open", link: "follow", click: "click", type: "type into", choose: "choose in" };

/** A trail is not redacted, since it is replayed, so the values of its queries are not shown.
 * @param {Step} step */
function showStep(step) {
  const target = step.action === "goto" ? step.url?.replace(/=[^&#]+/g, "=…") : step.selector;
  return [verbs[step.action], " ", step.label ? h("q", {}, step.label) : h("code", {}, target)];
}

/** A screenshot, which is fetched with the token once it is nearly in sight.
 * @param {AbortSignal} left @param {string | undefined} file its path, which ends in the walk's id and a name @param {string} alt */
function picture(left, file, alt) {
  if (!file) return null;
  const [walk, name] = file.split("/").slice(-2);
  const frame = h("a", { class: "picture", target: "_blank" });
  const sight = new IntersectionObserver(async (entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    sight.disconnect();
    try {
      frame.href = URL.createObjectURL(await (await request(path`/api/walks/${walk}/screenshots/${name}`)).blob());
      frame.append(h("img", { src: frame.href, alt }));
      left.addEventListener("abort", () => URL.revokeObjectURL(frame.href));
    } catch {
      frame.append("No screenshot");
    }
  }, { rootMargin: "600px" });
  sight.observe(frame);
  return frame;
}

/** @param {AbortSignal} left @param {Finding} f */
export const showFinding = (left, f) =>
  h("article", { class: "card finding" },
    h("div", {},
      facts(badge(f.severity), f.category.replaceAll("_", " "), f.occurrences > 1 && `seen ${count(f.occurrences, "time")}`, f.selector && h("code", {}, f.selector)),
      h("h3", {}, f.message),
      h("ol", { "aria-label": "Trail" }, [{ action: "goto", url: f.start }, ...(f.trail ?? [])].map((step) => h("li", {}, showStep(step)))),
      f.frames?.[0] && h("p", {}, place(f.frames[0])),
      folded("Stack", f.stack && block(f.stack))),
    picture(left, f.screenshot, "The page when it happened"));

/** @param {AbortSignal} left @param {State[]} states */
export function showMap(left, states) {
  const children = Map.groupBy(states, (state) => state.parent_state_id);
  /** @param {string | null} parent @returns {Child} */
  const below = (parent) =>
    bullets(children.get(parent)?.map((state) => [
      h("div", { class: "state" }, picture(left, state.screenshot, `The page ${state.pattern}`),
        h("div", {}, h("code", {}, state.pattern), " ", state.title, facts(h("span", {}, showStep(state.via))))),
      below(state.state_id),
    ]), "map");
  return below(null);
}
