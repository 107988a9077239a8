package jsanalysis

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

var (
	// routeOptions tell a router's entry from other objects that have a path.
	routeOptions = []string{
		"component", "components", "Component", "element", "children", "loadChildren", "loadComponent",
		"redirect", "redirectTo", "lazy", "render", "loader", "templateUrl",
	}
	routeParameter = regexp.MustCompile(`:\w+(?:\([^)]*\))?[?*+]?`)
	routeText      = regexp.MustCompile(`^[\pL\pN\x00/._~%@=?&-]*$`)
)

// readRouteTables reads the entries of Angular, React and Vue routers.
func (r *analyser) readRouteTables() {
	// An entry is read below its parent, so the parents are found first.
	nested := map[js.IExpr]bool{}
	var entries []term
	for _, object := range r.objects {
		has := func(name string) bool { return len(r.members[memberKey{object.expr, name}]) > 0 }
		if has("path") && slices.ContainsFunc(routeOptions, has) {
			entries = append(entries, object)
			r.resetBudget()
			for _, child := range r.childRoutes(object, maxObjectDepth) {
				nested[child.expr] = true
			}
		}
		r.resetBudget()
		if has("to") && strings.HasPrefix(r.texts(r.option(object, "to"))[0], "/") {
			r.addRoutes(r.option(object, "to"))
		}
		if has("templateUrl") {
			r.addAddresses(&r.Navigations, r.option(object, "templateUrl"))
		}
	}
	for _, entry := range entries {
		if !nested[entry.expr] {
			r.resetBudget()
			r.readRouteEntry(entry, "", maxObjectDepth)
		}
	}
}

func (r *analyser) readRouteEntry(entry term, parent string, depth int) {
	path := r.texts(r.option(entry, "path"))[0]
	if path == Placeholder || depth == 0 || r.steps <= 0 {
		return
	}
	if !strings.HasPrefix(path, "/") {
		path = strings.TrimRight(parent, "/*") + "/" + path
	}
	r.addRoute(path)
	for _, child := range r.childRoutes(entry, maxObjectDepth) {
		r.readRouteEntry(child, path, depth-1)
	}
}

// childRoutes gives the nearest entries below entry, looking through those without a path.
func (r *analyser) childRoutes(entry term, depth int) []term {
	children := r.option(entry, "children")
	if children.expr == nil || depth == 0 || r.steps <= 0 {
		return nil
	}
	var found []term
	for _, child := range append(r.elements(children), children) {
		// In compiled JSX an entry is the second argument of a call.
		if _, isCall := child.expr.(*js.CallExpr); isCall {
			child = child.argument(1)
		}
		for _, value := range r.resolve(child) {
			if r.steps--; r.option(value, "path").expr != nil {
				found = append(found, value)
			} else {
				found = append(found, r.childRoutes(value, depth-1)...)
			}
		}
	}
	return found
}

func (r *analyser) readRouterCall(call term, name string) {
	first := call.argument(0)
	switch name {
	case "when":
		if strings.HasPrefix(r.text(first), "/") {
			r.addRoutes(first)
		}
	case "state":
		r.addRoutes(r.option(call.argument(1), "url"))
	case "path", "url":
		if call.callee().owner().name() == "$location" {
			r.addRoutes(first)
		}
	case "navigate", "navigateByUrl", "navigateTo":
		if segments := r.elements(first); len(segments) > 0 {
			r.addRoute(r.concatenate(segments, "/")[0])
		} else {
			r.addRoutes(first)
		}
		for _, f := range r.fields(r.option(call.argument(1), "queryParams")) {
			r.addParameter(f.name)
		}
	}
}

func (r *analyser) addRoutes(t term) {
	if path := r.option(t, "path", "pathname"); path.expr != nil {
		t = path
	}
	for _, text := range r.texts(t) {
		r.addRoute(text)
	}
}

func (r *analyser) addRoute(path string) {
	if path == "" || strings.HasPrefix(path, Placeholder) || strings.HasPrefix(path, "..") || webScheme.MatchString(path) {
		return
	}
	path = "/" + strings.TrimLeft(strings.TrimRight(routeParameter.ReplaceAllString(path, Placeholder), "*/"), "#!/")
	if routeText.MatchString(path) && path != "/"+Placeholder {
		r.Interactive = true
		r.add(&r.Routes, path)
	}
}
