// Makes elements, and brings those that are shown up to date. A text only ever becomes a text node.

const handlers = /** @type {const} */ (["onclick", "oninput", "onsubmit"]);

/** @param {Child[]} children @returns {Node[]} */
export const nodes = (children) =>
  children.flatMap((c) => (Array.isArray(c) ? nodes(c) : c instanceof Node ? [c] : c || c === 0 ? [new Text(String(c))] : []));

/** Makes an element.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {Attributes} attributes @param {Child[]} children */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Object.assign(element, { [name]: value });
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodes(children));
  return element;
}

/** What two nodes share if one is a later drawing of the other. A data-key tells like elements apart. @param {Node} node */
const identity = (node) => (node instanceof HTMLElement ? `${node.tagName} ${node.dataset.key ?? node.classList[0]}` : node.nodeName);

/** Changes what an element holds, and no more than it must. So the focus, the selection and what has been typed all stay.
 * @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  const shown = Map.groupBy(element.childNodes, identity);
  const wanted = nodes(children).map((fresh) => update(shown.get(identity(fresh))?.shift(), fresh));
  for (const stale of [...shown.values()].flat()) {
    if (stale.contains(document.activeElement)) holdFocus(element);
    stale.remove();
  }
  let next = element.firstChild;
  for (const node of wanted) {
    if (node === next) next = next.nextSibling;
    else element.insertBefore(node, next);
  }
}

/** Returns the node to show. One with data-own looks after its own content, and a reader opens and closes what folds.
 * @param {Node | undefined} old @param {Node} fresh */
function update(old, fresh) {
  if (old instanceof HTMLElement && fresh instanceof HTMLElement) {
    for (const name of old.getAttributeNames()) {
      if (!fresh.hasAttribute(name) && name !== "open" && name !== "tabindex") old.removeAttribute(name);
    }
    for (const { name, value } of fresh.attributes) {
      if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    }
    Object.assign(old, Object.fromEntries(handlers.map((name) => [name, fresh[name]])));
    if (!old.hasAttribute("data-own")) fill(old, [...fresh.childNodes]);
  } else if (old && old.nodeValue !== fresh.nodeValue) {
    old.nodeValue = fresh.nodeValue;
  }
  return old ?? fresh;
}

/** Focuses an element, also one that is no control. @param {Element | null | undefined} element */
export function holdFocus(element, preventScroll = true) {
  if (!(element instanceof HTMLElement)) return;
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus({ preventScroll });
}
