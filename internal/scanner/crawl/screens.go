package crawl

import (
	"net/http"
	"slices"
	"strings"
	"unicode"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/page/errorpage"
)

// setting is a parameter that may choose what a script shows: any in the query, and in a body those named like an action.
type setting struct {
	name, value string
	// shape is the value with ids folded. A word, unlike an id or a made-up value, may name a screen.
	shape             string
	isWord, isCommand bool
}

func (s setting) String() string { return s.name + "=" + s.shape }

func named(name string) func(setting) bool { return func(s setting) bool { return s.name == name } }

func (s setting) isID() bool { return strings.Contains(s.shape, pathshape.Variable) }

type settings []setting

// settingsOf sorts them by name.
func settingsOf(t endpoint.Template) settings {
	if t.Body == "" && !strings.Contains(t.URL, "?") {
		return nil
	}
	var all settings
	valueOf := t.Values()
	for _, in := range t.Inputs {
		inBody := in.In == endpoint.Form || in.In == endpoint.Multipart || in.In == endpoint.JSON
		if (in.In != endpoint.Query && !inBody) || in.IsRepeat() || in.IsName() {
			continue
		}
		selects := gate.SelectsAction(in.Name)
		if inBody && !selects {
			continue
		}
		s := setting{name: in.Name, value: valueOf(in)}
		s.shape = shapeOf(s.value)
		s.isWord = s.value != "" && s.shape != pathshape.Variable && !gate.AnyMarker.MatchString(s.value)
		s.isCommand = s.isWord && selects
		all = append(all, s)
	}
	slices.SortStableFunc(all, func(a, b setting) int { return strings.Compare(a.name, b.name) })
	return all
}

// shapeOf also folds a list of numbers, such as the columns to sort by, and a query that is carried along for the way back.
func shapeOf(value string) string {
	isNumbers := strings.ContainsFunc(value, unicode.IsDigit) && !strings.ContainsFunc(value, unicode.IsLetter)
	if isNumbers || strings.Contains(value, "=") {
		return pathshape.Variable
	}
	return pathshape.Of(value)
}

func (all settings) only(wanted func(setting) bool) settings {
	return slices.DeleteFunc(slices.Clone(all), func(s setting) bool { return !wanted(s) })
}

func (all settings) words() settings { return all.only(func(s setting) bool { return s.isWord }) }

func (all settings) commands() settings { return all.only(func(s setting) bool { return s.isCommand }) }

func (all settings) String() string {
	parts := make([]string, len(all))
	for i, s := range all {
		parts[i] = s.String()
	}
	return strings.Join(parts, "&")
}

// Commands gives the parameters that name what the request asks for, as in action=export.
func (r Route) Commands() string { return settingsOf(r.Template).commands().String() }

// Words gives all parameters whose values may name a screen.
func (r Route) Words() string { return settingsOf(r.Template).words().String() }

// Script is shared by the requests that one piece of code receives, whatever their parameters.
func (r Route) Script() string {
	return strings.Join([]string{r.Origin() + r.Route, r.Method, r.Operation + Event(r.Template)}, " ")
}

// appearance is shared by pages with the same headings and kinds of element, and by other replies with the same members.
func (r Route) appearance() uint64 {
	appearance := r.Skeleton + r.Heading + uint64(r.Baseline.Status)
	if !r.Baseline.HTML {
		appearance += r.Structure
	}
	return appearance
}

// screen is shared by the requests of a script that ask for the same and are answered alike.
func (r Route) screen() uint64 { return hash(r.Script(), r.Commands()) + r.appearance() }

// view also tells apart the requests whose words changed nothing that shows.
func (r Route) view() uint64 { return r.screen() + hash(r.Words()) }

func (r Route) works() bool {
	return r.NotTested == "" && r.Baseline.Status != 0 && r.Baseline.Status < http.StatusBadRequest
}

// isScreenBeside reports whether a route is worth testing, or listing, beside the best one of its template.
func (r Route) isScreenBeside(best Route) bool {
	if len(r.Inputs) == 0 || errorpage.IsNotFound(r.Baseline.Status) {
		return false
	}
	return r.Commands() != best.Commands() || (r.works() && !r.SignIn && r.view() != best.view())
}

// keepScreen holds on to the best route of each further screen of a template.
func (s *State) keepScreen(key string, route Route) {
	if len(route.Inputs) == 0 {
		return
	}
	route.Start = false
	id := hash(key) + route.view()
	switch old, known := s.Screens[id]; {
	case known && compareRoutes(route, old) < 0:
		s.bytes -= sizeOf(old.Template)
	case known, len(s.Screens) >= s.Limits.Pages, !s.hasRoom(sizeOf(route.Template)):
		return
	}
	s.Screens[id] = route
	s.bytes += sizeOf(route.Template)
}

// asRecord forgets the heading of a page that is one of more than were read. Those are records, and a menu's few are screens.
func (s *State) asRecord(route Route) Route {
	if len(route.Inputs) == 0 {
		return route
	}
	if variant := route.visit().variant(); s.Seen[tooMany(variant)] && s.Structures[headings(variant)] > 1 {
		route.Heading = 0
	}
	return route
}

// All gives the best route of each template and of each of its further screens, shallowest first.
func (s *State) All() []Route {
	type keyed struct {
		key   string
		route Route
	}
	all := make([]keyed, 0, len(s.Routes))
	for key, route := range s.Routes {
		all = append(all, keyed{key, s.asRecord(route)})
	}
	further := make([]Route, 0, len(s.Screens))
	for _, route := range s.Screens {
		further = append(further, s.asRecord(route))
	}
	slices.SortFunc(further, compareRoutes)
	listed := map[string]bool{}
	for _, route := range further {
		key := route.visit().key()
		// A command that fails is listed once, and only if it never works.
		command := key + " " + route.Commands()
		if route.isScreenBeside(s.asRecord(s.Routes[key])) && (route.works() || !listed[command]) {
			listed[command], all = true, append(all, keyed{key + " " + route.URL + route.Body, route})
		}
	}
	slices.SortStableFunc(all, func(a, b keyed) int {
		if a.route.Depth != b.route.Depth {
			return a.route.Depth - b.route.Depth
		}
		return strings.Compare(a.key, b.key)
	})
	routes := make([]Route, len(all))
	for i, each := range all {
		routes[i] = each.route
	}
	return routes
}
