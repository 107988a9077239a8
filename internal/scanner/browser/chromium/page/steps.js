// Takes the recorded steps of a login.

/** @typedef {{action: string, selector: string, text?: string, value?: string}} Step */

/**
 * Lists the elements that a step may mean. A page may hide a box or a select, and draw its own.
 * @param {Step} step
 * @param {Document} root
 */
function elementsFor({ action, selector, text }, root = document) {
  const matching = elementsOf(root).filter((element) => element.matches(selector) && (!text || labelOf(element) === text));
  const shown = matching.filter(isVisible);
  return shown.length > 0 || !["check", "uncheck", "select"].includes(action) ? shown : matching;
}

/** Lists the row of one-character boxes that a field is in, or else the field alone. @param {Field} field */
function boxesWith(field) {
  if (field.maxLength !== 1) return [field];
  const rows = ancestorsOf(field).map((ancestor) => /** @type {Field[]} */ ([...ancestor.querySelectorAll("input[maxlength='1']")]));
  return rows.find((row) => row.length >= 4) ?? [field];
}

/** @type {Record<string, (element: any, value: string) => unknown>} */
const STEP_ACTIONS = {
  fill(field, value) {
    const boxes = boxesWith(field);
    boxes.forEach((box, i) => enter(box, boxes.length > 1 ? value.charAt(i) : value));
  },
  select: (field, value) => enter(field, value),
  check: (box) => box.checked || box.click(),
  uncheck: (box) => box.checked && box.click(),
  click: (element) => click(element),
  enter(field) {
    if (!press(field, "Enter") || !field.form) return;
    const button = [...field.form.elements].find((element) => element.matches(SUBMIT));
    if (button) click(button);
    else HTMLFormElement.prototype.requestSubmit.call(field.form);
  },
};

/** @param {Step} step */
const readyElement = (step) => elementsFor(step).find((element) => !element.matches(":disabled"));

/** @param {Step} step @returns {"ready" | "absent" | "malformed"} */
commands.findStep = (step) => {
  try {
    return readyElement(step) ? "ready" : "absent";
  } catch {
    return "malformed";
  }
};

/** @param {Step} step */
commands.takeStep = (step) => {
  forgetTimers();
  STEP_ACTIONS[step.action](readyElement(step), step.value ?? "");
};
