// Puts a probe's values where the page's scripts read, and notes what they read.

/**
 * @typedef {object} Probe
 * @property {string[]} markers
 * @property {string} [window_name]
 * @property {string} [cookie]
 * @property {Stored[]} [storage]
 */

const noted = new Set();

/** @param {string} source a Source of the port @param {unknown} name */
function noteRead(source, name = "") {
  if (typeof name !== "string" || noted.has(source + name) || noted.size > 200) return;
  noted.add(source + name);
  report("read", stringify({ source, name }));
}

/** Lists the short words that a script has in quotes. @param {string} source */
const quotedWords = (source) => [...new Set(Array.from(source.matchAll(/["'`]([\w.:-]{2,60})=?["'`]/g), ([, word]) => word))];

/** @param {string | undefined} injected */
function watchCookies(injected) {
  const { get, set } = Object.getOwnPropertyDescriptor(Document.prototype, "cookie");
  Object.defineProperty(Document.prototype, "cookie", {
    set,
    get() {
      noteRead("cookies");
      const real = get.call(this);
      if (!injected) return real;
      // A cookie that is not set yet is named only in the script that looks for it.
      const sought = [...document.scripts].filter(({ text }) => /cookie/i.test(text)).flatMap(({ text }) => quotedWords(text));
      const present = real.split("; ").filter(Boolean).map((/** @type {string} */ pair) => pair.split("=")[0]);
      return [...new Set([...present, ...sought.slice(0, 40)])].map((name) => `${name}=${injected}`).join("; ");
    },
  });
}

/** @param {Stored[]} injected */
function watchStorage(injected) {
  const areas = storageAreas();
  /** @param {Storage} self @param {unknown} key */
  const note = (self, key) => noteRead(areas.find(({ area }) => area === self)?.perTab ? "sessionStorage" : "localStorage", key);
  for (const { area, perTab } of areas) {
    for (const entry of injected) if (Boolean(entry.per_tab) === perTab) setItem.call(area, entry.key, entry.value);
  }
  hook(Storage.prototype, "getItem", (get, self, args) => {
    note(self, args[0]);
    return Reflect.apply(get, self, args);
  });
  Object.setPrototypeOf(Storage.prototype, new Proxy(Object.getPrototypeOf(Storage.prototype), {
    get(base, key, self) {
      if (!(key in base)) note(self, key);
      return storedUnder(self, key) ?? Reflect.get(base, key, self);
    },
  }));
}

/** Runs before the page's own scripts. @param {Probe} probe */
commands.arm = (probe) => {
  if (!config.origins.includes(window.origin)) return;
  markers = probe.markers;
  for (const marker of markers) Object.defineProperty(window, marker, { value: () => report("ran", marker) });
  if (window === top) window.name = probe.window_name ?? "";
  window.addEventListener("securitypolicyviolation", (event) => {
    if (event.disposition === "enforce" && /^script-src/.test(event.effectiveDirective)) report("blocked", "");
  }, true);
  hook(URLSearchParams.prototype, "get", (get, self, args) => {
    noteRead("parameter", args[0]);
    return Reflect.apply(get, self, args);
  });
  hook(EventTarget.prototype, "addEventListener", (add, self, args) => {
    if ((self ?? window) === window && args[0] === "message") messageListeners.push(listenerSource(args[1]));
    return Reflect.apply(add, self, args);
  });
  watchCookies(probe.cookie);
  watchStorage(probe.storage ?? []);
  watchTypedSinks();
  watchAddresses();
  watchFilters();
};

/** Notes the remaining sources, and takes the markers out of storage, which the next probe shares. */
commands.disarm = () => {
  if (typableFields().length > 0) noteRead("fields");
  if (messageListeners.length > 0 || window.onmessage) noteRead("messages");
  for (const { area } of storageAreas()) {
    for (const [key, value] of Object.entries(area)) if (markersIn(value).length > 0) delete area[key];
  }
};
