// Follows markers into sinks. None of it is active until a probe arms the document.

/** @type {string[]} */
let markers = [];

const CONTEXT = 200;
const { indexOf: nativeIndexOf } = String.prototype;

/** @param {string} text */
const markersIn = (text) => markers.filter((marker) => nativeIndexOf.call(text, marker) >= 0);

/**
 * Reports each marker in a value that has reached a sink.
 * @param {string} sink a Sink of the port
 * @param {string} name
 * @param {unknown} value
 */
function flow(sink, name, value) {
  const text = String(value);
  for (const marker of markersIn(text)) {
    const script = /https?:\/\/[^\s?#)]+?(?=[?#]|:\d+:\d+)/.exec(new Error().stack ?? "")?.[0] ?? "";
    const pieces = text.split(marker, 5);
    for (let i = 1; i < pieces.length; i++) {
      const before = pieces.slice(0, i).join(marker).slice(-CONTEXT).toWellFormed();
      report("flow", stringify({ marker, sink, name, script, before, after: pieces[i].slice(0, CONTEXT).toWellFormed() }));
    }
  }
}

/**
 * A default Trusted Types policy sees each string on its way to a sink, even that of a direct
 * eval, which no wrapper could leave working. It approves nothing, so a page that enforces
 * Trusted Types stays protected; the proxy asks for them in a policy that only reports.
 */
function watchTypedSinks() {
  const sinks = { createHTML: "markup", createScript: "code", createScriptURL: "script_address" };
  /** The rules of the page's own default policy. @type {Record<string, Function>} */
  let own = {};
  /** @type {Record<string, Function>} */
  const rules = {};
  for (const [method, sink] of Object.entries(sinks)) {
    rules[method] = (/** @type {string} */ value, /** @type {string} */ type, /** @type {string} */ name) => {
      const approved = own[method]?.(value, type, name);
      flow(/Embed|Object/.test(name) ? "embedded" : sink, name, approved ?? value);
      return approved;
    };
    hook(window["TrustedTypePolicy"].prototype, method, (create, self, args) => {
      const made = Reflect.apply(create, self, args);
      flow(sink, "a Trusted Types policy", made);
      return made;
    });
  }
  try {
    const policy = window["trustedTypes"].createPolicy("default", rules);
    hook(window["TrustedTypePolicyFactory"].prototype, "createPolicy", (create, self, args) => {
      if (args[0] !== "default") return Reflect.apply(create, self, args);
      own = args[1] ?? {};
      return policy;
    });
  } catch {
    // The page allows only policies of its own, which are watched above.
  }
}

function watchAddresses() {
  hook(window, "fetch", (fetch, _self, args) => {
    flow("fetched", "fetch", args[0]);
    return Reflect.apply(fetch, window, args);
  });
  hook(XMLHttpRequest.prototype, "open", (open, self, args) => {
    flow("fetched", "XMLHttpRequest open", args[1]);
    return Reflect.apply(open, self, args);
  });
  hook(window, "open", (standIn, _self, args) => {
    const address = String(args[0]);
    flow("link", "Window open", address);
    if (address.startsWith("javascript:") && markersIn(address).length > 0 && !/noopener|noreferrer/i.test(String(args[2]))) {
      // A job has one tab, so an empty frame stands in for the new window. Both have the page's origin and policy.
      document.documentElement.append(Object.assign(document.createElement("iframe"), { name: markers[0] + "window", hidden: true }));
      Reflect.apply(nativeOpen, window, [address, markers[0] + "window"]);
      setTimeout(() => undefined, 300); // The page is not idle until this has fired.
    }
    return Reflect.apply(standIn, window, args);
  });
}

/** The browser encodes a "<" in an address, so a filter for it shows only by looking for one. */
function watchFilters() {
  for (const name of ["replace", "replaceAll", "indexOf", "includes"]) {
    const original = String.prototype[name];
    /** @this {string} @param {unknown[]} args */
    String.prototype[name] = function (...args) {
      const [sought] = args;
      if (sought === "<" || (sought instanceof RegExp && /<|\[\^(?:\\w|a-z|A-Z|0-9)/.test(sought.source))) {
        for (const marker of markersIn(String(this))) report("filtered", marker);
      }
      return Reflect.apply(original, this, args);
    };
  }
}

/** Attributes that hold an address, by element. @type {[string, RegExp, string][]} */
const ADDRESSES = [
  ["script, base", /^(?:src|href)$/, "script_address"],
  ["a, area, form, button, input, iframe, frame", /^(?:href|src|action|formaction)$/, "link"],
  ["object, embed, link[rel~=stylesheet i], link[rel~=import i]", /^(?:data|src|href)$/, "embedded"],
  ["object > param:is([name=src i], [name=url i], [name=movie i], [name=code i])", /^value$/, "embedded"],
];

/** Reports the markers that stand in the attributes of the page's elements. */
commands.inspect = () => {
  for (const element of elementsOf(document)) {
    for (const { localName, value } of element.attributes) {
      if (markersIn(value).length === 0 || element === messenger) continue;
      const isHandler = localName.startsWith("on") && localName in element;
      const sink = isHandler ? "handler" : ADDRESSES.find(([selector, names]) => names.test(localName) && element.matches(selector))?.[2];
      if (sink) flow(sink, `${element.localName} ${localName}`, value);
    }
  }
};
