package crawl

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/jsanalysis"
)

// router works out the addresses of a page's client-side routes. A script says
// what its routes are, but only the running page shows where they stand: behind
// a # or #!, or as paths below some folder.
type router struct {
	here *url.URL
	// visited are the addresses that scripts moved to, or that links with a route in their fragment name.
	visited []string
	// linked are the paths of the other links.
	linked []string
	// base is the folder that a base element names.
	base string
	// scrolls are the addresses that only name a place in a page which the server built. It is nil for a shell.
	scrolls map[string]bool
}

func (r *router) observe(at *url.URL, doc document) {
	base := cmp.Or(resolve(at, doc.base), at)
	if doc.base != "" {
		r.base = base.Path[:strings.LastIndex(base.Path, "/")]
	}
	for _, address := range r.visited {
		page, fragment, has := strings.Cut(address, "#")
		if has && r.scrolls != nil && page == at.String() && (fragment == "" || doc.targets[fragment]) {
			r.scrolls[address] = true
		}
	}
	for _, ref := range doc.fragments {
		address, fragment, _ := strings.Cut(ref, "#")
		page := at
		if address != "" {
			page = resolve(base, address)
		}
		if page != nil {
			r.visited = append(r.visited, page.String()+"#"+fragment)
		}
	}
	for _, l := range doc.links {
		isAnchor := l.source == Linked && !l.call && !l.script
		if u := resolve(base, l.ref); u != nil && isAnchor && u.Host == at.Host && len(r.linked) < maxClientRoutes {
			r.linked = append(r.linked, u.Path)
		}
	}
}

// all gives the addresses seen, and those of the routes that scripts declare.
func (r *router) all(declared []string) []string {
	addresses := slices.DeleteFunc(slices.Clone(r.visited), func(address string) bool { return r.scrolls[address] })
	prefix := r.prefix(declared)
	for _, route := range declared {
		addresses = append(addresses, prefix+"/"+strings.ReplaceAll(strings.TrimLeft(route, "#!/"), jsanalysis.Placeholder, "1"))
	}
	return addresses
}

func (r *router) prefix(declared []string) string {
	paths := r.linked
	for _, address := range r.visited {
		page, fragment, _ := strings.Cut(address, "#")
		if strings.HasPrefix(fragment, "!") {
			return page + "#!"
		} else if strings.HasPrefix(fragment, "/") {
			return page + "#"
		}
		if u := resolve(r.here, page); u != nil {
			paths = append(paths, u.Path)
		}
	}
	for _, route := range declared {
		route = "/" + strings.TrimLeft(route, "/")
		for _, path := range paths {
			if folder, found := strings.CutSuffix(path, route); found && len(route) > 1 && strings.HasPrefix(r.here.Path+"/", folder+"/") {
				return folder
			}
		}
	}
	return r.base
}

// planRouteJob plans the job of a client-side route. One that is a path is also asked of the server.
func (f Fetcher) planRouteJob(page *Page, sent *document, here *url.URL, address string) {
	address, fragment, _ := strings.Cut(address, "#")
	sent.add(link{ref: address, source: Guessed, prose: true})
	visit, ok := link{ref: address}.visit(here, f.Marker)
	if !ok || len(fragment) > maxURLLength || f.Gate.Redactor().IsPrivate(fragment) {
		return
	}
	// The gate never sees a fragment, so each of its segments is shown to it as a label.
	for segment := range strings.SplitSeq(fragment, "/") {
		if f.Gate.Refusal(endpoint.Request{Method: http.MethodGet, URL: visit.URL, Label: segment}) != nil {
			return
		}
	}
	page.Links = append(page.Links, Visit{Template: f.withoutSecrets(visit).Template, Browse: true, Job: Job{Fragment: fragment, Shell: true}})
}
