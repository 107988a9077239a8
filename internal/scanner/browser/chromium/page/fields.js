// Fills fields with values that pass ordinary validation.

/** @typedef {HTMLInputElement & Pick<HTMLSelectElement, "options" | "selectedOptions">} Field */

const FIELD = "input:not([type=hidden],[type=submit],[type=button],[type=image],[type=reset]), textarea, select";
const TEXT_FIELD = "input:is(:not([type]),[type=''],[type=text],[type=search],[type=email],[type=tel],[type=url],[type=number])";

/** @type {Record<string, string>} */
const VALUE_BY_TYPE = {
  email: `${config.marker}@example.invalid`,
  url: `https://${config.marker}.invalid/`,
  password: `${config.marker}-Aa1!`,
  tel: "2025550100",
  date: "2020-01-15",
  "datetime-local": "2020-01-15T12:00",
  month: "2020-01",
  week: "2020-W03",
  time: "12:00",
};

/** What a plain text field's name says about its type. @type {[RegExp, string][]} */
const VALUE_BY_NAME = [
  [wordPattern("email_field"), VALUE_BY_TYPE.email],
  [wordPattern("url_field"), VALUE_BY_TYPE.url],
  [wordPattern("phone_field"), VALUE_BY_TYPE.tel],
  [wordPattern("postcode_field"), "10001"],
  [wordPattern("date_field"), VALUE_BY_TYPE.date],
  [wordPattern("number_field"), "1"],
];

/** Gives the words that say what a field is for. @param {Field} field */
function purposeOf(field) {
  const attributes = ["name", "id", "autocomplete", "placeholder", "aria-label", "inputmode"].map((name) => field.getAttribute(name));
  return normaliseSpace([...attributes, field.labels?.[0]?.textContent].join(" ").replaceAll("_", " "));
}

/** @param {Field} field */
function valueFor(field) {
  if (field.type === "number") return field.min || (field.max && Number(field.max) < 1 ? field.max : "1");
  const purpose = purposeOf(field);
  const value = VALUE_BY_TYPE[field.type] ?? VALUE_BY_NAME.find(([name]) => name.test(purpose))?.[1] ?? config.marker;
  if (/^(?:date|month|week|time)/.test(field.type)) return field.min || value;
  return value.padEnd(Math.min(field.minLength, 500), "x").slice(0, field.maxLength > 0 ? field.maxLength : undefined);
}

/**
 * Enters a value as typing would.
 * @param {Field} field
 * @param {string} value
 */
function enter(field, value) {
  field.focus({ preventScroll: true });
  // Frameworks put their own setter on the element, and ignore a value that passed through it.
  Reflect.set(Object.getPrototypeOf(field), "value", value, field);
  for (const type of ["input", "keyup", "change"]) fire(field, type);
  field.blur();
}

/** Gives the option that a select has, or would get by being filled. @param {Field} select */
const choiceOf = (select) => (select.value ? select.selectedOptions[0] : [...select.options].find((option) => option.value && !option.disabled));

/** Fills an empty field. What a field already holds is the user's, and stays. @param {Field} field */
function fill(field) {
  if (field.disabled || field.readOnly) return;
  switch (field.type) {
    case "checkbox":
    case "radio":
      if (field.validity.valueMissing) field.click();
      return;
    case "file": {
      if (field.files.length > 0) return;
      const chosen = new DataTransfer();
      chosen.items.add(new File([config.marker], `${config.marker}.txt`, { type: "text/plain" }));
      field.files = chosen.files;
      fire(field, "change");
      return;
    }
    default: {
      const value = field.value ? "" : field.matches("select") ? choiceOf(field)?.value : valueFor(field);
      if (value) enter(field, value);
    }
  }
}

/** The fields in each container, as of the latest list of controls. @type {Map<Element, Field[]>} */
const fieldsIn = new Map();

/** Lists the fields that belong with a control: its form's, or else the nearest ones outside any form. @param {HTMLElement} control */
function fieldsNear(control) {
  if (destinationOf(control) || control.matches(FIELD)) return [];
  const form = /** @type {Field} */ (control).form ?? control.closest("form");
  for (const container of form ? [form] : ancestorsOf(control)) {
    const fields = fieldsIn.get(container) ?? /** @type {Field[]} */ (elementsOf(container.shadowRoot ?? container).filter((element) => element.matches(FIELD)));
    fieldsIn.set(container, fields);
    // A select that acts by itself is a control, and is judged as one.
    const own = form ? fields : fields.filter((field) => !field.form && !(field.matches("select") && handlersOf(field).has("change")));
    if (own.length > 0) return own.slice(0, 100);
  }
  return [];
}
