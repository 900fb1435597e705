// What darn asks of a page.

/** @type {(el: Element) => string} */
const kindOf = (el) => {
  const field = /** @type {Field} */ (el);
  // Filling in its form may enable a button.
  if (el.matches(":disabled") && submits(el) && fieldsOf(field).length > 0) return "click";
  if (el.matches(":disabled, [aria-disabled=true], [readonly], [type=file], [type=hidden], [type=color], [inert] *")) return "";
  // Style sheets disable a link so.
  if (el.matches("a") && getComputedStyle(el).pointerEvents === "none") return "";
  if (el.matches("a[href], area[href]")) return /^(javascript:|#$|$)/i.test(el.getAttribute("href") ?? "") ? "click" : "link";
  if (el.matches("select")) return "choose";
  // A form's fields are filled in when its button is pressed.
  if (el.matches(typed)) return submitterOf(field.form) ? "" : "type";
  return el.matches(controls) || handlersOf(el).length > 0 ? "click" : "double";
};

/** @type {(el: Element) => boolean} */
const clickable = (el) => el.matches(controls) || ((handlersOf(el).length > 0 || listens(el, "dblclick", "onDoubleClick")) && !el.matches("html, body") && !el.querySelector(controls));

/** @type {(el: Element, hover?: Element) => object} */
const describe = (el, hover) => {
  const field = /** @type {Field} */ (el);
  return {
    kind: kindOf(el),
    selector: selectorOf(el),
    hover: hover && selectorOf(hover),
    label: labelOf(el),
    place: placeOf(el),
    url: kindOf(el) === "link" ? String(URL.parse(el.getAttribute("href") ?? "", el.baseURI) ?? "") : "",
    plain: !heard(el) && el.ownerDocument === document && !(visible(el) && !hittable(el) && coverOf(el)),
    download: el.hasAttribute("download"),
    shared: el.closest(sharedParts) !== null,
    posts: submits(el) && /post/i.test(el.getAttribute("formmethod") ?? field.form?.getAttribute("method") ?? ""),
    variants: variantsOf(field),
    names: [idOf(el), ...el.classList, ...[...el.attributes].filter((a) => /^(data-|name$|formaction$)/.test(a.name)).map((a) => a.value)].filter(Boolean),
  };
};

/** The properties that scripts have made up on elements, which is where a misspelled member ends. */
const strays = () => all(document).flatMap((el) => (el.localName.includes("-") || el.matches("form, select") ? [] : Object.keys(el).filter((key) => /^[a-z]+$/i.test(key))));

/** The control that is being used. A selector may name another once its form is filled in. @type {Field | null} */
let inUse = null;
/** What the page had before that. */
let earlier = { strays: [""], text: "" };
/** The controls that showed when the last two were used, the latest first. @type {string[][]} */
let offered = [];

/** Whether the last step has brought up the control that is in use, and no other. It then has something to do. */
const summoned = () => {
  const [now, before] = offered;
  const fresh = before && now.length === before.length + 1 ? now.filter((name) => !before.includes(name)) : [];
  return fresh.length === 1 && fresh[0] === tidy(inUse?.textContent);
};

const darnPage = {
  /**
   * Resolves once no timer is due, and the page has had some turns in which it did nothing. Turns, unlike
   * milliseconds, are as good on a busy machine.
   * @param {number} limit in milliseconds
   */
  async settle(limit) {
    const began = Date.now();
    const moving = () => document.getAnimations().some((a) => a.playState === "running" && Number(a.effect?.getComputedTiming().endTime) <= 1000);
    for (let quiet = 0, turn = 0; quiet < 2 && Date.now() - began < limit; turn++) {
      const before = seen.activity;
      await new Promise((resolve) => /** @type {any} */ (window).darnTimeout(resolve, 3));
      // A page that never rests is given up on. One whose address has changed is about to draw.
      const stirring = before !== seen.activity || seen.awaited.size > 0 || Date.now() - seen.changed < 18 || (seen.routed > seen.changed && Date.now() - seen.routed < 300) || moving();
      const busy = document.readyState !== "complete" || seen.timers.size > 0 || (stirring && (turn < 60 || Date.now() - began < 1000));
      quiet = busy ? 0 : quiet + 1;
    }
  },

  survey() {
    known = new Map();
    queueMicrotask(() => (known = null));
    const elements = all(document);
    const shown = elements.filter((el) => !el.closest("svg *") && visible(el));
    const hidden = elements.filter((el) => el.matches(`a[href], ${buttons}`) && !visible(el) && kindOf(el));
    const hiddenLinks = hidden.filter((el) => el.matches(":is(nav, [role=menu]) a[href]") && kindOf(el) === "link" && !heard(el)).slice(0, 500);
    const revealed = new Set(hidden.length > hiddenLinks.length ? shownOnHover() : []);
    const hovered = hidden.filter((el) => !hiddenLinks.includes(el) && lineage(el).some((node) => revealed.has(node) && node.parentElement && visible(node.parentElement)));
    const usable = shown.filter((el) => clickable(el) && kindOf(el)).slice(0, 2000).filter((el) => !covered(el) || coverOf(el));
    const landmarks = shown.filter((el) => el.matches("h1, h2, dialog, form, table, iframe, [role=dialog], [role=menu], [role=tabpanel]") || clickable(el));
    const html = document.contentType.includes("html");
    return {
      url: location.href,
      title: document.title.slice(0, 200),
      blank: !shown.some((el) => el.matches("img, svg, canvas, video, iframe, embed, object, " + controls) || /** @type {HTMLElement} */ (el).innerText?.trim()),
      shape: [...new Set(landmarks.map(placeOf))].sort().join("\n"),
      controls: [...[...usable, ...hiddenLinks].map((el) => describe(el)), ...hovered.slice(0, 200).map((el) => describe(el, lineage(el).find(visible)))],
      login: loginForm(), notFound: html ? notFound(shown) : "", bare: bare(shown), junk: html ? junk(shown) : [],
    };
  },

  /** What has happened since the last call. */
  drain() {
    const failed = seen.failed.splice(0).filter((el) => el.isConnected).map((/** @type {any} */ el) => ({ url: el.currentSrc || el.src || el.href, selector: selectorOf(el), image: el.localName === "img" && Boolean(el.getAttribute("src")) }));
    const drained = { effects: seen.effects, stored: seen.stored, failed, held: seen.held.splice(0), opened: seen.opened.splice(0) };
    [seen.effects, seen.stored] = [0, false];
    return drained;
  },

  /** Where an element is, once it is in sight. @param {string} selector */
  locate(selector) {
    const el = elementAt(selector);
    el?.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    return el && pointOf(el);
  },

  /**
   * Fills in what belongs to a control, and reports what that was and whether the page has moved, or null if it is not there.
   * @type {(action: {kind: string, selector: string, label: string, values: string, overwrite: boolean}) => Promise<object | null>}
   */
  async prepare({ kind, selector, label, values, overwrite }) {
    const there = elementAt(selector);
    const moved = label && (!there || labelOf(there) !== label) ? all(document).find((el) => clickable(el) && visible(el) && labelOf(el) === label && kindOf(el) === kind) : null;
    const el = (inUse = /** @type {Field | undefined} */ (moved) ?? there);
    if (!el) return null;
    seen.acting = true;
    const [fields, entries] = [fieldsOf(el), /** @type {Entry[]} */ ([])];
    earlier = { strays: [], text: document.body?.innerText };
    const prefilled = fields.some((field) => field.matches(typed) && field.value);
    for (const field of fields) {
      const entry = field.isConnected && fill(field, values, overwrite && sends(el));
      if (!entry) continue;
      entries.push(entry);
      // The page may keep the fields in one record, and must have taken this one in before the next.
      await new Promise((resolve) => /** @type {any} */ (window).darnTimeout(resolve));
      if (field !== el) field.blur();
    }
    for (const leaving of [el, el.form]) if (leaving?.getAttribute("target") === "_blank") leaving.removeAttribute("target");
    const before = JSON.stringify(el.getBoundingClientRect());
    el.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    if (visible(el) && !hittable(el)) el.scrollIntoView({ block: "center", behavior: "instant" });
    const staged = [...(el.form?.querySelectorAll("select, [type=checkbox], [type=radio], [type=date], [type=datetime-local]") ?? [])].map((field) => about(/** @type {Field} */ (field)));
    return { fields: entries, filled: fields.length > 0, prefilled, choices: staged.join("\n"), page: location.href, headings: tidy(document.querySelector("h1, h2")?.textContent), moved: before !== JSON.stringify(el.getBoundingClientRect()) };
  },

  /** Uses a control as far as a script can, and says what is left to the mouse or the keyboard. @type {(action: {selector: string, kind: string, values: string}) => object} */
  use({ selector, kind, values }) {
    const el = (inUse = inUse?.isConnected ? inUse : elementAt(selector));
    if (!el || el.matches(":disabled")) return { done: false };
    if (kind === "type") el.focus();
    seen.effects = 0;
    earlier.strays = strays();
    offered = [[...document.querySelectorAll(controls)].filter(visible).map((control) => tidy(control.textContent)), offered[0]];
    const chosen = kind === "choose" ? choose(el, Number(values.split(" ")[1] ?? 1) - 1) : undefined;
    const pointed = kind !== "type" && kind !== "choose";
    const cover = pointed && visible(el) && !hittable(el) ? coverOf(el) : null;
    const point = pointed && (cover || hittable(el)) ? pointOf(el) : null;
    if (kind === "link" && !point) el.click();
    const told = { chosen, cover: cover && { selector: selectorOf(cover), fixed: getComputedStyle(cover).position === "fixed" }, text: document.body?.innerText };
    return { done: !pointed || kind === "link" || point !== null, point, ...told };
  },

  /** Whether the control that has had no effect is a button that never could have one, or one that should have had. */
  judge() {
    const el = inUse;
    if (!el?.matches(buttons)) return {};
    const made = strays().filter((key) => !earlier.strays.includes(key));
    const handlers = lineage(el).slice(0, 3).flatMap((node) => (node === el || !node.querySelector(`:is(${controls}) ~ :is(${controls})`) && !node.matches("body") ? handlersOf(node) : []));
    // One that calls or decides may have nothing to do just now.
    const idle = (/** @type {Function} */ handler) =>
      !/\bif\b|&&|\|\||\?[^.]|[\w\])]\s*\(|native code/.test(String(handler).replace(/^[^]*?(=>|\{)/, "").replace(/\/\/.*|(console\.\w+|getElementById|querySelector|preventDefault)\(/g, ""));
    const chosen = el.matches("[aria-selected=true], [aria-pressed=true], [aria-checked=true], [aria-current], [aria-haspopup], .active, .selected, [type=reset], [title]:empty");
    const atRest = chosen || (heard(el) && /\b(clear|reset|cancel|close|undo|redo|prev\w*|back|refresh|stop|pause|all)\b|^\W*$/i.test(labelOf(el)));
    // Typing may have done the button's work already.
    const done = earlier.text !== document.body?.innerText;
    const dead = made.length > 0 || (!atRest && !submits(el) && handlers.every((handler) => typeof handler === "function" && idle(handler)));
    const acts = /delete|remove|destroy/i.test([labelOf(el), ...el.classList].join(" ")) || (/\b(clear|reset|close)\b/i.test(labelOf(el)) && summoned());
    const settled = /\b(sort|apply|filter|search|reload|retry|today|top|first|default|home|ok)\b|^\d+$/i.test(labelOf(el));
    const others = all(document).filter((other) => other !== el && other.matches(buttons) && visible(other) && kindOf(other));
    const distance = (/** @type {Element} */ other) => lineage(el).findIndex((node) => node.contains(other));
    return {
      dead, strays: made, quiet: !dead && !done && !settled && (!atRest || (acts && !chosen)),
      neighbours: others.sort((a, b) => distance(a) - distance(b)).slice(0, 4).map((other) => describe(other)),
    };
  },

  /** Types a login into its form. @type {(form: {user: string, password: string}, user: string, password: string) => Promise<boolean>} */
  async logIn(form, user, password) {
    seen.acting = true;
    for (const [selector, value] of [[form.user, user], [form.password, password]]) {
      const field = elementAt(selector);
      if (!field) return false;
      enter(field, value);
      await new Promise((resolve) => /** @type {any} */ (window).darnTimeout(resolve));
    }
    inUse = null;
    return true;
  },

  storage: () => ({ local: { ...localStorage }, session: { ...sessionStorage } }),

  contents,

  /** @param {string[]} addresses */
  outlines: (addresses) => Promise.all(addresses.map(outlineOf)),

  /** Outlines an element for a screenshot, or else the nearest one around it that shows. Reports whether it is there. @param {string} selector */
  mark(selector) {
    const el = elementAt(selector);
    const shown = /** @type {HTMLElement | undefined} */ (el ? lineage(el).find(visible) : undefined);
    shown?.style?.setProperty("outline", "3px solid #e5484d", "important");
    shown?.scrollIntoView({ block: "nearest", behavior: "instant" });
    return el !== null;
  },

  /** Keeps some words out of a screenshot, or with none shows them again. It changes no node. @param {string[]} words */
  veil(words) {
    const has = (/** @type {string} */ text) => words.some((word) => text.toLowerCase().includes(word.toLowerCase()));
    for (const veil of veils.splice(0)) veil.cancel();
    for (const el of all(document).filter((el) => has(el.matches(typed) ? /** @type {Field} */ (el).value : ownText(el)))) {
      veils.push(el.animate({ webkitTextFillColor: "transparent", color: "transparent", textShadow: "none", backgroundColor: "#888", filter: "contrast(0)" }, { fill: "forwards" }));
    }
    return true;
  },
};

/** @type {Animation[]} */
const veils = [];

Object.defineProperty(window, "darnPage", { value: darnPage });
