// Lists, with their filters. The filters are in the address, under the names that the API has for them.

import { allApps, getList } from "./api.js";
import { actions, button, input, optionsOf, select, valuesOf } from "./controls.js";
import { h, holdFocus } from "./dom.js";
import { main, refresh, visit } from "./live.js";

export const query = () => Object.fromEntries(new URLSearchParams(location.hash.split("?")[1]));

/** A form that narrows its list as it is filled in. @param {Child[]} fields */
export function filters(...fields) {
  /** @param {Event} event */
  function narrow(event) {
    event.preventDefault();
    const chosen = String(new URLSearchParams(valuesOf(/** @type {HTMLFormElement} */ (event.currentTarget))));
    history.replaceState(history.state, "", location.hash.split("?")[0] + (chosen && `?${chosen}`));
    visit.pages = 1;
    refresh();
  }
  return h("form", { class: "fields filters", role: "search", oninput: narrow, onsubmit: narrow },
    input("Search", "search", { type: "search", value: query().search, maxlength: "1000" }), fields);
}

/** Shows one more page, and moves the focus to its first item. @param {string} label @param {string} item a selector */
export const showMore = (label, item) =>
  actions(button(label, async () => {
    const shown = main.querySelectorAll(item).length;
    visit.pages++;
    await refresh();
    holdFocus(main.querySelectorAll(item)[shown], false);
  }));

/** A list of records. All its pages are read anew each time, so old rows stay true while new ones come.
 * @template {Placed} T @param {ListOf<T>} list */
export async function showList({ name, stateName, states, usualState, row, empty }) {
  const { app_name: app = "", search = "", [stateName]: state = usualState ?? "" } = query();
  // A list that has a usual state needs a word for none.
  const any = usualState ? "any" : "", asked = { app_name: app, search, [stateName]: state === any ? "" : state };
  const [apps, page] = await Promise.all([allApps(), getList(name, asked, visit.pages)]);
  const items = /** @type {T[]} */ (page.items);
  const names = [...new Set([...apps, ...items, { app_name: app }].flatMap((record) => record.app_name || []))].sort();
  return [
    filters(select("App", "app_name", [["", "all"], ...names.map((n) => [n, n])], app),
      select("State", stateName, [[any, "any"], ...optionsOf(states)], state)),
    h("div", { class: "rows" }, items.map(row), items.length === 0 &&
      h("p", { class: "empty" }, page.hasMore ? "None of the newest matches." : app || search || state !== (usualState ?? "") ? "Nothing matches." : empty)),
    page.hasMore && showMore("Show older", ".row"),
  ];
}
