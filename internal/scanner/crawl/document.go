package crawl

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/page/jsanalysis"
	"assay/internal/scanner/page/technology"
	"assay/internal/scanner/page/urlscan"
)

const (
	// A page with less text than this, and no link, leaves its content to scripts.
	shellText = 200
	// maxMentions bounds the guesses that one document's prose can cause.
	maxMentions = 30
	// maxNesting bounds markup within markup, such as a frame's srcdoc in a comment.
	maxNesting = 3
	// maxGlobals bounds the constants that are kept of a page's inline scripts.
	maxGlobals = 1000
)

// placeholder matches what a template engine would have replaced.
var placeholder = regexp.MustCompile(`\{\{|\[\[|\$\{|<%|\{%`)

// document is what the crawl reads from one reply.
type document struct {
	base  string
	links []link
	forms []*form
	// metaToken names the meta element that holds an anti-forgery token, and tokens gives each token's name by its value.
	metaToken string
	tokens    map[string]string
	// state holds the hidden fields whose values the server hands out anew.
	state    map[stateField]bool
	evidence technology.Evidence

	listing    listing
	facts      ScriptFacts
	parameters []string
	sockets    []string
	// fragments are the links to routes of a client-side router, such as #/orders.
	fragments []string
	// targets are the ids and names that a fragment may scroll to.
	targets map[string]bool
	// behaviour holds a hash of each script, handler and button, and layout of each part of the page's frame.
	behaviour, layout map[uint64]bool
	// inline holds the shape of each inline script and handler, frame each kind of element by its attributes'
	// names, and selectors the ids, names and classes.
	inline, frame, selectors map[uint64]bool
	// globals are those of the inline scripts, and context is what the document's scripts are given.
	globals jsanalysis.Globals
	context ScriptContext
	// scripts may be nil.
	scripts *jsanalysis.Cache

	tags map[string]bool
	text int
	// wording is the same for pages that have the same fields and, but for digits, text.
	wording uint64
	// heading is the same for pages whose titles and main headings have the same words.
	heading uint64
	anchors int
	mounted bool
	// isEditor is set when opening the page turned out to make a draft or take a lock.
	isEditor bool
	// cutOff is set when there was too much to read whole.
	cutOff bool
	effort *effort
}

func (d document) isShell() bool {
	return d.tags["script"] && (d.mounted || len(d.evidence.Scripts) > 0) && d.text < shellText && d.anchors == 0 && len(d.forms) == 0
}

// signature is the same for pages with the same relative links, in any order.
// Forms and scripts often repeat the page's own address, so they count only
// where there is nothing else.
func (d document) signature() uint64 {
	var plain, others uint64
	for _, l := range d.links {
		switch ref, _, _ := strings.Cut(l.ref, "?"); {
		case !l.isRelative() || l.prose:
		case l.call || l.source == Guessed:
			others += hash(ref)
		default:
			plain += hash(ref)
		}
	}
	return cmp.Or(plain, others)
}

// contentHash is the same for copies of one page under several addresses.
func (d document) contentHash() uint64 { return d.wording + d.signature() + sum(d.behaviour) }

// skeleton is the same for pages made of the same kinds of element.
func (d document) skeleton() uint64 {
	var total uint64
	for tag := range d.tags {
		total += hash(tag)
	}
	return total
}

// structure is the same for pages that differ only in prose, and 0 for one with no frame to compare.
func (d document) structure() uint64 {
	if len(d.layout) == 0 || d.isShell() {
		return 0
	}
	return sum(d.layout) + sum(d.behaviour)
}

func sum(set map[uint64]bool) uint64 {
	var total uint64
	for item := range set {
		total += item
	}
	return total
}

func (d *document) add(l link) {
	if ref := strings.TrimSpace(l.ref); ref != "" && ref[0] != '#' && !placeholder.MatchString(ref) {
		d.keep(l)
	}
}

func (d *document) addAsset(ref, kind string) { d.add(link{ref: ref, source: Asset, kind: kind}) }

func (d *document) addStyle(css string) {
	files, imports := urlscan.InStyle(css)
	for _, ref := range files {
		d.addAsset(ref, "style")
	}
	for _, ref := range imports {
		d.add(link{ref: ref, source: Resource})
	}
}

// addMarkup takes the links of markup that a browser may never show, and so only guesses at them.
func (d *document) addMarkup(markup, marker string, nesting int) {
	if nesting > maxNesting || !d.hasRoomForMarkup(1) {
		return
	}
	nested := readNested(d.effort, markup, utf8Name, marker, nesting, d.scripts)
	d.cutOff = d.cutOff || nested.cutOff
	if d.inline != nil {
		maps.Copy(d.inline, nested.inline)
	}
	for _, l := range nested.links {
		if l.source == Linked {
			l.source = Guessed
		}
		if l.ref != "" {
			d.keep(l)
		}
	}
}

// related gives the link that a link element or header states.
func related(ref, relation string) link {
	has := func(names ...string) bool {
		return slices.ContainsFunc(strings.Fields(strings.ToLower(relation)), func(name string) bool { return slices.Contains(names, name) })
	}
	switch {
	case has("preconnect", "dns-prefetch"):
		return link{}
	case has("modulepreload"):
		return link{ref: ref, script: true}
	case has("stylesheet", "manifest", "sitemap"):
		return link{ref: ref, source: Resource}
	case has("service-desc"):
		return link{ref: ref, source: APIDescription}
	case has("next", "prev", "alternate", "help", "search"):
		return link{ref: ref}
	case has("preload", "prefetch") || strings.Contains(relation, "icon"):
		return link{ref: ref, source: Asset, kind: "link"}
	default:
		return link{ref: ref, source: Guessed, prose: true}
	}
}

// resolvedAgainst gives "" for an empty reference, or one that is no HTTP address.
func resolvedAgainst(address, ref string) string {
	base, err := url.Parse(address)
	if err != nil || ref == "" {
		return ""
	}
	if u := resolve(base, markVariables(ref)); u != nil {
		return u.String()
	}
	return ""
}
