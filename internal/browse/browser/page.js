// What darn asks of a page. A selector goes into a frame or a shadow root at each " >>> ".

/** @param {Watch} seen */
function pageOf(seen) {
  const controls =
    "a[href], area[href], button, summary, select, textarea, input, [onclick], [role=button], [role=link], [role=tab], [role^=menuitem], [role=switch], [role=checkbox], [role=option]";
  const buttons = "button, input[type=button], input[type=submit], input[type=image], [role=button]";
  const typed = "textarea, input:not([type=button], [type=submit], [type=image], [type=reset], [type=checkbox], [type=radio], [type=hidden], [type=file], [type=range], [type=color])";

  /** @type {(el: Element) => ParentNode | null | undefined} */
  const inside = (el) => seen.roots.get(el) ?? el.shadowRoot ?? /** @type {HTMLIFrameElement} */ (el).contentDocument;
  /** @type {(el: Element) => Element | null | undefined} */
  const hostOf = (el) => /** @type {ShadowRoot} */ (el.getRootNode()).host ?? el.ownerDocument.defaultView?.frameElement;
  /** @type {(el: Element) => Element[]} */
  const lineage = (el) => {
    const up = el.assignedSlot ?? el.parentElement ?? hostOf(el);
    return up ? [el, ...lineage(up)] : [el];
  };
  /** @type {(root: ParentNode) => Element[]} */
  const all = (root) => [...root.querySelectorAll("*")].flatMap((el) => (inside(el) ? [el, ...all(/** @type {ParentNode} */ (inside(el)))] : el));
  /** @type {(el: Element) => boolean} */
  const visible = (el) => el.checkVisibility({ visibilityProperty: true }) && el.getClientRects().length > 0;
  // Frameworks make up ids and classes, with digits, colons or odd capitals in them.
  /** @type {(name: string) => boolean} */
  const stable = (name) => /^[A-Za-z][a-z]*([A-Z][a-z]+|[-_]+[a-z]+)*$/.test(name) && !/^(is-|has-)?(active|selected|open|focus|hover|current)/.test(name);

  /** @type {(el: Element) => string} */
  const selectorOf = (el) => {
    const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
    /** @type {(node: Element) => string} */
    const within = (node) => {
      const tag = CSS.escape(node.localName);
      const names = [stable(node.id.replace(/-?\d{1,2}$/, "")) ? "#" + CSS.escape(node.id) : "", ...[...node.classList].filter(stable).slice(0, 2).map((name) => `${tag}.${name}`), tag];
      const unique = names.find((name) => name && root.querySelectorAll(name).length === 1);
      if (unique) return unique;
      const place = [...(node.parentNode?.children ?? [])].filter((other) => other.localName === node.localName).indexOf(node) + 1;
      return `${node.parentElement ? within(node.parentElement) + " > " : ":host > "}${tag}:nth-of-type(${place})`;
    };
    const host = hostOf(el);
    return (host ? selectorOf(host) + " >>> " : "") + within(el);
  };
  /** @type {(selector: string) => HTMLInputElement | null} */
  const find = (selector) =>
    selector.split(" >>> ").reduce((/** @type {any} */ el, part, i) => (i === 0 ? document : el && inside(el))?.querySelector(part) ?? null, null);

  /** @type {(el: Element) => string} */
  const labelOf = (el) => {
    const field = /** @type {HTMLInputElement} */ (el);
    const text = el.matches("select, textarea") ? "" : field.innerText;
    const label = el.ariaLabel || text?.trim() || field.labels?.[0]?.innerText || field.title || field.placeholder || (el.matches(buttons) && field.value) || el.querySelector("img")?.alt || field.name;
    return String(label ?? "").replace(/\s+/g, " ").trim().slice(0, 80);
  };
  /** @type {(el: Element) => string} */
  const placeOf = (el) =>
    lineage(el).slice(0, 5).map((node) => node.localName + (stable(node.id) ? "#" + node.id : "") + (node.getAttribute("type") ?? "")).join("<");

  /** The element's own handlers of a click, and those that React, Solid or Svelte keep for it. @type {(el: any) => Function[]} */
  const handlersOf = (el) => {
    const props = el[Object.keys(el).find((key) => key.startsWith("__reactProps")) ?? ""] ?? {};
    const kept = [props.onClick, props.onMouseDown, props.onPointerDown, el.$$click, el.__click];
    // React gives an element that has a handler an empty one too, and its root a listener for everything.
    const own = Object.keys(el).some((key) => /^_+react(Listening|Props)/.test(key)) ? [] : [el.onclick, ...(seen.listeners.get(el) ?? [])];
    return [...kept, ...own].filter(Boolean);
  };
  /** @type {(el: Element) => boolean} */
  const heard = (el) => [...lineage(el), el.getRootNode(), el.ownerDocument, window].some((/** @type {any} */ node) => seen.listeners.has(node) || node.onclick);

  /** Where a click would land, in the top frame, or null if something else is there. @type {(el: Element) => {x: number, y: number} | null} */
  const pointOf = (el) => {
    const box = el.getClientRects()[0];
    if (!box) return null;
    let [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
    const hit = /** @type {Document} */ (el.getRootNode()).elementFromPoint(x, y);
    if (!hit || !(lineage(hit).includes(el) || hit.closest("label")?.control === el || hit === hostOf(el))) return null;
    for (let frame = el.ownerDocument.defaultView?.frameElement; frame; frame = frame.ownerDocument.defaultView?.frameElement) {
      const { left, top } = frame.getBoundingClientRect();
      [x, y] = [x + left + frame.clientLeft, y + top + frame.clientTop];
    }
    return { x, y };
  };
  /** @type {(el: Element) => boolean} */
  const covered = (el) => {
    const { top, bottom } = el.getBoundingClientRect();
    const modal = el.ownerDocument.querySelector(":modal");
    const scrolls = () => lineage(el).slice(1, -2).some((node) => node.scrollHeight > node.clientHeight + 1 || node.scrollWidth > node.clientWidth + 1);
    return (modal !== null && !lineage(el).includes(modal)) || (top >= 0 && bottom < (el.ownerDocument.defaultView?.innerHeight ?? 0) && !pointOf(el) && !scrolls());
  };

  /** @type {(el: Element) => string} */
  const kindOf = (el) => {
    const form = /** @type {HTMLInputElement} */ (el).form;
    if (el.matches(":disabled, [aria-disabled=true], [readonly], [type=file], [type=hidden], [type=color], [inert] *")) return "";
    if (el.matches("a[href], area[href]")) return /^(javascript:|#$|$)/i.test(el.getAttribute("href") ?? "") ? "click" : "link";
    if (el.matches("select")) return "choose";
    // A form's fields are filled in when its button is pressed.
    if (el.matches(typed)) return form?.querySelector("button:not([type=button], [type=reset]), [type=submit]") ? "" : "type";
    return "click";
  };

  /** @type {[RegExp, string][]} */
  const plausible = [
    [/datetime/, "2030-01-15T10:00"], [/^date/, "2030-01-15"], [/^time/, "10:00"], [/^month/, "2030-01"], [/^week/, "2030-W03"],
    [/mail/, "walker@example.com"], [/pass/, "Walk-through-7"], [/^url|website/, "https://example.com/"], [/^tel|phone/, "2025550123"],
    [/zip|postal/, "12345"], [/^number|numeric|decimal|amount|price|quantity|qty|\bage\b/, "2"], [/name/, "Test User"],
  ];
  /** @param {HTMLInputElement} field */
  const fill = (field) => {
    const about = [field.type, field.inputMode, field.name, field.id, field.autocomplete, labelOf(field)].join(" ").toLowerCase();
    let value = plausible.find(([pattern]) => pattern.test(about))?.[1] ?? "test".padEnd(field.minLength, "t");
    if (field.matches("select")) value = [.../** @type {HTMLSelectElement} */ (/** @type {unknown} */ (field)).options].find((o) => !o.disabled && !o.selected && o.value)?.value ?? field.value;
    // React sees a new value only if it goes past the setter that it has put on the element.
    Reflect.set(Object.getPrototypeOf(field), "value", field.min || (field.maxLength > 0 ? value.slice(0, field.maxLength) : value), field);
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  };

  /** The properties that scripts have made up on elements, which is where a misspelled member ends. */
  const strays = () => all(document).flatMap((el) => (el.localName.includes("-") || el.matches("form, select") ? [] : Object.keys(el).filter((key) => /^[a-z]+$/i.test(key))));

  return {
    /** Resolves once no timer is due and the DOM has been still for a moment. @param {number} limit in milliseconds */
    async settle(limit) {
      const began = Date.now();
      const moving = () => document.getAnimations().some((a) => a.playState === "running" && Number(a.effect?.getComputedTiming().endTime) <= 1000);
      do await new Promise((resolve) => /** @type {any} */ (window).darnTimeout(resolve, 4));
      while (
        Date.now() - began < limit &&
        (document.readyState !== "complete" || seen.timers.size > 0 || (Date.now() - began < 1000 && (Date.now() - seen.changed < 18 || moving())))
      );
    },

    survey() {
      const elements = all(document);
      const shown = elements.filter((el) => !el.closest("svg *") && visible(el));
      const clickable = (/** @type {Element} */ el) => el.matches(controls) || (handlersOf(el).length > 0 && !el.matches("html, body") && !el.querySelector(controls));
      const hiddenLinks = elements.filter((el) => el.matches(":is(nav, [role=menu]) a[href]") && !visible(el) && kindOf(el) === "link" && !heard(el));
      const usable = [...shown.filter((el) => clickable(el) && kindOf(el)).slice(0, 2000).filter((el) => !covered(el)), ...hiddenLinks.slice(0, 500)];
      const landmarks = shown.filter((el) => el.matches("h1, h2, dialog, form, table, iframe, [role=dialog], [role=menu], [role=tabpanel]") || clickable(el));
      return {
        url: location.href,
        title: document.title.slice(0, 200),
        blank: !shown.some((el) => el.matches("img, svg, canvas, video, iframe, embed, object, " + controls) || /** @type {HTMLElement} */ (el).innerText?.trim()),
        shape: [...new Set(landmarks.map(placeOf))].sort().join("\n"),
        controls: usable.map((el) => ({
          kind: kindOf(el),
          selector: selectorOf(el),
          label: labelOf(el),
          place: placeOf(el),
          url: kindOf(el) === "link" ? String(URL.parse(el.getAttribute("href") ?? "", el.baseURI) ?? "") : "",
          plain: !heard(el) && el.ownerDocument === document,
          download: el.hasAttribute("download"),
          shared: el.closest("nav, body > header, body > footer, [role=banner], [role=navigation]") !== null,
          names: [el.id, ...el.classList, ...[...el.attributes].filter((a) => /^(data-|name$|formaction$)/.test(a.name)).map((a) => a.value)].filter(Boolean),
        })),
      };
    },

    /** What has happened since the last call. */
    drain() {
      const failed = seen.failed.splice(0).filter((el) => el.isConnected).map((/** @type {any} */ el) => ({ url: el.currentSrc || el.src || el.href, selector: selectorOf(el), image: el.localName === "img" && Boolean(el.getAttribute("src")) }));
      const drained = { effects: seen.effects, failed, held: seen.held.splice(0), opened: seen.opened.splice(0) };
      seen.effects = 0;
      return drained;
    },

    /** Fills in what belongs to a control, and reports whether there was something and whether the page has moved, or null if it is not there. @param {string} selector */
    prepare(selector) {
      const el = find(selector);
      if (!el) return null;
      seen.acting = true;
      const fields = /** @type {HTMLInputElement[]} */ (el.matches(typed + ", " + buttons) ? all(document) : []).filter(
        (field) => field.form === el.form && field.matches(typed + ", select:required, [type=checkbox]:required, [type=radio]:required") && !field.matches(":disabled, [readonly]") && visible(field),
      );
      for (const field of fields) {
        if (field.matches("[type=checkbox], [type=radio]")) field.checked || field.click();
        else if (!field.value) fill(field);
      }
      for (const leaving of [el, el.form]) if (leaving?.getAttribute("target") === "_blank") leaving.removeAttribute("target");
      const before = JSON.stringify(el.getBoundingClientRect());
      el.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
      if (visible(el) && !pointOf(el)) el.scrollIntoView({ block: "center", behavior: "instant" });
      return { filled: fields.length > 0, moved: before !== JSON.stringify(el.getBoundingClientRect()) };
    },

    /** Uses a control as far as a script can, and says what is left to the mouse or the keyboard. @type {(selector: string, kind: string) => object} */
    use(selector, kind) {
      const el = find(selector);
      seen.effects = 0;
      if (el && kind === "choose") fill(el);
      if (el && kind === "type") el.focus();
      const point = el && (kind === "click" || kind === "link") ? pointOf(el) : null;
      if (el && kind === "link" && !point) el.click();
      return { done: el !== null && (kind !== "click" || point !== null), point, strays: strays() };
    },

    /** Whether a control that has had no effect is a button that never could have one. @type {(selector: string, before: string[]) => object} */
    judge(selector, before) {
      const el = find(selector);
      if (!el?.matches(buttons)) return { dead: false };
      const made = strays().filter((key) => !before.includes(key));
      const handlers = lineage(el).slice(0, 3).flatMap((node) => (node === el || !node.querySelector(`:is(${controls}) ~ :is(${controls})`) && !node.matches("body") ? handlersOf(node) : []));
      // One that calls or decides may have nothing to do just now.
      const idle = (/** @type {Function} */ handler) =>
        !/\bif\b|&&|\|\||\?[^.]|[\w\])]\s*\(|native code/.test(String(handler).replace(/^[^]*?(=>|\{)/, "").replace(/\/\/.*|(console\.\w+|getElementById|querySelector|preventDefault)\(/g, ""));
      const atRest =
        el.matches("[aria-selected=true], [aria-pressed=true], [aria-current], [aria-haspopup], .active, .selected, [type=reset], [title]:empty") ||
        (heard(el) && /\b(clear|reset|cancel|close|undo|redo|prev\w*|back|refresh|stop|pause|all)\b|^\W*$/i.test(labelOf(el)));
      return { dead: made.length > 0 || (!atRest && handlers.every((handler) => typeof handler === "function" && idle(handler))), strays: made };
    },

    /** Outlines an element for a screenshot, and reports whether it is there. @param {string} selector */
    mark(selector) {
      const el = find(selector);
      el?.style?.setProperty("outline", "3px solid #e5484d", "important");
      el?.scrollIntoView({ block: "nearest", behavior: "instant" });
      return el !== null;
    },
  };
}
