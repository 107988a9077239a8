package jsanalysis

import (
	"regexp"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"assay/internal/scanner/lexicon"
)

var (
	routerName  = regexp.MustCompile(`(?i)router$|history$`)
	queryName   = lexicon.MustPattern("scripts", "query_object")
	queryMethod = regexp.MustCompile(`^(?:subscribe|pipe|get|getAll|has|set|append|delete|toString)$`)
	scriptFile  = regexp.MustCompile(`\.[cm]?js(?:$|\?)`)
	moduleLike  = regexp.MustCompile(`^(?:\.{0,2}/|https?://)`)
	// awaitedEvent matches the events that come from a user or another window, and not by loading.
	awaitedEvent = regexp.MustCompile(`^(?:message|hashchange|popstate|(?:dbl)?click|change|input|contextmenu|(?:key|mouse|pointer)[a-z]+)\b`)
	parameterOK  = regexp.MustCompile(`^[\w.\[\]-]{1,64}$`)
)

// readCall notes what a call does other than make a request.
func (r *analyser) readCall(call term) {
	callee, first := call.callee(), call.argument(0)
	owner := callee.owner()
	switch name := callee.name(); name {
	case "assign", "replace", "push":
		if owner.name() == "location" {
			r.navigate(first)
		} else if routerName.MatchString(owner.name()) {
			r.addRoutes(first)
		}
	case "open":
		if len(r.methods(first)) == 0 && (owner.expr == nil || isWindow(owner.expr)) {
			r.navigate(first)
		}
	case "pushState", "replaceState":
		r.navigate(call.argument(2))
	case "setAttribute", "attr", "prop":
		r.setAttribute(r.text(first), call.argument(1))
	case "WebSocket":
		r.Interactive = true
		r.addAddresses(&r.Sockets, first)
	case "import":
		r.addModules(first)
	case "Worker", "SharedWorker", "importScripts", "getScript", "register":
		if name != "register" || owner.name() == "serviceWorker" {
			r.readWorker(call)
		}
	case "get", "getAll", "has":
		if r.holdsQuery(owner) {
			r.addParameter(r.text(first))
		}
	case "addEventListener", "on":
		r.Interactive = r.Interactive || awaitedEvent.MatchString(r.text(first))
	case "use", "create":
		// A client's interceptors and defaults add headers to requests that are made elsewhere.
		r.Interactive = r.Interactive || owner.owner().name() == "interceptors" || name == "create" && r.option(first, "headers").expr != nil
	case "write", "writeln":
		r.Interactive = r.Interactive || owner.name() == "document"
	case "createElement", "insertAdjacentHTML", "eval", "submit", "requestSubmit", "ajaxSetup", "ajaxPrefilter", "Headers":
		r.Interactive = true
	case "html", "append", "prepend":
		r.Interactive = r.Interactive || isJQuery(owner.callee())
	default:
		r.readRouterCall(call, name)
	}
}

func (r *analyser) readAssignment(a assignment) {
	switch name := a.target.name(); {
	case name == "location", a.target.owner().name() == "location" && (name == "href" || name == "pathname" || name == "search"):
		r.navigate(a.value)
	case name == "hash" && a.target.owner().name() == "location":
		r.addRoutes(a.value)
	case name == "innerHTML" || name == "outerHTML" || name == "srcdoc", strings.HasPrefix(name, "on") &&
		awaitedEvent.MatchString(name[len("on"):]):
		r.Interactive = true
	case name == "cookie" && a.target.owner().name() == "document",
		a.target.owner().name() == "headers", a.target.owner().owner().name() == "headers":
		r.Interactive = true
	case a.target.owner().expr != nil:
		r.setAttribute(name, a.value)
	}
}

func (r *analyser) navigate(to term) {
	found := r.addAddresses(&r.Navigations, to)
	r.Interactive = r.Interactive || !found && to.expr != nil
}

func (r *analyser) setAttribute(name string, value term) {
	switch name = strings.ToLower(name); name {
	case "src", "href", "action", "formaction":
		for _, address := range r.addresses(value) {
			switch {
			case name == "src" && scriptFile.MatchString(address):
				r.add(&r.Scripts, address)
			// Objects that are no elements have an action too.
			case strings.ContainsAny(address, "/.?") && !strings.Contains(address, " "):
				r.add(&r.Navigations, address)
			}
		}
	}
}

func (r *analyser) readWorker(call term) {
	for i := range min(len(call.arguments()), maxFields) {
		// new URL("./worker.js", import.meta.url) is relative to the script.
		address := call.argument(i)
		if _, own := address.argument(1).owner().expr.(*js.ImportMetaExpr); own {
			r.addAddresses(&r.Modules, address)
		} else {
			r.addAddresses(&r.Scripts, address)
		}
	}
}

func (r *analyser) addModules(t term) {
	for _, text := range r.texts(t) {
		r.addModule(text)
	}
}

// addModule leaves out package names, which only a bundler or an import map can resolve.
func (r *analyser) addModule(specifier string) {
	if moduleLike.MatchString(specifier) && !strings.Contains(specifier, Placeholder) {
		r.add(&r.Modules, r.address(specifier))
	}
}

// queryHolder recognises the objects in which routers keep a page's query.
func queryHolder(t term) bool {
	switch t.name() {
	case "queryParams", "$routeParams", "$stateParams":
		return true
	case "query":
		return strings.Contains(strings.ToLower(t.owner().name()), "route")
	}
	return false
}

func (r *analyser) holdsQuery(t term) bool {
	if queryName.MatchString(t.name()) {
		return true
	}
	for _, value := range r.resolve(t) {
		if value.constructs("URLSearchParams") && value.argument(0).expr != nil || queryName.MatchString(value.name()) {
			return true
		}
	}
	return false
}

func (r *analyser) addParameter(name string) {
	if parameterOK.MatchString(name) && !queryMethod.MatchString(name) {
		r.add(&r.Parameters, name)
	}
}
