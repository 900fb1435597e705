// Judges what a page shows, as a person would. In doubt, each of these says that all is well.

/** The heading with which a page says that there is no such page, or "". @type {(shown: Element[]) => string} */
const notFound = (shown) => {
  const says = /^\W*((oops|sorry|whoops|error|uh.oh)\W*)*(404\W*(error\W*)?)?((th(is|at|e) )?(page|route|url)( you('re| are| were) looking for| you requested)? (was |is )?(not found|(could|can) ?(not|n't) be found|does ?(not|n't) exist)|not found|no such page|nothing to see here|(?<=404\W*))\W*(404\W*)?$/i;
  const headings = shown.filter((el) => el.matches("h1, h2, h3, h4, [role=heading]") && !el.closest(sharedParts));
  const texts = shown.filter((el) => !el.closest(`${sharedParts}, header, footer, aside, a, button`)).map(ownText).filter(Boolean);
  // An article about such errors has more to say.
  if (texts.join(" ").length > 400) return "";
  return [...headings.slice(0, 3).map((el) => tidy(/** @type {HTMLElement} */ (el).innerText)), ...(texts.length <= 2 ? texts : [])].find((text) => says.test(text.replaceAll("’", "'"))) ?? "";
};

/** Whether a page has nothing of its own: only links, and what every page has. @type {(shown: Element[]) => boolean} */
const bare = (shown) => !shown.some((el) => (ownText(el) || el.matches("img, canvas, video, iframe, input")) && !el.closest(`${sharedParts}, header, footer, aside, a, button`));

/** Whether an element shows a name of which one part is missing, as "Ann null". Alone, null may well be meant. @type {(el: Element, text: string) => boolean} */
const halfAName = (el, text) =>
  /^((\p{Lu}\p{Ll}+\.?,? ){1,2}null|null,? (\p{Lu}\p{Ll}+|null))[.!]?$/u.test(text) && Boolean(el.closest("td, dd, h1, header, nav")) && !el.closest("label, button") &&
  !/\b(allow|accept|set|not|is|default|return|value|pointer|check|type|object|island|hypothes)/i.test(text) &&
  /^(en|$)/i.test(document.documentElement.lang) && !/\b(sql|json|schema|column|nullable|database|boolean)/i.test(document.body.innerText);

/** Where a page shows what JavaScript makes of a value that is missing. @type {(shown: Element[]) => object[]} */
const junk = (shown) => {
  const word = /\[object (Object|Promise)\]|(?<![\p{L}"'`“‘=_])(undefined|NaN|Invalid Date)(?![\p{L}"'`”’_(])/u;
  const prose = /\b(is|are|was|were|be|been|not|returns?|an?|the|or|nor|as|if|left|remains?|vs\.?|about|why|what|null,?) (undefined|NaN|\[object)|(undefined|NaN|Object\]) (is|are|or|vs|in|behaviou?r|variable|value|reference|symbol|method|function|index|error|propert)|Invalid Date\W+\w/i;
  // A page with code on it may well speak of these.
  if (shown.some((el) => el.matches("pre, code") && (el.matches("pre") || word.test(el.textContent ?? "")))) return [];
  return shown.flatMap((el) => {
    const text = el.matches(typed) ? /** @type {Field} */ (el).value : ownText(el);
    const found = word.exec(text)?.[0] ?? (halfAName(el, text) ? "null" : undefined);
    if (!found || el.closest("code, kbd, samp, var, q, blockquote, textarea, option, [contenteditable]") || (found === "Invalid Date" && el.closest("form, [role=alert]") && !el.matches(typed))) return [];
    const sentence = el.matches("b, i, em, strong, span, a") ? tidy(el.parentElement?.innerText) : text;
    if (text.split(" ").length > 12 || prose.test(sentence)) return [];
    const place = lineage(el).slice(0, 4).map((node) => [node.localName, ...[idOf(node), ...node.classList].filter(stable).slice(0, 1)].join(".")).join("<");
    return { selector: selectorOf(el), word: found, text: text.slice(0, 120), place, shared: el.closest(sharedParts) !== null };
  }).slice(0, 20);
};

/**
 * What lies over the whole of a control for no reason that a person could see. A dialog, its backdrop, a menu, a veil,
 * a notice and another control all have one.
 * @type {(el: Element) => Element | null}
 */
const coverOf = (el) => {
  const root = /** @type {Document} */ (el.getRootNode());
  const [cover, ...below] = root.elementsFromPoint(...middleOf(el));
  const box = el.getBoundingClientRect();
  if (!cover || !below.includes(el) || cover.contains(el) || el.contains(cover) || box.width < 8 || box.height < 8) return null;
  if (!el.matches(`a[href], ${buttons}, ${typed}, select`) || !el.checkVisibility({ opacityProperty: true }) || el.closest("[aria-hidden=true], [aria-busy=true]")) return null;
  const corners = [0.1, 0.9].flatMap((x) => [0.2, 0.8].map((y) => root.elementFromPoint(box.left + x * box.width, box.top + y * box.height)));
  const layer = lineage(cover).findLast((node) => !node.contains(el) && node.getRootNode() === root) ?? cover;
  const parts = [layer, ...all(layer)].filter(visible);
  const color = getComputedStyle(cover).backgroundColor;
  const alpha = Number(/^rgba.*, ([\d.]+)\)$|\/ ([\d.]+)\)$/.exec(color)?.slice(1).join("") ?? 1) * Number(getComputedStyle(cover).opacity);
  // What is drawn above the cover is what the cover is there for.
  const above = () => all(el.ownerDocument).some((other) => other.matches(controls) && visible(other) && hittable(other) && root.elementsFromPoint(...middleOf(other)).includes(cover));
  const reason =
    corners.some((hit) => hit?.closest(controls) === el) || (alpha > 0.25 && alpha < 1) || cover.closest(`${controls}, label`) || getComputedStyle(cover).backdropFilter !== "none" ||
    parts.some((part) => part.matches(`${controls}, img, video, iframe, canvas, svg`) || ownText(part) || handlersOf(part).length > 0 || part.getAnimations().length > 0) ||
    /load|spin|busy|disabl|lock|skeleton|splash/i.test(layer.getAttribute("class") + idOf(layer)) || /wait|progress|not-allowed/.test(getComputedStyle(cover).cursor) ||
    [...el.ownerDocument.querySelectorAll("dialog, [role=dialog], [role=alertdialog], [role=menu], [role=listbox], [aria-modal=true]")].some(visible) || above();
  return reason ? null : cover;
};

/** What a page holds, by which a save is judged. @type {(selectors: string[]) => object} */
const contents = (selectors) => {
  const elements = all(document).filter((el) => !el.matches("script, style"));
  const notices = "[role=alert], [role=status], [aria-live], [class*=alert], [class*=flash], [class*=toast], [class*=notif], .messages, .messagelist";
  const rows = elements.filter((el) => el.matches("li, tbody > tr, article, [role=row], [role=listitem]") && !el.closest(`${sharedParts}, header, footer, ${notices}`) && visible(el));
  return {
    url: location.href,
    text: document.body?.innerText ?? "",
    held: elements.map((el) => (el.matches(typed) ? /** @type {Field} */ (el).value : ownText(el))).join("\n").toLowerCase(),
    headings: elements.filter((el) => el.matches("h1, h2, h3, legend, caption, th") && visible(el)).map((el) => tidy(el.textContent)).join("\n"),
    rows: rows.map((el) => tidy(el.textContent).toLowerCase()),
    values: Object.fromEntries(selectors.flatMap((selector) => (elementAt(selector) ? [[selector, String(elementAt(selector)?.value)]] : []))),
    paged: elements.some((el) => el.matches("a[href], button") && visible(el) && !el.closest(":disabled, .disabled") && (/^\W*(next|older|(load|show|see|view) (more|all)|2)\b|^[»›>]+$/i.test(labelOf(el)) || /[?&]page=/.test(el.getAttribute("href") ?? ""))),
    invalid: elements.some((el) => el.matches("[aria-invalid=true], .is-invalid, .has-error, .error, .errorlist, .errornote, .alert-danger") && visible(el)),
  };
};

/** How the page at an address is made, whatever its words. Null if that cannot be told. @type {(address: string) => Promise<object | null>} */
const outlineOf = async (address) => {
  try {
    const response = await fetch(address, { redirect: "manual", headers: { accept: "text/html" }, signal: AbortSignal.timeout(4000) });
    const source = response.headers.get("content-type")?.includes("html") ? await response.text() : "";
    const parts = [...new DOMParser().parseFromString(source, "text/html").querySelectorAll("*")].map((el) => {
      const code = el.getAttributeNames().filter((name) => /^(on|href$|action$|id$)/.test(name)).map((name) => el.getAttribute(name));
      const text = el.matches("script") ? el.textContent : /undefined|NaN|\[object|not found/i.exec(ownText(el));
      return [el.parentElement?.localName, el.localName, el.getAttribute("src"), [...code, text].join().replace(/\d+/g, "")].join();
    });
    return { shape: response.status + lettersFor([...new Set(parts)].sort().join("\n")), source: source && lettersFor(source) + source.length };
  } catch {
    return null;
  }
};
