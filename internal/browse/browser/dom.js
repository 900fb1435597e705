// Finds, names and hits elements. A selector goes into a frame or a shadow root at each " >>> ".

/** @type {Watch} */
const seen = /** @type {any} */ (window).darnWatch;

const controls =
  "a[href], area[href], button, summary, select, textarea, input, [onclick], [role=button], [role=link], [role=tab], [role^=menuitem], [role=switch], [role=checkbox], [role=option]";
const buttons = "button, input[type=button], input[type=submit], input[type=image], [role=button]";
const typed = "textarea, input:not([type=button], [type=submit], [type=image], [type=reset], [type=checkbox], [type=radio], [type=hidden], [type=file], [type=range], [type=color])";
const sharedParts = "nav, body > header, body > footer, [role=banner], [role=navigation]";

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
const stable = (name) => /^[A-Za-z][a-z]*([A-Z][a-z]+|[-_]+[a-z]+)*$/.test(name) && !/^(is-|has-)?(active|selected|open|focus|hover|current)|^ng-/.test(name);
/** A form's id is hidden by a field of that name. @type {(el: Element) => string} */
const idOf = (el) => el.getAttribute("id") ?? "";
/** @type {(text: unknown) => string} */
const tidy = (text) => String(text ?? "").replace(/\s+/g, " ").trim();
/** @type {(el: Element) => string} */
const ownText = (el) => tidy([...el.childNodes].map((node) => (node.nodeType === Node.TEXT_NODE ? node.nodeValue : " ")).join(""));

/** What is known of a page while nothing can change it, or null. @type {Map<unknown, Map<unknown, any>> | null} */
let known = null;
/** @type {<T>(owner: unknown, key: unknown, find: () => T) => T} */
const once = (owner, key, find) => {
  const answers = known?.get(owner) ?? new Map();
  known?.set(owner, answers);
  if (!answers.has(key)) answers.set(key, find());
  return answers.get(key);
};

/** @type {(el: Element) => string} */
const selectorOf = (el) => {
  const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  /** @type {(node: Element) => string} */
  const within = (node) => {
    const tag = CSS.escape(node.localName);
    const names = [stable(idOf(node).replace(/-?\d{1,2}$/, "")) ? "#" + CSS.escape(idOf(node)) : "", ...[...node.classList].filter(stable).slice(0, 2).map((name) => `${tag}.${name}`), tag];
    const unique = names.find((name) => name && once(root, name, () => root.querySelectorAll(name).length === 1));
    if (unique) return unique;
    const place = once(node.parentNode, `> ${tag}`, () => [...(node.parentNode?.children ?? [])].filter((other) => other.localName === node.localName)).indexOf(node) + 1;
    return `${node.parentElement ? within(node.parentElement) + " > " : ":host > "}${tag}:nth-of-type(${place})`;
  };
  const host = hostOf(el);
  return (host ? selectorOf(host) + " >>> " : "") + within(el);
};
/** @type {(selector: string) => HTMLInputElement | null} */
const elementAt = (selector) =>
  selector.split(" >>> ").reduce((/** @type {any} */ el, part, i) => (i === 0 ? document : el && inside(el))?.querySelector(part) ?? null, null);

/** @type {(el: Element) => string} */
const labelOf = (el) => {
  const field = /** @type {HTMLInputElement} */ (el);
  const text = el.matches("select, textarea") ? "" : field.innerText;
  const label = el.ariaLabel || text?.trim() || field.labels?.[0]?.innerText || field.title || field.placeholder || (el.matches(buttons) && field.value) || el.querySelector("img")?.alt || field.name;
  return tidy(label).slice(0, 80);
};
/** @type {(el: Element) => string} */
const placeOf = (el) =>
  lineage(el).slice(0, 5).map((node) => node.localName + (stable(idOf(node)) ? "#" + idOf(node) : "") + (node.getAttribute("type") ?? "")).join("<");

/** @type {(el: any) => Record<string, Function | undefined>} */
const reactProps = (el) => el[Object.keys(el).find((key) => key.startsWith("__reactProps")) ?? ""] ?? {};
/** The element's own handlers of a click, and those that React, Solid or Svelte keep for it. @type {(el: any) => Function[]} */
const handlersOf = (el) => {
  const props = reactProps(el);
  const kept = [props.onClick, props.onMouseDown, props.onPointerDown, el.$$click, el.__click];
  // React gives an element that has a handler an empty one too, and its root a listener for everything.
  const own = Object.keys(el).some((key) => /^_+react(Listening|Props)/.test(key)) ? [] : [el.onclick, ...(seen.listeners.get(el) ?? [])];
  return [...kept, ...own].filter(Boolean);
};
/** @type {(el: Element) => boolean} */
const heard = (el) => [...lineage(el), el.getRootNode(), el.ownerDocument, window].some((/** @type {any} */ node) => seen.listeners.has(node) || node.onclick);
/** @type {(el: any, type: string, prop: string) => boolean} */
const listens = (el, type, prop) => Boolean(seen.hears.get(el)?.has(type) || el["on" + type] || el["$$" + type] || el["__" + type] || reactProps(el)[prop]);

/** @type {(el: Element) => [number, number]} */
const middleOf = (el) => {
  const box = el.getClientRects()[0] ?? el.getBoundingClientRect();
  return [box.left + box.width / 2, box.top + box.height / 2];
};
/** Whether a click in the middle of an element would land on it. @type {(el: Element) => boolean} */
const hittable = (el) => once(el, hittable, () => {
  const hit = el.getClientRects().length > 0 && /** @type {Document} */ (el.getRootNode()).elementFromPoint(...middleOf(el));
  return Boolean(hit && (lineage(hit).includes(el) || hit.closest("label")?.control === el || hit === hostOf(el)));
});
/** The middle of an element, in the top frame. @type {(el: Element) => {x: number, y: number}} */
const pointOf = (el) => {
  let [x, y] = middleOf(el);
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
  return (modal !== null && !lineage(el).includes(modal)) || (top >= 0 && bottom < (el.ownerDocument.defaultView?.innerHeight ?? 0) && !hittable(el) && !scrolls());
};

/** The elements that a style sheet shows while the pointer is over something around them. @returns {Element[]} */
const shownOnHover = () => {
  /** @type {(sheet: any) => CSSStyleRule[]} */
  const rulesOf = (sheet) => {
    try {
      return [...(sheet.cssRules ?? [])].flatMap((rule) => (rule.selectorText ? rule : rulesOf(rule.styleSheet ?? rule)));
    } catch {
      return []; // it is of another origin
    }
  };
  return [...document.styleSheets].flatMap(rulesOf)
    .filter((rule) => /:hover[ >]+[^,]/.test(rule.selectorText) && (rule.style.visibility === "visible" || !["", "none"].includes(rule.style.display)))
    .flatMap((rule) => {
      try {
        return [...document.querySelectorAll(rule.selectorText.replaceAll(":hover", ""))];
      } catch {
        return []; // nothing is left of it
      }
    });
};
