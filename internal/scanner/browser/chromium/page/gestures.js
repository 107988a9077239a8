// Reports what a person does, in a tab that has the binding for it.

const sendGesture = window[`${config.binding}Gesture`];

const CLICKABLE = "a, button, input, summary, [role=button], [role=link], [role=tab], [role=option], [role^=menuitem], [role=checkbox], [onclick]";
const NAMING_ATTRIBUTES = ["data-testid", "data-test", "data-cy", "name", "id", "autocomplete", "aria-label", "placeholder"];

/** Reports whether an attribute's value may be another on the next visit, as a framework's counter or a hash is. */
const looksGenerated = (/** @type {string} */ name, /** @type {string} */ value) =>
  value.length > 80 || /\d{3}|\d[a-f]+\d/i.test(value) || (name === "id" && /[\d:«]|^_r_/.test(value));

/** @param {Element} element @param {string} name */
function attributeSelector(element, name) {
  const value = element.getAttribute(name);
  return value && !looksGenerated(name, value) && !/[\n\r\f]/.test(value) ? `[${name}="${value.replace(/["\\]/g, "\\$&")}"]` : "";
}

/** Gives the way to an element from its nearest ancestor that has a lasting id. @param {Element} element @returns {string} */
function pathTo(element) {
  const { parentElement: parent } = element;
  const tag = CSS.escape(element.localName);
  if (attributeSelector(element, "id") || tag === "body") return tag + attributeSelector(element, "id");
  const place = [...element.parentNode.children].filter((other) => other.localName === element.localName).indexOf(element) + 1;
  return `${parent ? `${pathTo(parent)} > ` : ""}${tag}:nth-of-type(${place})`;
}

/** The fields that have hidden their text, which a button may since have shown. @type {Set<Field>} */
const maskedFields = new Set();

function noteMaskedFields() {
  for (const field of /** @type {Field[]} */ (elementsOf(document).filter((element) => element.matches("input")))) {
    const hidden = field.type === "password" || getComputedStyle(field)["webkitTextSecurity"] !== "none";
    if (hidden || /(?:current|new)-password/.test(field.autocomplete)) maskedFields.add(field);
  }
}

/**
 * Names an element by the most lasting thing that no other has.
 * @param {string} action
 * @param {HTMLElement} element
 * @returns {Step}
 */
function stepOn(action, element) {
  const tag = CSS.escape(element.localName);
  const named = NAMING_ATTRIBUTES.map((name) => attributeSelector(element, name)).filter(Boolean).map((attribute) => tag + attribute);
  const valued = element.matches("[type=radio], [type=checkbox], button") ? named.map((selector) => selector + attributeSelector(element, "value")) : [];
  // A button may change a masked field's type.
  const typed = tag + (maskedFields.has(/** @type {Field} */ (element)) && !element.matches("[type=password]") ? "" : attributeSelector(element, "type"));
  const label = labelOf(element);
  const showsSecret = action === "click" && [...maskedFields].some((field) => field.value && label.includes(field.value));
  /** @type {Step[]} */
  const candidates = [...named, ...valued].map((selector) => ({ action, selector }));
  if (label && !showsSecret && !looksGenerated("text", label)) candidates.push({ action, selector: tag, text: label });
  if (typed !== tag) candidates.push({ action, selector: typed });
  const isOnlyMatch = (/** @type {Step} */ step) => {
    const found = elementsFor(step, top.document);
    return found.length === 1 && found[0] === element;
  };
  return candidates.find(isOnlyMatch) ?? { action, selector: pathTo(element) };
}

/** @param {{problem: string} | Step & {optional?: boolean, masked?: boolean, asks?: string}} gesture */
const tell = (gesture) => sendGesture(stringify(gesture));

/** A field keeps its first description, whatever appears around it as it is filled. @type {WeakMap<Field, Step>} */
const fillSteps = new WeakMap();

/** @param {Field} field */
function noteInput(field) {
  if (field.matches("[type=checkbox], [type=radio]")) return tell(stepOn(field.checked ? "check" : "uncheck", field));
  if (field.matches("select")) return tell({ ...stepOn("select", field), value: field.value });
  if (!field.matches(FIELD) || field.type === "file") return tell({ problem: "field" });
  const boxes = boxesWith(field);
  const [first] = boxes;
  if (!fillSteps.has(first)) fillSteps.set(first, stepOn("fill", first));
  const asks = boxes.length > 1 || ONE_TIME_CODE.test(purposeOf(field)) ? "code" : field === loginFields().username ? "username" : "";
  tell({ ...fillSteps.get(first), value: boxes.map((box) => box.value).join(""), masked: maskedFields.has(field), asks });
}

/** @param {HTMLElement} target */
function noteClick(target) {
  const around = [target, ...ancestorsOf(target)];
  const control = around.find((element) => element.matches(`${CLICKABLE}, ${FIELD}`) || /** @type {HTMLLabelElement} */ (element).control);
  // What such a click does to a field is noted as input.
  if (control?.matches(`${FIELD}, label`) || target.matches("html, body")) return;
  const pointing = around.find((element) => showsPointer(element) && !showsPointer(element.parentElement));
  tell({ ...stepOn("click", control ?? pointing ?? target), optional: !control && !pointing });
}

/** What the masked fields held when the pointer went down. @type {Map<Field, string>} */
let heldBeforeClick = new Map();
/** Enter in a field clicks its form's button, which is then no step of its own. */
let enteredInField = false;

/** @type {Record<string, (event: any, target: any) => unknown>} */
const GESTURE_LISTENERS = {
  input: (_event, target) => noteInput(target),
  // A menu may be gone before the click is complete.
  pointerdown(event, target) {
    enteredInField = false;
    heldBeforeClick = new Map([...maskedFields].map((field) => [field, field.value]));
    if (event.button === 0) noteClick(target);
  },
  keydown(event, target) {
    heldBeforeClick.clear();
    enteredInField = event.key === "Enter" && !event.isComposing && target.matches("input") && target.matches(FIELD);
    if (enteredInField) tell({ ...(fillSteps.get(target) ?? stepOn("enter", target)), action: "enter" });
  },
  click(event, target) {
    if (event.detail === 0 && !enteredInField) noteClick(target);
    // The keys of an on-screen keypad would spell the secret.
    const isKey = labelOf(target).length <= 1;
    later(() => isKey && [...heldBeforeClick].some(([field, held]) => field.value.length === held.length + 1) && tell({ problem: "keypad" }));
  },
};

for (const [type, listener] of Object.entries(sendGesture ? GESTURE_LISTENERS : {})) {
  window.addEventListener(type, (event) => {
    if (!event.isTrusted) return;
    if (window !== top && !window.frameElement) return tell({ problem: "frame" });
    noteMaskedFields();
    listener(event, event.composedPath()[0]);
  }, true);
}
