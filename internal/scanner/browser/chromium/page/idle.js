// Knows when a page has done what it set out to do. The scanner watches the network.

/** How long the document must stay unchanged. */
const UNCHANGED_MS = 30;
/** A page that changes all the time is not waited for longer than this. */
const MAX_CHANGING_MS = 400;
/** A timer that was set by this many timers in a row is a loop. */
const LOOP_DEPTH = 3;

/** The delay of each timer that has yet to fire. @type {Map<number, number>} */
const timers = new Map();
let timerDepth = 0;
let bodiesBeingRead = 0;
let lastChange = 0;

for (const name of ["setTimeout", "setInterval"]) {
  hook(window, name, (set, _self, [callback, delay, ...rest]) => {
    const depth = timerDepth + 1;
    const wait = Number(delay) || 0;
    /** @this {unknown} @param {unknown[]} args */
    function tracked(...args) {
      // What later rounds of an interval start is part of a loop.
      timerDepth = timers.delete(id) ? depth : LOOP_DEPTH;
      try {
        return Reflect.apply(callback, this, args);
      } finally {
        // Promises that the callback settled continue first, and count as part of it.
        queueMicrotask(() => (timerDepth = 0));
      }
    }
    const isCode = typeof callback !== "function";
    const id = Reflect.apply(set, window, [isCode ? callback : tracked, delay, ...rest]);
    if (depth <= LOOP_DEPTH) timers.set(id, wait);
    if (isCode) later(() => timers.delete(id), wait);
    return id;
  });
}

for (const name of ["clearTimeout", "clearInterval"]) {
  hook(window, name, (clear, _self, args) => {
    timers.delete(args[0]);
    return Reflect.apply(clear, window, args);
  });
}

for (const name of ["json", "text"]) {
  hook(Response.prototype, name, (read, self, args) => {
    const body = Reflect.apply(read, self, args);
    const done = () => void bodiesBeingRead--;
    bodiesBeingRead++;
    body.then(done, done);
    return body;
  });
}

new MutationObserver(() => (lastChange = now())).observe(document, { subtree: true, childList: true, characterData: true });

/** Stops waiting for what the page began before the next action. */
function forgetTimers() {
  timers.clear();
}

/**
 * Resolves when the document is parsed and still, and no timer of at most longestTimer is pending.
 * @param {number} longestTimer in milliseconds
 */
commands.idle = async (longestTimer) => {
  const began = now();
  for (;;) {
    await pause(UNCHANGED_MS);
    const waited = now() - began;
    const pending = document.readyState === "loading" || bodiesBeingRead > 0 || [...timers.values()].some((delay) => delay <= longestTimer);
    const changing = now() - lastChange < UNCHANGED_MS && waited < MAX_CHANGING_MS;
    if (!pending && !changing) return;
    if (waited > 2 * longestTimer) return forgetTimers();
  }
};
