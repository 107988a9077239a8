package crawl

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate/session"
)

// maxInputs bounds the work that one huge form or body can cause.
const maxInputs = 100

var pageExtension = regexp.MustCompile(`(?i)^\.(?:[sx]?html?|php\d?|aspx?|as[hm]x|jspx?|jsf|do|action|cfm|cgi|pl)$`)

// Surface gives the routes, shallowest first, with all their inputs. Any page
// may read a header or one of the site's cookies, so those are given to the
// first Limits.HeaderRoutes pages only. As many other requests get the cookies that scripts set.
func (s *State) Surface(cookies []session.Cookie) []Route {
	routes := s.distinctRoutes()
	cookies = slices.SortedFunc(slices.Values(cookies), func(a, b session.Cookie) int { return cmp.Compare(a.Name, b.Name) })
	families, withHeaders := map[uint64]bool{}, map[string]bool{}
	byScripts := slices.DeleteFunc(slices.Clone(cookies), func(c session.Cookie) bool {
		return !slices.Contains(s.Notes.ScriptCookies, c.Name)
	})
	calls := 0
	for i, route := range routes {
		route.Inputs = slices.Concat(firstInputs(route.Inputs), endpoint.PathInputs(route.Route))
		isPage := route.isPlainGet() && route.Baseline.Status < http.StatusBadRequest
		if isPage {
			route.addNameInput(families)
		}
		route.addOwnHeaderInputs()
		if isPage {
			place := route.Origin() + route.Route + " " + route.Commands()
			if !withHeaders[place] && (len(withHeaders) < s.Limits.HeaderRoutes || route.Baseline.SetsCookie) {
				withHeaders[place] = true
				route.addHeaderInputs(cookies)
			}
		} else if route.NotTested == "" && route.Baseline.Status < http.StatusBadRequest && !route.SignIn && calls < s.Limits.HeaderRoutes {
			calls++
			route.addCookieInputs(byScripts)
		}
		derived := route.Derived(route.Inputs)
		route.Inputs, route.Derives = append(route.Inputs, derived[:min(len(derived), maxInputs)]...), len(derived) > 0
		routes[i] = route
	}
	return routes
}

// firstInputs keeps maxInputs, and lets no long list crowd out the fields after it.
func firstInputs(inputs []endpoint.Input) []endpoint.Input {
	var firsts, repeats []endpoint.Input
	for _, in := range inputs {
		if in.IsRepeat() {
			repeats = append(repeats, in)
		} else {
			firsts = append(firsts, in)
		}
	}
	return append(firsts, repeats...)[:min(len(inputs), maxInputs)]
}

// distinctRoutes lists the routes, shallowest first. One stands for each folded
// family, and one for a shell that the server gives under many addresses.
func (s *State) distinctRoutes() []Route {
	all := s.All()
	routes := make([]Route, 0, len(all))
	listed := map[string]bool{}
	for _, route := range all {
		route.Route = s.folded(route)
		key := route.visit().key()
		if len(route.Inputs) > 0 {
			key += " " + strconv.FormatUint(route.view(), 16)
		}
		if route.Shell && route.Method == http.MethodGet && len(route.Inputs) == 0 && route.Baseline.Status == http.StatusOK {
			key = route.Origin() + " " + strconv.FormatUint(route.ContentHash, 16)
		}
		if !listed[key] || route.Start {
			listed[key], routes = true, append(routes, route)
		}
	}
	return routes
}

// addNameInput treats the last segment of /users/alice or /files/report.txt as
// an input. No shape shows that it varies, so it is tried once for each family
// of siblings that answer alike.
func (r *Route) addNameInput(families map[uint64]bool) {
	folder, name := path.Split(r.Route)
	if len(r.Inputs) > 0 || folder == "/" || name == "" || pageExtension.MatchString(path.Ext(name)) {
		return
	}
	if family := hash(r.Origin(), folder, strconv.FormatUint(r.Skeleton, 16)); !families[family] {
		families[family] = true
		r.Inputs = append(r.Inputs, endpoint.Input{In: endpoint.Path, Name: strconv.Itoa(strings.Count(folder, "/"))})
	}
}

func (r *Route) addHeaderInputs(cookies []session.Cookie) {
	for _, name := range endpoint.CommonHeaders {
		r.Inputs = append(r.Inputs, endpoint.Input{In: endpoint.Header, Name: name})
	}
	r.addCookieInputs(cookies)
}

func (r *Route) addCookieInputs(cookies []session.Cookie) {
	u, err := url.Parse(r.URL)
	if err != nil {
		return
	}
	for _, cookie := range cookies {
		in := endpoint.Input{In: endpoint.Cookie, Name: cookie.Name}
		if !cookie.IsSetting() || !cookie.AppliesTo(u) || slices.Contains(r.Inputs, in) {
			continue
		}
		r.Inputs = append(r.Inputs, in)
		if !cookie.IsSecret() {
			r.Template = r.Set(in, cookie.Value)
		}
	}
}
