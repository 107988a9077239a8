// Does what a user or another site would have to do for a probe to run.

const MAX_TRIGGERS = 10;
const MESSAGE_WAIT_MS = 3000;
const SELECTING_KEY = new RegExp(`^(?:${config.selector_keys.join("|")})$|(?:Type|Name|_type)$`);

/** @type {string[]} */
const messageListeners = [];
/** The frame that posts as another site. @type {HTMLIFrameElement | undefined} */
let messenger;
/** What can be done to the page, as last listed. @type {(() => void)[]} */
let listedTriggers = [];

/** What all screens of a page share. Its fields are tried on the page itself, and not on each route of its fragment. */
const SITE_CHROME = "header, nav, [role=banner], [role=navigation], [role=toolbar], [class*=toolbar i], [class*=navbar i]";
const openedOnRoute = /^#!?\/./.test(location.hash);

const typableFields = () =>
  /** @type {Field[]} */ (elementsOf(document)).filter(
    (field) => field.matches(`${TEXT_FIELD}, textarea`) && !field.disabled && !field.readOnly && !field.form?.querySelector("[type=password]") &&
      !(openedOnRoute && field.closest(SITE_CHROME)),
  );

/** @param {Field} field @param {string} text */
function typeAndSubmit(field, text) {
  enter(field, text);
  if (!press(field, "Enter") || !field.form) return;
  field.form.noValidate = true;
  HTMLFormElement.prototype.requestSubmit.call(field.form);
}

/** Lists the ways to set off the code in which an element has a marker's call. @param {HTMLElement} element */
function triggersOf(element) {
  /** @param {string} code */
  const calls = (code) => markers.some((marker) => code.includes(`${marker}(`));
  /** @type {(() => void)[]} */
  const triggers = [];
  // The browser draws a drop-down list itself, and no user's pointer ever reaches its elements.
  if (element.matches("select:not([multiple], [size]) *")) return triggers;
  for (const { localName, value } of element.attributes) {
    if (!calls(value)) continue;
    if (localName.startsWith("on")) triggers.push(() => fire(element, localName.slice(2)));
    else if (URL.parse(value)?.protocol !== "javascript:") continue;
    else if (element.matches("form")) triggers.push(() => HTMLFormElement.prototype.submit.call(element));
    else triggers.push(() => fire(element, "click"));
  }
  for (const [type, source] of listeners.get(element) ?? []) if (calls(source)) triggers.push(() => fire(element, type));
  return triggers;
}

/**
 * Lists the fields to type text into or, with no text, the elements that hold a probe.
 * It gives the words of each, for the write policy.
 * @param {string} text
 */
commands.triggers = (text) => {
  const found = text
    ? typableFields().map((field) => ({ control: /** @type {HTMLElement} */ (field.form?.querySelector(SUBMIT) ?? field), act: () => typeAndSubmit(field, text) }))
    : elementsOf(document).flatMap((control) => triggersOf(control).map((act) => ({ control, act })));
  listedTriggers = found.map(({ act }) => act);
  return found.slice(0, MAX_TRIGGERS).map(({ control }) => [labelOf(control), ...hintsOf(control, labelOf(control))]);
};

/** @param {number} index in the last list */
commands.trigger = (index) => void listedTriggers[index]();

/** Gives text alone, and as every member that the listeners name, for each word that may select a branch. @param {string} source @param {string} text */
function messagesFor(source, text) {
  const named = Array.from(source.matchAll(/\.([A-Za-z_]\w*)\b(?!\s*\()|[{,]\s*(\w+)(?=\s*[,}:])/g), ([, member, unpacked]) => member ?? unpacked);
  const keys = [...new Set([...config.message_keys, ...named])].slice(0, 60);
  const objects = [text, ...quotedWords(source).slice(0, 12)].map((word) => Object.fromEntries(keys.map((key) => [key, SELECTING_KEY.test(key) ? word : text])));
  return [text, ...objects.flatMap((object) => [object, stringify(object)])];
}

/**
 * Posts text from a host that begins like the one the listeners expect, and is another site's.
 * @param {string} text
 */
commands.post = async (text) => {
  const source = [...messageListeners, listenerSource(window.onmessage)].join("\n");
  const expected = /["'`/^]((?:[a-z0-9-]+\.)+[a-z]{2,})(?=["'`/$])/.exec(source.replaceAll("\\", ""))?.[1] ?? location.hostname.replace(/[^\w.-]/g, "x");
  const scheme = location.protocol === "http:" && source.includes("http://") ? "http" : "https";
  const origin = `${scheme}://${expected}.${markers[0]}.invalid`;
  const messages = messagesFor(source, text);
  const frame = (messenger = Object.assign(document.createElement("iframe"), { src: `${origin}/`, hidden: true }));
  const { port1, port2 } = new MessageChannel();
  frame.onload = () => frame.contentWindow.postMessage(messages, origin, [port2]);
  document.documentElement.append(frame);
  const posted = await new Promise((resolve) => {
    port1.onmessage = () => resolve(true);
    document.addEventListener("securitypolicyviolation", (event) => event.effectiveDirective === "frame-src" && event.disposition === "enforce" && resolve(false));
    later(() => resolve(!frame.isConnected), MESSAGE_WAIT_MS);
  });
  // A page that allows no such frame still gets messages from a window that opened it.
  if (!posted) for (const data of messages) window.dispatchEvent(new MessageEvent("message", { data, origin, source: frame.contentWindow }));
};
