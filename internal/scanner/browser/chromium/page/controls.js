// Finds a page's controls, and activates them.

/**
 * @typedef {object} Control
 * @property {string} key the same for the same control, on any page and after a reload
 * @property {HTMLElement} element
 * @property {HTMLOptionElement} [option] what to choose in a select
 * @property {number} rank lower is activated first
 */

const SUBMIT = "button:not([type=button],[type=reset]), input[type=submit], input[type=image]";
const BUTTON = "button, input[type=submit], input[type=button], input[type=image], summary";
const ROLE = "[role=button], [role=tab], [role^=menuitem], [role=option], [role=link], [role=treeitem], [role=combobox], [aria-haspopup], [aria-expanded]";
const BINDING = /^(?:on|(?:data-)?ng-|v-on:|x-on:|@|on-|wire:|phx-)(?:click|dblclick|mouse\w+|change|submit)|^(?:data-)?hx-(?:get|post|put|patch|delete)$|^routerlink$|^ui-sref$|^data-(?:bs-)?toggle$|^data-action$/;
/** Events that a click does not bring with it. */
const OTHER_EVENTS = ["mouseenter", "mouseover", "mousemove", "focus", "dblclick", "contextmenu", "mouseout", "mouseleave", "blur"];
const CLICK_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup"];
const ACTIVATION_EVENTS = ["click", "change", ...CLICK_EVENTS, ...OTHER_EVENTS];

/** An element that listens to more types than this is a framework's root. */
const MAX_EVENT_TYPES = 20;
/** Of controls that differ only in their numbers, such as the rows of a table. */
const MAX_ALIKE = 4;
const MAX_CONTROLS = 400;

/** Gives the source of each handler that an element has, by event type. @param {any} element */
function handlersOf(element) {
  const added = listeners.get(element);
  const handlers = new Map(added?.size > MAX_EVENT_TYPES ? [] : added);
  const props = element[Object.keys(element).find((key) => /^__react(?:Props|EventHandlers)/.test(key))] ?? {};
  for (const [name, handler] of Object.entries(props)) {
    if (/^on[A-Z]/.test(name)) handlers.set(name.slice(2).toLowerCase().replace("double", "dbl"), listenerSource(handler));
  }
  for (const type of ACTIVATION_EVENTS) {
    // Reading a handler that does not compile reports an error, and gives null.
    const handler = element[`on${type}`] ?? element[`__${type}`] ?? element[`$$${type}`];
    if (handler) handlers.set(type, listenerSource(handler));
  }
  return new Map([...handlers].filter(([type]) => ACTIVATION_EVENTS.includes(type)));
}

/** Lists the selectors for which jQuery listens on an ancestor. @param {HTMLElement[]} elements */
function delegatedSelectors(elements) {
  const dataOf = window["jQuery"]?._data;
  if (typeof dataOf !== "function") return [];
  const holders = [document, ...elements.filter((element) => listeners.has(element))];
  return holders.flatMap((holder) => dataOf(holder, "events")?.click ?? []).flatMap(({ selector }) => (selector && CSS.supports(`selector(:is(${selector}))`) ? selector : []));
}

/** @param {Element | null} element */
const showsPointer = (element) => Boolean(element) && getComputedStyle(element).cursor === "pointer";

/** Gives the address that a link loads, or "" for anything else. @param {HTMLElement} element */
function destinationOf(element) {
  const link = /** @type {HTMLAnchorElement} */ (element.closest("a[href], area[href]"));
  return link && !/^\s*(?:javascript:|#(?![!/].)|$)/i.test(link.getAttribute("href")) ? String(link.href) : "";
}

/**
 * Ranks an element as a control, or gives -1 if it is none.
 * @param {HTMLElement} element
 * @param {string[]} delegated
 */
function rankOf(element, delegated) {
  if (element.matches("html, body, option, label, [type=reset], [type=hidden], [type=file], [type=password], textarea")) return -1;
  const bound = handlersOf(element).size > 0 || element.getAttributeNames().some((name) => BINDING.test(name)) || delegated.some((selector) => element.matches(selector));
  if (element.matches("form")) return element.querySelector(SUBMIT) ? -1 : 0;
  if (element.matches(BUTTON)) return 0;
  if (element.matches(FIELD)) return /** @type {Field} */ (element).form && (!bound || element.matches(TEXT_FIELD)) ? -1 : 1;
  if (destinationOf(element)) return bound && /^http/.test(destinationOf(element)) ? 3 : -1;
  if (element.matches("a[href^='#']:not([href='#'], [href='#!'])")) return bound || element.matches(ROLE) ? 1 : -1;
  if (element.parentElement?.closest(BUTTON)) return -1;
  if (bound || element.matches(`a[href], area[href], ${ROLE}`)) return 1;
  return showsPointer(element) && !showsPointer(element.parentElement) ? 2 : -1;
}

/** Describes a control by what stays the same between loads. @param {HTMLElement} element */
function signatureOf(element) {
  const form = element.closest("form");
  const own = [...element.attributes].filter(({ name }) => /^(?:id|name|type|href|formaction|aria-label|data-(?!state|v-|active|focus|hover|select|highlight).*)$/.test(name) || BINDING.test(name));
  return [
    element.localName, labelOf(element), own.map(({ value }) => value.slice(0, 100)), [...handlersOf(element).values()].map((source) => source.slice(0, 200)),
    ancestorsOf(element).slice(0, 12).map((ancestor) => ancestor.localName),
    form && [form.getAttribute("action") ?? location.pathname, [...form.querySelectorAll(FIELD)].map((field) => field.getAttribute("name"))],
  ].join("|").replace(/\d+/g, "0").toWellFormed();
}

/** @returns {Control[]} */
function findControls() {
  const elements = elementsOf(document);
  const delegated = delegatedSelectors(elements);
  /** @type {Map<string, number>} */
  const alike = new Map();
  /** @type {Control[]} */
  const controls = [];
  for (const element of elements) {
    const rank = controls.length < MAX_CONTROLS ? rankOf(element, delegated) : -1;
    if (rank < 0) continue;
    const signature = signatureOf(element);
    const options = element.matches("select") ? [.../** @type {Field} */ (element).options].filter((option) => option.value && !option.disabled && !option.defaultSelected) : [undefined];
    for (const option of options) {
      const ordinal = alike.get(signature) ?? 0;
      if (ordinal === MAX_ALIKE) break;
      alike.set(signature, ordinal + 1);
      controls.push({ key: `${signature}|${ordinal}`, element, option, rank: rank + 2 * ordinal });
    }
  }
  return controls;
}

/** The controls as last listed. @type {Control[]} */
let listed = [];

commands.controls = () => {
  fieldsIn.clear();
  listed = findControls();
  return listed.map(({ key, element, option, rank }) => {
    const label = option ? normaliseSpace(option.text).toWellFormed() : labelOf(element);
    const inDialog = ancestorsOf(element).some((ancestor) => ancestor.matches(DIALOG));
    return {
      key, label, hints: hintsOf(element, label), link: destinationOf(element), visible: isVisible(element),
      // What closes a dialog comes after what is in it.
      rank: DISMISS.test(label) ? rank + 10 : rank, in_dialog: inDialog,
    };
  });
};

/** Clicks as a mouse would, but through whatever covers the element. @param {HTMLElement} element */
function click(element) {
  element.closest("a")?.removeAttribute("target");
  const form = /** @type {Field} */ (element).form;
  if (form && /^_blank$/i.test(form.getAttribute("target"))) form.removeAttribute("target");
  for (const type of CLICK_EVENTS) fire(element, type);
  fire(element, "click");
}

/** Activates the control at this index of the last list. @param {number} index */
commands.activate = async (index) => {
  const { element, option } = listed[index];
  const field = /** @type {Field} */ (element);
  forgetTimers();
  if (option) return enter(field, option.value);
  if (element.matches(TEXT_FIELD)) {
    fill(field);
    return void press(field, "Enter");
  }
  fieldsNear(element).forEach(fill);
  // A framework enables its button only after it has seen the values.
  await pause(0);
  const form = /** @type {HTMLFormElement} */ (element.matches("form") ? element : field.form);
  // No made-up value fits every pattern, and the server's answer is what counts.
  if (form) form.noValidate = true;
  if (form === element) return HTMLFormElement.prototype.requestSubmit.call(form);
  element.removeAttribute("disabled");
  const handlers = handlersOf(element);
  for (const type of OTHER_EVENTS) if (handlers.has(type)) fire(element, type);
  click(element);
};

commands.dismiss = () => {
  forgetTimers();
  press(document.activeElement ?? document, "Escape");
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
};

/** Reports whether there was anywhere to scroll. Pages load more at their end. */
commands.scroll = () => {
  const before = scrollY;
  forgetTimers();
  scrollTo({ top: document.documentElement.scrollHeight, behavior: "instant" });
  return scrollY !== before;
};

commands.back = () => {
  forgetTimers();
  history.back();
};
