// Gives a page the session's storage, and reads it back.

const TOKEN_KEY = wordPattern("token_key");
const OTHER_TOKEN_KEY = wordPattern("other_token_key");

const { getItem, setItem, key: keyAt } = Storage.prototype;

/** A document with an opaque origin has no storage. @returns {{area: Storage, perTab: boolean}[]} */
function storageAreas() {
  try {
    return [{ area: localStorage, perTab: false }, { area: sessionStorage, perTab: true }];
  } catch {
    return [];
  }
}

/**
 * A proxy among a storage's prototypes hides the entries from property reads, and must give them itself.
 * @param {unknown} self
 * @param {string | symbol} key
 */
const storedUnder = (self, key) => (typeof key === "string" && storageAreas().some(({ area }) => area === self) ? getItem.call(self, key) : null);

for (const { area, perTab } of storageAreas()) {
  for (const entry of config.storage) {
    if (entry.origin === window.origin && Boolean(entry.per_tab) === perTab && area.getItem(entry.key) === null) {
      setItem.call(area, entry.key, entry.value);
    }
  }
}

// A single-page application shows its logged-in screens only when it finds a
// token, and only the application knows under which key it looks.
if (config.bearer && config.origins.includes(window.origin)) {
  const removed = new Set();
  /** @param {unknown} key */
  const tokenFor = (key) =>
    typeof key === "string" && TOKEN_KEY.test(key) && !OTHER_TOKEN_KEY.test(key) && !removed.has(key) ? config.bearer : null;

  hook(Storage.prototype, "getItem", (get, self, args) => Reflect.apply(get, self, args) ?? tokenFor(args[0]));
  hook(Storage.prototype, "removeItem", (remove, self, args) => {
    removed.add(args[0]);
    return Reflect.apply(remove, self, args);
  });
  // A script may also read localStorage.token.
  Object.setPrototypeOf(Storage.prototype, new Proxy({}, { get: (base, key, self) => storedUnder(self, key) ?? tokenFor(key) ?? Reflect.get(base, key, self) }));
}

/** @returns {Stored[]} */
function readStorage() {
  return storageAreas().flatMap(({ area, perTab }) =>
    Array.from({ length: Math.min(area.length, 100) }, (_, i) => {
      const key = keyAt.call(area, i);
      return { origin: window.origin, per_tab: perTab, key, value: getItem.call(area, key) };
    }).filter(({ value }) => value.length <= 32768),
  );
}
