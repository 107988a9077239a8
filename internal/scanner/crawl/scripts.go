package crawl

import (
	"net/url"
	"strings"

	"assay/internal/scanner/page/jsanalysis"
	"assay/internal/scanner/page/urlscan"
)

// maxClientRoutes bounds the routes kept for one script and all that it loads.
const maxClientRoutes = 300

// ScriptFacts are what a script means for browsing the pages that load it.
type ScriptFacts struct {
	Interactive bool     `json:"interactive,omitempty"`
	Routes      []string `json:"routes,omitempty"`
}

func (f ScriptFacts) needBrowser() bool { return f.Interactive || len(f.Routes) > 0 }

func (f *ScriptFacts) merge(other ScriptFacts) {
	f.Interactive = f.Interactive || other.Interactive
	f.Routes = addSorted(f.Routes, other.Routes, maxClientRoutes, strings.Compare)
}

// scriptAt says where a script stands. address is "" for one within a page.
type scriptAt struct {
	address, marker string
	nesting         int
}

// own resolves a reference that is relative to the script, and not to its page.
func (s scriptAt) own(ref string) string {
	if s.address == "" {
		return ref
	}
	return resolvedAgainst(s.address, ref)
}

func (d *document) addReading(r jsanalysis.Result, at scriptAt) {
	for _, call := range r.Calls {
		d.add(link{
			ref: call.URL, method: call.Method, header: withoutCredentials(call.Header), body: call.Body, label: call.Label,
			call: true, invented: true, inScript: true,
		})
	}
	for _, ref := range r.Navigations {
		d.add(link{ref: ref, source: Guessed})
		d.addFragment(ref)
	}
	for _, ref := range r.Paths {
		d.add(link{ref: ref, source: Guessed})
	}
	for _, ref := range r.Modules {
		d.add(link{ref: at.own(ref), source: Resource, script: true})
	}
	for _, ref := range r.Scripts {
		d.add(link{ref: ref, source: Resource, script: true})
	}
	for _, markup := range r.Markup {
		d.addMarkup(markup, at.marker, at.nesting+1)
	}
	for _, route := range r.Routes {
		d.addClientRoute(route)
	}
	if _, content, inline := urlscan.Data(r.SourceMap); !inline {
		d.add(link{ref: at.own(r.SourceMap), source: Resource, script: true})
	} else if mapped, err := jsanalysis.ReadSourceMap([]byte(content), at.marker); err == nil {
		mapped.SourceMap = ""
		d.addReading(mapped, at)
	}
	d.cutOff = d.cutOff || r.Partial
	d.facts.merge(ScriptFacts{r.Interactive, r.Routes})
	d.parameters, d.sockets = append(d.parameters, r.Parameters...), append(d.sockets, r.Sockets...)
}

// addClientRoute guesses that the server answers a router's path too, at the
// root or in the folder of the application.
func (d *document) addClientRoute(route string) {
	route = strings.ReplaceAll(strings.TrimLeft(route, "#!/"), jsanalysis.Placeholder, "1")
	d.add(link{ref: "/" + route, source: Guessed, prose: true})
	if base, err := url.Parse(d.base); err == nil && strings.Count(base.Path, "/") > 1 {
		d.add(link{ref: "./" + route, source: Guessed, prose: true})
	}
}

// addFragment keeps a link that a client-side router would take.
func (d *document) addFragment(ref string) {
	_, fragment, _ := strings.Cut(ref, "#")
	isRoute := len(fragment) > 1 && (fragment[0] == '/' || fragment[0] == '!')
	if isRoute && len(d.fragments) < maxClientRoutes && !placeholder.MatchString(ref) {
		d.fragments = append(d.fragments, strings.ReplaceAll(ref, jsanalysis.Placeholder, "1"))
	}
}
