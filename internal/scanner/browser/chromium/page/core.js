// The files of this folder run in one closure, before any script of every
// document. The closure's parameter is `config`.

/**
 * @typedef {object} Config
 * @property {string} binding name of the function that reports to the scanner
 * @property {string} marker goes into the values of fields
 * @property {Stored[]} storage entries to begin with
 * @property {string} bearer the session's token, or ""
 * @property {string[]} origins those in scope
 * @property {Record<string, string>} patterns the lexicon's topic "browser", like the two lists below
 * @property {string[]} message_keys
 * @property {string[]} selector_keys
 *
 * @typedef {{origin: string, per_tab?: boolean, key: string, value: string}} Stored
 */

/** What the scanner may call, by name. Each file adds its own. @type {Record<string, Function>} */
const commands = Object.create(null);

// A page may replace any of these.
const { stringify } = JSON;
const later = window.setTimeout.bind(window);
const now = performance.now.bind(performance);
const sourceOf = Function.prototype.call.bind(Function.prototype.toString);
const send = window[config.binding];

Object.defineProperty(window, Symbol.for(config.binding), {
  /** @type {(name: string, args: unknown[]) => Promise<string>} */
  value: async (name, args) => {
    const answer = await commands[name](...args);
    return stringify(answer ?? null);
  },
});

/**
 * Tells the scanner of something at once, since the document may be gone before it asks.
 * @param {string} kind
 * @param {string} value
 */
function report(kind, value) {
  send?.(stringify({ kind, page: location.href, value }));
}

/**
 * Puts `around` in the place of a method. It gets the original, the receiver and the arguments.
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, self: any, args: any[]) => unknown} around
 */
function hook(owner, name, around) {
  owner[name] = new Proxy(owner[name], { apply: around });
}

/**
 * Gives a table that the frames of one origin share, since the top one lists the controls of all.
 * @param {string} name
 * @returns {WeakMap<any, any>}
 */
function sharedWithFrames(name) {
  const key = Symbol.for(`${config.binding}.${name}`);
  const table = window.frameElement?.ownerDocument.defaultView?.[key] ?? new WeakMap();
  Object.defineProperty(window, key, { value: table });
  return table;
}

/** @param {number} ms @returns {Promise<void>} */
const pause = (ms) => new Promise((resolve) => later(resolve, ms));

/** @param {string | null | undefined} text */
const normaliseSpace = (text) => (text ?? "").replace(/\s+/g, " ").trim();

/** Compiles a pattern of the lexicon. @param {string} name */
const wordPattern = (name) => new RegExp(config.patterns[name], "i");

const MAX_ELEMENTS = 20000;

/**
 * Lists the elements under root, with those of open shadow roots and same-origin frames.
 * @param {ParentNode} root
 * @param {HTMLElement[]} found
 * @returns {HTMLElement[]}
 */
function elementsOf(root, found = []) {
  for (const element of /** @type {NodeListOf<HTMLIFrameElement>} */ (root.querySelectorAll("*"))) {
    if (found.length >= MAX_ELEMENTS) break;
    found.push(element);
    if (element.shadowRoot) elementsOf(element.shadowRoot, found);
    if (element.contentDocument) elementsOf(element.contentDocument, found);
  }
  return found;
}

/** Lists an element's ancestors, nearest first, across shadow roots. @param {Element} element */
function ancestorsOf(element) {
  /** @type {HTMLElement[]} */
  const ancestors = [];
  for (let node = element; (node = node.parentElement ?? /** @type {ShadowRoot} */ (node.parentNode)?.host); ) {
    ancestors.push(/** @type {HTMLElement} */ (node));
  }
  return ancestors;
}

/** @param {Element} element */
const isVisible = (element) => element.checkVisibility({ visibilityProperty: true });

/** The event that fire is dispatching. @type {Event | undefined} */
let firing;

/**
 * Dispatches an event of the class that its type calls for.
 * @param {EventTarget} target
 * @param {string} type
 */
function fire(target, type) {
  const init = { bubbles: true, cancelable: true, composed: true };
  const Class = /^pointer/.test(type) ? PointerEvent : /^mouse|click$|^contextmenu$/.test(type) ? MouseEvent : /^key/.test(type) ? KeyboardEvent : Event;
  firing = new Class(type, init);
  return target.dispatchEvent(firing);
}

/**
 * Presses a key, and reports whether the page left it its default action.
 * @param {EventTarget} target
 * @param {"Enter" | "Escape"} key
 */
function press(target, key) {
  const keyCode = key === "Enter" ? 13 : 27;
  const init = { key, code: key, keyCode, which: keyCode, bubbles: true, cancelable: true, composed: true };
  return ["keydown", "keypress", "keyup"].map((type) => target.dispatchEvent(new KeyboardEvent(type, init))).every(Boolean);
}
