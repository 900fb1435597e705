// Fills in forms. The values depend only on the page and the field, so each walk types the same.

/** @typedef {HTMLInputElement} Field */
/** @typedef {{selector: string, label: string, kind: string, value: string, old?: string, mark?: string}} Entry */

const submitters = "button:not([type=button], [type=reset]), input[type=submit], input[type=image]";

/** @type {(el: Element) => boolean} */
const submits = (el) => Boolean(/** @type {Field} */ (el).form) && el.matches(submitters);

/** A form's first button. One that stands in it may belong to another. @type {(form: HTMLFormElement | null) => Element | undefined} */
const submitterOf = (form) =>
  form ? [.../** @type {Document} */ (form.getRootNode()).querySelectorAll(submitters)].find((el) => /** @type {Field} */ (el).form === form) : undefined;

/** The fields that a person fills in before using a control. @type {(el: Field) => Field[]} */
const fieldsOf = (el) => {
  if (!el.matches(typed + ", " + buttons)) return [];
  const open = (/** @type {Field} */ field) => field.form === el.form && !field.matches(":disabled, [readonly]") && visible(field);
  const needed = typed + (submits(el) ? ", select, [type=radio]" : ", select:required, [type=radio]:required") + ", [type=checkbox]:required";
  return el.matches(typed) && !el.form ? [el] : /** @type {Field[]} */ (all(el.ownerDocument)).filter((field) => field.matches(needed) && open(field));
};

/** Whether a control is the one that sends its fields. @type {(el: Field) => boolean} */
const sends = (el) => {
  if (el.matches(typed) || submits(el)) return true;
  const group = !el.form && el.matches(buttons) && lineage(el).slice(1, 4).find((node) => node.querySelector(typed));
  return Boolean(group && group.querySelectorAll(buttons).length <= 2);
};

/** Five letters that are the same for the same text. @type {(text: string) => string} */
const lettersFor = (text) => {
  const hash = [...text].reduce((sum, letter) => Math.imul(sum ^ letter.charCodeAt(0), 16777619) >>> 0, 2166136261);
  return [0, 1, 2, 3, 4].map((i) => (i % 2 ? "aeiou"[(hash >>> (5 * i)) % 5] : "bdfgjkmnpqrtvwxz"[(hash >>> (5 * i)) % 16])).join("");
};

/** A * stands for letters that differ from form to form, and a # for ones that differ from field to field. @type {[RegExp, string][]} */
const plausible = [
  [/datetime/, "2030-01-15T10:00"], [/^(date|text).*(birth|\bdob\b)/, "1990-01-15"], [/^date|^text.*\bdate\b/, "2030-01-15"], [/^time/, "10:00"], [/^month/, "2030-01"], [/^week/, "2030-W03"],
  [/^password/, "Walk-through-7"], [/^number/, "2"], [/^textarea/, "Test #"], [/mail/, "*@example.com"], [/\bpass(word)?\b/, "Walk-through-7"], [/\burl\b|website/, "https://example.com/"], [/^tel|phone/, "2025550123"],
  [/zip|postal/, "12345"], [/numeric|decimal|amount|price|quantity|qty|\bage\b/, "2"], [/user ?name|slug|handle|login|\bcode\b/, "test*"],
];

/** @type {(field: Field) => string} */
const about = (field) =>
  [field.type, field.inputMode, field.name, field.id, field.autocomplete, labelOf(field)].join(" ").replace(/([a-z])([A-Z])|_/g, "$1 $2").toLowerCase();

/** What goes into a field, and the letters by which free text is known again. @type {(field: Field, values: string) => {value: string, mark?: string}} */
const valueFor = (field, values) => {
  const page = (location.pathname + location.hash).replace(/\d/g, "") + values;
  const shape = plausible.find(([pattern]) => pattern.test(about(field)))?.[1] ?? "Test #";
  const mark = lettersFor(page + field.name + labelOf(field));
  const [least, most] = [Math.max(field.minLength, 0), field.maxLength > 0 ? field.maxLength : 300];
  const usual = shape.replace("*", lettersFor(page)).replace("#", mark).padEnd(least, "t").slice(0, most);
  if (values === "empty" && !field.required) return { value: "" };
  if (values === "low" && shape === "2") return { value: field.min || "0" };
  if (values === "high" && shape === "2") return { value: field.max || "99999" };
  if (values === "high" && shape === "Test #") return { value: `${usual} O'Neil & "Zoë" `.padEnd(most, "x").slice(0, most) };
  if (field.min && (shape !== "2" || Number(field.min) >= 2 || field.step)) return { value: field.min };
  if (field.max && (shape === "2" ? Number(field.max) < 2 : field.max < usual)) return { value: field.max };
  const probe = /** @type {Field} */ (field.cloneNode());
  const fits = (/** @type {string} */ value) => ((probe.value = value), value !== "" && !probe.validity.patternMismatch);
  const value = [usual, mark, field.placeholder, "12345", "2025550123", "202-555-0123", mark.toUpperCase()].find(fits) ?? usual;
  return { value, mark: shape === "Test #" && value.includes(mark) ? mark : undefined };
};

/** Sets a value, with the events that a keyboard causes. @type {(field: Field, value: string) => void} */
const enter = (field, value) => {
  const shared = { bubbles: true, composed: true, cancelable: true };
  const press = (/** @type {string} */ type) => field.matches(typed) && field.dispatchEvent(new KeyboardEvent(type, { ...shared, key: value.at(-1) ?? "Backspace" }));
  field.focus({ preventScroll: true });
  press("keydown");
  // React sees a new value only if it goes past the setter that it has put on the element.
  Reflect.set(Object.getPrototypeOf(field), "value", value, field);
  field.dispatchEvent(new InputEvent("input", { ...shared, inputType: "insertText", data: value }));
  press("keyup");
  field.dispatchEvent(new Event("change", shared));
};

/** @type {(field: Element) => HTMLOptionElement[]} */
const otherOptions = (field) => [.../** @type {HTMLSelectElement} */ (field).options].filter((o) => !o.disabled && !o.selected && o.value);

/** @type {(field: Field, index: number) => Entry | undefined} */
const choose = (field, index) => {
  const option = otherOptions(field)[index];
  const entry = option && { selector: selectorOf(field), label: labelOf(field), kind: "choose", value: tidy(option.label) };
  if (option) enter(field, option.value);
  return entry;
};

/** Fills in one field, if a person would. With overwrite, that may be one that has words in it. @type {(field: Field, values: string, overwrite: boolean) => Entry | undefined} */
const fill = (field, values, overwrite) => {
  const named = { selector: selectorOf(field), label: labelOf(field) };
  if (field.matches("select")) return field.value || (values === "empty" && !field.required) ? undefined : choose(field, 0);
  if (!field.matches(typed)) {
    const group = /** @type {Field[]} */ ([...(field.form ?? document).querySelectorAll("[type=radio]")]).filter((other) => other.name === field.name);
    if ([field, ...group].some((one) => one.checked) || (values === "empty" && !field.required)) return;
    field.click();
    return { ...named, kind: "check", value: "" };
  }
  const [old, { value, mark }] = [field.value, valueFor(field, values)];
  const free = valueFor(field, "").mark && /\p{L}/u.test(old) && !/^\s*[{[<]|^\S*[/_:@]\S*$/.test(old);
  // A name to log in with stays, or there would be no way back in.
  if (old && !(overwrite && (free || (values && !/user ?name|login|mail|pass/.test(about(field)))))) return;
  if (value !== old) enter(field, value);
  return { ...named, kind: "type", value, old, mark };
};

/** The other values with which a control is tried. @type {(el: Field) => string[]} */
const variantsOf = (el) => {
  if (el.matches("select")) return listens(el, "change", "onChange") ? otherOptions(el).slice(1, 6).map((_, i) => `option ${i + 2}`) : [];
  const first = !submits(el) || submitterOf(el.form) === el;
  const fields = first && sends(el) ? fieldsOf(el).filter((field) => field.matches(typed)) : [];
  const differs = (/** @type {string} */ values) => (/** @type {Field} */ field) => {
    const { value } = valueFor(field, values);
    return values === "empty" ? value === "" : /^-?[\d.]+$/.test(value) ? value !== valueFor(field, "").value : value.includes("O'");
  };
  return ["empty", "low", "high"].filter((values) => fields.some(differs(values)));
};

/** The form with which one logs in, if the page has one. One that makes an account is none. */
const loginForm = () => {
  const fields = /** @type {Field[]} */ (all(document)).filter((el) => el.matches(typed) && visible(el));
  for (const password of fields.filter((field) => field.type === "password")) {
    const own = fields.filter((field) => field.form === password.form);
    const user = own.slice(0, own.indexOf(password)).findLast((field) => /^(text|email|tel)$/.test(field.type));
    const later = /** @type {Field[]} */ (all(password.ownerDocument)).filter(
      (el) => el.matches(buttons) && visible(el) && (el.form ?? null) === password.form && password.compareDocumentPosition(el) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
    const entering = /(log|sign)[ _-]?(in|on)|session|current-password|authenticat/i;
    const submit = later.find(submits) ?? later.find((el) => entering.test(labelOf(el)));
    const label = submit ? labelOf(submit) : "";
    const around = [location.pathname, location.hash, password.form?.getAttribute("action"), password.form?.getAttribute("id"), password.autocomplete, document.querySelector("h1, h2")?.textContent];
    const other = /sign[ _-]?up|regist|create|join|save|update|change|delete|reset/i.test(label) || own.filter((field) => field.type === "password").length > 1;
    if (user && own.length <= 3 && !other && entering.test([label, ...around].join(" "))) {
      return { user: selectorOf(user), password: selectorOf(password), submit: submit ? selectorOf(submit) : "", name: [labelOf(user), labelOf(password), label].join("|") };
    }
  }
  return null;
};
