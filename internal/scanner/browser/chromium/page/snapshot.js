// Describes the document as scripts left it.

const MAX_HTML = 1_000_000;

/** How each well-known library gives its version. True means present, with none. @type {Record<string, (w: any) => unknown>} */
const LIBRARIES = {
  "Alpine.js": (w) => w.Alpine?.version,
  Angular: () => document.querySelector("[ng-version]")?.getAttribute("ng-version"),
  AngularJS: (w) => w.angular?.version?.full,
  Axios: (w) => w.axios?.VERSION,
  Backbone: (w) => w.Backbone?.VERSION,
  Bootstrap: (w) => w.bootstrap?.Tooltip?.VERSION ?? w.jQuery?.fn?.tooltip?.Constructor?.VERSION,
  D3: (w) => w.d3?.version,
  DOMPurify: (w) => w.DOMPurify?.version,
  Ember: (w) => w.Ember?.VERSION,
  Handlebars: (w) => w.Handlebars?.VERSION,
  htmx: (w) => w.htmx?.version,
  jQuery: (w) => w.jQuery?.fn?.jquery,
  "jQuery UI": (w) => w.jQuery?.ui?.version,
  Knockout: (w) => w.ko?.version,
  Lit: (w) => w.litElementVersions?.[0],
  Lodash: (w) => w._?.runInContext && w._.VERSION,
  "Moment.js": (w) => w.moment?.version,
  "Next.js": (w) => w.next?.version,
  Nuxt: (w) => Boolean(w.__NUXT__),
  Polymer: (w) => w.Polymer?.version,
  React: (w) => w.React?.version ?? appRoots().some((root) => Object.keys(root).some((key) => /^__reactContainer|^_reactRoot/.test(key))),
  Svelte: (w) => Boolean(w.__svelte),
  Underscore: (w) => !w._?.runInContext && w._?.VERSION,
  Vue: (w) => w.Vue?.version ?? appRoots().map((root) => root.__vue_app__?.version ?? Boolean(root.__vue__)).find(Boolean),
};

/** @returns {any[]} */
const appRoots = () => [document, ...document.querySelectorAll("body > *, body > * > *")];

function readLibraries() {
  /** @type {Record<string, string>} */
  const found = {};
  for (const [name, read] of Object.entries(LIBRARIES)) {
    try {
      const version = read(window);
      if (version) found[name] = typeof version === "string" ? version.slice(0, 40) : "";
    } catch {
      // The global of that name is the page's own.
    }
  }
  return found;
}

/**
 * Serialises a document, less the styles and drawings that hold no address.
 * @param {Document} doc
 * @param {ShadowRoot[]} shadowRoots
 */
function markupOf(doc, shadowRoots) {
  const root = doc.documentElement;
  if (!root) return "";
  const startTag = /** @type {Element} */ (root.cloneNode(false)).outerHTML.replace(/<\/[^<]*$/, "");
  const html = doc.contentType === "text/html" ? `${startTag}${root.getHTML({ shadowRoots })}</html>` : root.outerHTML;
  return html
    .replace(/(<style[^>]*>)([^<]*)/g, (whole, tag, rules) => (/url\(|@import/.test(rules) ? whole : tag))
    .replace(/(<path\b[^>]*?) d="[^"]*"/g, "$1");
}

/** Gives the page, and then each same-origin frame that has an address of its own. */
function readPages() {
  const elements = elementsOf(document);
  const shadowRoots = elements.flatMap((element) => element.shadowRoot ?? []);
  const frames = elements.flatMap((element) => /** @type {HTMLIFrameElement} */ (element).contentDocument ?? []);
  const addressed = frames.filter((frame) => /^http/.test(frame.URL) && frame.URL !== document.URL);
  const inline = frames.filter((frame) => !addressed.includes(frame));
  /** @type {(url: string, documents: Document[]) => {url: string, html: string}} */
  const page = (url, documents) => ({ url, html: documents.map((doc) => markupOf(doc, shadowRoots)).join("").slice(0, MAX_HTML).toWellFormed() });
  const links = /** @type {HTMLAnchorElement[]} */ (elements.filter((element) => element.matches("a[href]")));
  return {
    pages: [page(location.href, [document, ...inline]), ...addressed.slice(0, 10).map((frame) => page(frame.URL, [frame]))],
    routes: links.filter((link) => link.origin === location.origin && /^#[!/]./.test(link.hash)).map((link) => ({ url: link.href, label: labelOf(link) })),
  };
}

commands.snapshot = () => {
  if (window.onmessage) report("listener", listenerSource(window.onmessage));
  return { ...readPages(), origin: window.origin, storage: readStorage(), libraries: readLibraries() };
};

commands.address = () => location.href;
