// Finds a page's controls, and activates them.

/**
 * @typedef {object} Control
 * @property {string} key the same for the same control, on any page and after a reload
 * @property {string} kind the same for controls that differ only in their labels
 * @property {HTMLElement} element
 * @property {HTMLOptionElement} [option] what to choose in a select
 * @property {string[]} heard the types of event for which something listens on it
 * @property {number} rank lower is activated first
 */

const SUBMIT = "button:not([type=button],[type=reset]), input[type=submit], input[type=image]";
const BUTTON = "button, input[type=submit], input[type=button], input[type=image], summary";
const SELF_ACTING = "summary, [popovertarget], [commandfor]";
const ROLE = "[role=button], [role=tab], [role^=menuitem], [role=option], [role=link], [role=treeitem], [role=combobox], [aria-haspopup], [aria-expanded]";
const BINDING = /^(?:on|(?:data-)?ng-|v-on:|x-on:|@|on-|wire:|phx-)(?:click|dblclick|mouse\w+|change|input|key\w+|submit)|^(?:data-)?hx-(?:get|post|put|patch|delete)$|^routerlink$|^ui-sref$|^data-(?:bs-)?toggle$|^data-action$/;

/** Of controls that differ only in their numbers, such as the rows of a table. */
const MAX_ALIKE = 4;
const MAX_CONTROLS = 400;

/** @param {Element | null} element */
const showsPointer = (element) => Boolean(element) && getComputedStyle(element).cursor === "pointer";

/** Gives the address that a link loads, or "" for anything else. @param {HTMLElement} element */
function destinationOf(element) {
  const link = /** @type {HTMLAnchorElement} */ (element.closest("a[href], area[href]"));
  return link && !/^\s*(?:javascript:|#(?![!/].)|$)/i.test(link.getAttribute("href")) ? String(link.href) : "";
}

/** @param {HTMLElement} element */
const hasBinding = (element) => element.getAttributeNames().some((name) => BINDING.test(name));

/** Reports whether a click is meant to do something, going by the markup alone. @param {HTMLElement} element */
const invitesClick = (element) => element.matches(`${BUTTON}, a[href], area[href], ${ROLE}, [type=checkbox], [type=radio]`) || showsPointer(element);

/**
 * Ranks an element as a control, or gives -1 if it is none.
 * @param {HTMLElement} element
 * @param {string[]} heard the types of event for which something listens on it
 */
function rankOf(element, heard) {
  if (element.matches("html, body, option, [type=reset], [type=hidden], [type=file], [type=password]") || element["control"]) return -1;
  const bound = heard.length > 0 || hasBinding(element);
  const { form } = /** @type {Field} */ (element);
  if (element.matches("form")) return element.querySelector(SUBMIT) ? -1 : 0;
  if (element.matches(BUTTON)) return bound || form || element.matches(SELF_ACTING) || element.closest("a[href]") || isClickHeard(element) ? 0 : -1;
  if (element.matches("textarea") || (form && element.matches(TEXT_FIELD))) return bound ? 2 : -1;
  if (element.matches(FIELD)) return form && !bound ? -1 : 1;
  if (destinationOf(element)) return bound && /^http/.test(destinationOf(element)) ? 3 : -1;
  if (element.matches("a[href^='#']:not([href='#'], [href='#!'])")) return bound || element.matches(ROLE) ? 1 : -1;
  if (element.parentElement?.closest(BUTTON)) return -1;
  if (bound || element.matches("a[href], area[href]")) return 1;
  // Looks count only below a listener whose choice of targets is not known.
  if (element.matches(ROLE)) return isClickHeard(element) ? 1 : -1;
  return showsPointer(element) && !showsPointer(element.parentElement) && isClickHeard(element) ? 2 : -1;
}

/** @param {string} address */
const withoutValues = (address) => address.replace(/([?&][^=&#]*)=[^&#]*/g, "$1");

/**
 * Describes a control, but for its label, by what stays the same between loads and from one record's page to the next.
 * @param {HTMLElement} element
 * @param {string} label
 */
function kindOf(element, label) {
  const form = element.closest("form");
  const own = [...element.attributes].filter(({ name }) => /^(?:id|name|type|href|formaction|aria-label|data-(?!state|v-|active|focus|hover|select|highlight).*)$/.test(name) || BINDING.test(name));
  return [
    element.localName, own.map(({ name, value }) => (name === "href" && label ? withoutValues(value) : value).slice(0, 100)),
    [...handlersOf(element).values()].map((source) => source.slice(0, 200)),
    ancestorsOf(element).slice(0, 12).map((ancestor) => ancestor.localName),
    form && [withoutValues(form.getAttribute("action") ?? location.pathname), [...form.querySelectorAll(FIELD)].map((field) => field.getAttribute("name"))],
  ].join("|").replace(/\d+/g, "0").toWellFormed();
}

/** @returns {Control[]} */
function findControls() {
  const elements = elementsOf(document);
  const delegated = delegatedTypes(elements);
  /** @type {Map<string, number>} */
  const alike = new Map();
  /** @type {Control[]} */
  const controls = [];
  for (const element of elements) {
    if (controls.length >= MAX_CONTROLS) break;
    const heard = [...handlersOf(element).keys(), ...(delegated.get(element) ?? [])];
    const rank = rankOf(element, heard);
    if (rank < 0) continue;
    // The text of a panel that holds other controls changes with them, and does not tell it apart.
    const isPanel = !element.matches(`${BUTTON}, a, form`) && element.querySelector(`${BUTTON}, ${FIELD}, a[href]`);
    const label = isPanel ? "" : labelOf(element);
    const kind = kindOf(element, label);
    const signature = `${label.replace(/\d+/g, "0").toWellFormed()}|${kind}`;
    const options = element.matches("select") ? [.../** @type {Field} */ (element).options].filter((option) => option.value && !option.disabled && !option.defaultSelected) : [undefined];
    for (const option of options) {
      const ordinal = alike.get(signature) ?? 0;
      if (ordinal === MAX_ALIKE) break;
      alike.set(signature, ordinal + 1);
      controls.push({ key: `${signature}|${ordinal}`, kind, element, option, heard, rank: rank + 2 * ordinal });
    }
  }
  return controls;
}

/** The controls as last listed. @type {Control[]} */
let listed = [];

commands.controls = () => {
  fieldsIn.clear();
  handlersIn.clear();
  listed = findControls();
  return listed.map(({ key, kind, element, option, rank }) => {
    const label = option ? normaliseSpace(option.text).toWellFormed() : labelOf(element);
    const inDialog = ancestorsOf(element).some((ancestor) => ancestor.matches(DIALOG));
    return {
      key, kind, label, hints: hintsOf(element, label), link: destinationOf(element), visible: isVisible(element),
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
}

/**
 * Does what a user would do to an element that listens for these types, short of clicking.
 * @param {HTMLElement} element
 * @param {string[]} heard
 */
function excite(element, heard) {
  /** @param {string[]} types */
  const hears = (types) => types.some((type) => heard.includes(type));
  // Leaving would close what arriving opened.
  const arrival = [HOVER_EVENTS, FOCUS_EVENTS].filter(hears).flat();
  const others = ["dblclick", "contextmenu", ...(arrival.length > 0 ? [] : LEAVE_EVENTS)].filter((type) => heard.includes(type));
  for (const type of [...arrival, ...others]) fire(element, type);
  if (element.matches(`${BUTTON}, [type=checkbox], [type=radio]`) || hears(CLICK_EVENTS)) return;
  if (hears(EDIT_EVENTS)) for (const type of EDIT_EVENTS) fire(element, type);
  if (hears(KEY_EVENTS) && !element.matches(FIELD)) press(element, "Enter");
}

/**
 * Types into a field. One in a form gets no Enter, since the policy judges that form by its button.
 * @param {Field} field
 * @param {string[]} heard
 */
function typeInto(field, heard) {
  fill(field);
  excite(field, heard);
  if (heard.includes("click")) click(field);
  if (!field.form && field.matches(TEXT_FIELD)) press(field, "Enter");
  else for (const type of KEY_EVENTS) fire(field, type);
}

/** Activates the control at this index of the last list. @param {number} index */
commands.activate = async (index) => {
  const { element, option, heard } = listed[index];
  const field = /** @type {Field} */ (element);
  forgetTimers();
  if (option) return enter(field, option.value);
  if (element.matches(`${TEXT_FIELD}, textarea`)) return typeInto(field, heard);
  (element.matches(FIELD) && !element.matches("[type=checkbox], [type=radio]") ? [field] : fieldsNear(element)).forEach(fill);
  // A framework enables its button only after it has seen the values.
  await pause(0);
  const form = /** @type {HTMLFormElement} */ (element.matches("form") ? element : field.form);
  // No made-up value fits every pattern, and the server's answer is what counts.
  if (form) form.noValidate = true;
  if (form === element) return HTMLFormElement.prototype.requestSubmit.call(form);
  element.removeAttribute("disabled");
  excite(element, heard);
  if (heard.length === 0 || CLICK_EVENTS.some((type) => heard.includes(type)) || invitesClick(element)) click(element);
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
