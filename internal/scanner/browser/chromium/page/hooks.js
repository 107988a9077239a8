// Watches what a page asks of the browser.

/** The source of each target's first listener, by event type. @type {WeakMap<EventTarget, Map<string, string>>} */
const listeners = sharedWithFrames("listeners");

const MAX_SOURCE = 8000;

/** @param {any} listener a function, or an object with handleEvent */
function listenerSource(listener) {
  const handler = typeof listener === "function" ? listener : listener?.handleEvent;
  return typeof handler === "function" ? sourceOf(handler).slice(0, MAX_SOURCE) : "";
}

hook(EventTarget.prototype, "addEventListener", (add, self, args) => {
  const [type, listener] = args;
  const target = self ?? window;
  if (target === window && type === "message") {
    report("listener", listenerSource(listener));
  } else if (target instanceof Node || target === window) {
    const known = listeners.get(target) ?? new Map();
    if (!known.has(type)) listeners.set(target, known.set(type, listenerSource(listener).slice(0, 200)));
  }
  return Reflect.apply(add, self, args);
});

const nativeOpen = window.open;

// A job has one tab. The address of another is reported, and the page gets a stand-in.
hook(window, "open", (_open, _self, [address]) => {
  /** @param {unknown} to */
  const go = (to) => {
    const url = to ? URL.parse(String(to), document.baseURI) : null;
    if (url) report("window", url.href);
  };
  go(address);
  const place = Object.defineProperty({ assign: go, replace: go }, "href", { set: go });
  const standIn = { closed: false, document: document.implementation.createHTMLDocument(), focus() {}, blur() {}, close() {}, postMessage() {} };
  return Object.defineProperty(standIn, "location", { get: () => place, set: go });
});

// Printing would stop the page until a dialog is closed.
hook(window, "print", () => undefined);

// These speak UDP, which no HTTP proxy carries. The browser's flags forbid that too.
for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"]) delete window[name];
