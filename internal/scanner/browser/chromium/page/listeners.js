// Knows which events each element is heard for: by its own handlers, or by an ancestor's that picks it out.

const CLICK_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"];
const HOVER_EVENTS = ["pointerover", "pointerenter", "mouseover", "mouseenter", "mousemove"];
const FOCUS_EVENTS = ["focus", "focusin"];
const KEY_EVENTS = ["keydown", "keypress", "keyup"];
const EDIT_EVENTS = ["input", "change"];
const LEAVE_EVENTS = ["mouseout", "mouseleave", "blur", "focusout"];
const USER_EVENTS = [...CLICK_EVENTS, ...HOVER_EVENTS, ...FOCUS_EVENTS, ...KEY_EVENTS, ...EDIT_EVENTS, ...LEAVE_EVENTS, "dblclick", "contextmenu"];

/** An element that listens to more types than this is a framework's root. */
const MAX_EVENT_TYPES = 20;
const MAX_SELECTORS = 200;
const MAX_DELEGATES = 20;

/** The selectors by which each holder's listeners pick their targets, by event type. @type {WeakMap<EventTarget, Map<string, Set<string>>>} */
const delegations = sharedWithFrames("delegations");

/** @param {EventTarget} holder @param {string} type @param {string[]} selectors */
function delegate(holder, type, selectors) {
  if (selectors.length === 0 || !USER_EVENTS.includes(type)) return;
  const byType = delegations.get(holder) ?? new Map();
  const known = byType.get(type) ?? new Set();
  delegations.set(holder, byType.set(type, known));
  for (const selector of selectors) if (known.size < MAX_SELECTORS) known.add(selector);
}

/** Reads how a listener tells its targets apart. @param {string} source */
function selectorsIn(source) {
  if (!/\btarget\b|srcElement|composedPath/.test(source)) return [];
  /** @type {(pattern: RegExp, selector: (word: string) => string) => string[]} */
  const each = (pattern, selector) => Array.from(source.matchAll(pattern), (match) => selector(match.at(-1)));
  return [
    ...each(/\.(?:matches|closest|is)\(\s*(["'`])(.{1,200}?)\1/g, (selector) => selector),
    ...each(/(?:\.contains\(|\.hasClass\(|\.className\s*[!=]=+)\s*["'`]([\w-]+)/g, (name) => `.${name}`),
    ...each(/\.id\s*[!=]=+\s*["'`]([\w-]+)/g, (id) => `#${id}`),
    ...each(/\.(?:tagName|nodeName|localName)[\w.()]{0,20}\s*[!=]=+\s*["'`]([\w-]+)/g, (tag) => tag),
    ...each(/\.(?:get|has)Attribute\(\s*["'`](data-[\w-]+)/g, (name) => `[${name}]`),
    ...each(/\.dataset\??\.(\w+)/g, (name) => `[data-${name.replace(/[A-Z]/g, "-$&")}]`),
  ];
}

hook(EventTarget.prototype, "addEventListener", (add, self, args) => {
  if (USER_EVENTS.includes(args[0])) delegate(self ?? window, args[0], selectorsIn(listenerSource(args[1])));
  return Reflect.apply(add, self, args);
});

// A selector that is held in a variable shows only when a listener tries it on an event's target.
for (const name of ["matches", "closest"]) {
  hook(Element.prototype, name, (test, self, args) => {
    if (firing?.currentTarget && firing.target === self) delegate(firing.currentTarget, firing.type, [String(args[0])]);
    return Reflect.apply(test, self, args);
  });
}

/** Each type's handler property, and those in which Svelte and Solid keep theirs. */
const HANDLER_PROPERTIES = USER_EVENTS.map((type) => [type, `on${type}`, `__${type}`, `$$${type}`]);

/** The handlers of each element, as of the latest list of controls. @type {Map<HTMLElement, Map<string, string>>} */
const handlersIn = new Map();

/** Gives the source of each handler that an element has, by event type. @param {HTMLElement} element */
function handlersOf(element) {
  if (!handlersIn.has(element)) handlersIn.set(element, readHandlers(element));
  return handlersIn.get(element);
}

/** @param {any} element */
function readHandlers(element) {
  const added = listeners.get(element);
  const handlers = new Map(added?.size > MAX_EVENT_TYPES ? [] : added);
  const own = Object.keys(element);
  const props = element[own.find((key) => /^__react(?:Props|EventHandlers)/.test(key))] ?? {};
  for (const [name, handler] of Object.entries(props)) {
    if (/^on[A-Z]/.test(name) && handler) handlers.set(name.slice(2).toLowerCase().replace("double", "dbl"), listenerSource(handler));
  }
  for (const [type, property, svelte, solid] of HANDLER_PROPERTIES) {
    // Reading a handler that does not compile reports an error, and gives null.
    const handler = element[property] ?? (own.includes(svelte) ? element[svelte] : own.includes(solid) && element[solid]);
    if (handler) handlers.set(type, listenerSource(handler));
  }
  return new Map([...handlers].filter(([type]) => USER_EVENTS.includes(type)));
}

/** @param {any} holder @param {string} type */
const listensFor = (holder, type) => Boolean(listeners.get(holder)?.has(type) || holder[`on${type}`]);

/** Reports whether a click on the element would reach any listener. @param {HTMLElement} element */
function isClickHeard(element) {
  const path = [element, ...ancestorsOf(element), element.getRootNode(), element.ownerDocument, element.ownerDocument.defaultView ?? window];
  // A slot's own ancestors are not on this path.
  return path.some((holder) => holder["assignedSlot"] || CLICK_EVENTS.some((type) => listensFor(holder, type)));
}

/** Adds what a holder's handler properties and jQuery delegate. @param {any} holder */
function readDelegations(holder) {
  if (holder.nodeType === Node.ELEMENT_NODE && !listeners.has(holder) && handlersOf(holder).size === 0) return;
  const byJQuery = typeof window["jQuery"]?._data === "function" && listeners.has(holder) ? window["jQuery"]._data(holder, "events") : undefined;
  for (const type of USER_EVENTS) {
    if (holder[`on${type}`]) delegate(holder, type, selectorsIn(listenerSource(holder[`on${type}`])));
    if (byJQuery?.[type]) delegate(holder, type, byJQuery[type].flatMap(({ selector }) => selector || []));
  }
}

/** @param {any} holder @param {string} selector @returns {HTMLElement[]} */
function targetsOf(holder, selector) {
  const scoped = selector.replace(/^\s*>/, ":scope >");
  // What listens to every link, as statistics do, makes none of them a control.
  const isSpecific = /[.#]|\[(?!href)/.test(selector);
  try {
    const targets = [...(holder.window === holder ? holder.document : holder).querySelectorAll(scoped)];
    return targets.filter((target) => isSpecific || !target.closest("a[href]")).slice(0, MAX_DELEGATES);
  } catch {
    // It is no selector of CSS, or the holder no part of a document.
    return [];
  }
}

/** Gives the types for which an ancestor listens, by element. @param {HTMLElement[]} elements */
function delegatedTypes(elements) {
  /** @type {Map<HTMLElement, string[]>} */
  const types = new Map();
  const roots = [...new Set(elements.map((element) => element.getRootNode()))];
  for (const holder of [...roots.flatMap((root) => root["defaultView"] ?? []), ...roots, ...elements]) {
    readDelegations(holder);
    for (const [type, selectors] of delegations.get(holder) ?? []) {
      for (const target of [...selectors].flatMap((selector) => targetsOf(holder, selector))) types.set(target, [...(types.get(target) ?? []), type]);
    }
  }
  return types;
}

/** Has the listeners of the whole page show their selectors, by events on its bare background. It reports whether there are any. */
commands.discoverDelegates = () => {
  const holders = document.body ? [window, document, document.documentElement, document.body] : [];
  const heard = USER_EVENTS.filter((type) => holders.some((holder) => listensFor(holder, type)));
  forgetTimers();
  for (const type of heard) fire(document.body, type);
  return heard.length > 0;
};
