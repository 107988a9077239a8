package dom

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/gate/session"

	"assay/internal/scanner/browser"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/redact"
)

// inScript is the location of an input that only a script reads.
const inScript endpoint.Location = "source"

// sourceKind is how a finding names a source, or how that name begins.
type sourceKind string

const (
	query      sourceKind = "?"
	routeQuery sourceKind = "#"
	fragment   sourceKind = "location.hash"
	search     sourceKind = "location.search"
	path       sourceKind = "location.pathname"
	// afterPath follows a semicolon, which Java servers leave out when they choose a route.
	afterPath  sourceKind = "location.pathname;"
	referrer   sourceKind = "document.referrer"
	windowName sourceKind = "window.name"
	cookie     sourceKind = "document.cookie"
	local      sourceKind = "localStorage."
	perTab     sourceKind = "sessionStorage."
	typed      sourceKind = "typed text"
	message    sourceKind = "message"
)

// source is a place from which a script takes a value. Its name is a parameter's or a key's.
type source struct {
	kind sourceKind
	name string
}

func (s source) input(route string) endpoint.Input {
	route, _, _ = strings.Cut(route, "?")
	switch {
	case s.kind == query:
		return endpoint.Input{In: endpoint.Query, Name: s.name}
	case s.kind == routeQuery:
		return endpoint.Input{In: inScript, Name: "#" + pathshape.Of(route) + "?" + s.name}
	case route != "":
		return endpoint.Input{In: inScript, Name: string(s.kind) + " at #" + pathshape.Of(route)}
	default:
		return endpoint.Input{In: inScript, Name: string(s.kind) + s.name}
	}
}

// sourceOf undoes input.
func sourceOf(in endpoint.Input) (source, bool) {
	if in.In == endpoint.Query {
		return source{query, in.Name}, true
	}
	if _, name, found := strings.Cut(in.Name, "?"); found && strings.HasPrefix(in.Name, "#") {
		return source{routeQuery, name}, true
	}
	for _, s := range []sourceKind{fragment, search, afterPath, path, referrer, windowName, cookie, local, perTab, typed, message} {
		if name, found := strings.CutPrefix(in.Name, string(s)); found {
			return source{s, name}, true
		}
	}
	return source{}, false
}

// inLink reports whether a link alone sets the source.
func (s source) inLink() bool { return s.kind == query || s.kind == routeQuery || s.breadth() > 0 }

// breadth is above 0 for the parts of an address that have no name.
func (s source) breadth() int {
	return 1 + slices.Index([]sourceKind{fragment, search, path, afterPath}, s.kind)
}

// asParameter encodes only what would end or alter a value, since decodeURI undoes no more.
var asParameter = strings.NewReplacer("%", "%25", "&", "%26", "#", "%23", "+", "%2B", " ", "%20")

func (s source) inject(p *browser.Probe, value string) {
	address, route, _ := strings.Cut(p.URL, "#")
	page, parameters, _ := strings.Cut(address, "?")
	switch s.kind {
	case query:
		parameters = withParameter(parameters, s.name, value)
	case routeQuery:
		screen, own, _ := strings.Cut(route, "?")
		if route == "" || strings.Contains(screen, "=") {
			route = withParameter(route, s.name, value)
		} else {
			route = screen + "?" + withParameter(own, s.name, value)
		}
	case fragment:
		route = route[:strings.LastIndex(route, "/")+1] + value
	case search:
		if parameters += "&" + value; !strings.Contains(address, "=") {
			parameters = value
		}
	case path:
		if strings.HasSuffix(check.Page(page).Route, pathshape.Variable) {
			page = page[:strings.LastIndex(page, "/")]
		}
		page = strings.TrimSuffix(page, "/") + "/" + value
	case afterPath:
		page += ";" + value
	case referrer:
		p.Referrer = "https://elsewhere.invalid/" + value
	case windowName:
		p.WindowName = value
	case cookie:
		p.Cookie = value
	case local, perTab:
		p.Storage = append(p.Storage, session.Stored{PerTab: s.kind == perTab, Key: s.name, Value: value})
	case typed:
		p.Typed = value
	case message:
		p.Message = value
	}
	p.URL = strings.TrimSuffix(strings.TrimSuffix(page+"?"+parameters, "?")+"#"+route, "#")
}

func withParameter(parameters, name, value string) string {
	pairs, pair := strings.FieldsFunc(parameters, func(r rune) bool { return r == '&' }), name+"="+asParameter.Replace(value)
	if i := slices.IndexFunc(pairs, func(old string) bool { return strings.HasPrefix(old, name+"=") }); i >= 0 {
		pairs[i] = pair
	} else {
		pairs = append(pairs, pair)
	}
	return strings.Join(pairs, "&")
}

// firstLoads are those that need no knowledge of the running page. A value
// that the page depends on is replaced in a load of its own.
func (v visit) firstLoads(markup string) [][]source {
	if v.route != "" {
		loads := [][]source{{{routeQuery, "q"}}}
		if strings.Count(v.route, "/") > 1 {
			loads = append(loads, []source{{kind: fragment}})
		}
		return loads
	}
	loads := [][]source{{{kind: fragment}, {kind: search}, {kind: referrer}, {kind: windowName}}}
	// A path with a verb may be held once it has a query, and the other sources need none.
	withQuery := browser.Probe{URL: v.address()}
	source{kind: search}.inject(&withQuery, v.env.Marker)
	if v.env.User.Gate.Refusal(check.Page(withQuery.URL).Request()) != nil {
		loads[0] = slices.Delete(loads[0], 1, 2)
	}
	for _, name := range v.parameters()[:min(len(v.parameters()), v.limit())] {
		loads = append(loads, []source{{query, name}})
	}
	if v.shell || strings.Contains(markup, "pathname") {
		loads = append(loads, []source{{kind: path}})
	}
	if !v.shell && strings.Contains(markup, "pathname") {
		loads = append(loads, []source{{kind: afterPath}})
	}
	return loads
}

const maxNames = 25

var plainName = regexp.MustCompile(`^[\w.-]{1,40}$`)

// furtherLoads are for the sources that the page turned out to read.
func (v visit) furtherLoads(reads []browser.Read) [][]source {
	var inQuery, inRoute []source
	var state [][]source
	addName := func(name string) {
		planted := slices.Contains(inRoute, source{routeQuery, name}) || (v.route != "" && name == "q")
		if plainName.MatchString(name) && len(inRoute) < maxNames && !planted {
			inRoute = append(inRoute, source{routeQuery, name})
			if v.route == "" && !slices.Contains(v.parameters(), name) {
				inQuery = append(inQuery, source{query, name})
			}
		}
	}
	for _, name := range v.reads {
		addName(name)
	}
	kinds := map[browser.Source]sourceKind{browser.Cookies: cookie, browser.LocalStorage: local,
		browser.SessionStorage: perTab, browser.Fields: typed}
	counts := map[sourceKind]int{}
	for _, read := range reads {
		s := source{kinds[read.Source], read.Name}
		switch {
		case read.Source == browser.Parameter:
			addName(read.Name)
		// The routes of one page share its cookies and storage.
		case s.kind == "", v.route != "" && s.kind != typed, redact.IsTokenKey(s.name), counts[s.kind] >= v.limit():
		case !slices.ContainsFunc(state, func(load []source) bool { return load[0] == s }):
			counts[s.kind]++
			state = append(state, []source{s})
		}
	}
	return slices.DeleteFunc(append([][]source{inQuery, inRoute}, state...), func(load []source) bool { return len(load) == 0 })
}
