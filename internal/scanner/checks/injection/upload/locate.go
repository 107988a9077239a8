package upload

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

// These bound the search for one file: the pages that may link to it, the links that are tried on each level, and the redirects of one.
const maxPages, maxLinks, maxRedirects = 6, 8, 2

// nearestPages lists the form's page, and those whose paths share most with the form's.
func nearestPages(env check.Env, t endpoint.Template) []endpoint.Template {
	routes := slices.DeleteFunc(slices.Clone(env.Surface.Routes), func(r crawl.Route) bool {
		lists := r.Baseline.HTML || strings.Contains(r.Baseline.ContentType, "json")
		return !check.IsPlainGet(r) || !lists || r.Origin() != t.Origin() || r.URL == t.Control.Page
	})
	shared := func(r crawl.Route) (n int) {
		for a, b := r.Path(), t.Path(); n < min(len(a), len(b)) && a[n] == b[n]; {
			n++
		}
		return n
	}
	slices.SortStableFunc(routes, func(a, b crawl.Route) int { return cmp.Compare(shared(b), shared(a)) })
	var pages []endpoint.Template
	if t.Control.Page != "" {
		pages = append(pages, check.Page(t.Control.Page))
	}
	for _, route := range routes[:min(len(routes), maxPages)] {
		pages = append(pages, check.Page(route.URL))
	}
	return pages
}

// locate looks for a file at the likely addresses, then by the links that its upload brought about, and last in the usual folders.
func (f *form) locate(ctx context.Context, u *upload, likely []string) error {
	if f.ordinary.isServed() {
		// A form may also keep one file, under one address.
		likely = append(likely, strings.Replace(f.ordinary.address, f.ordinary.name, u.name, 1))
	}
	links, err := f.readPages(ctx, u.stem)
	if err != nil {
		return err
	}
	links = slices.Concat(f.newLinks(u.sent, u.stem), links)
	if _, err := f.tryLinks(ctx, u, linksTo(likely)); err != nil || u.isFound() {
		return err
	}
	// A link may lead to a page about the file.
	further, err := f.tryLinks(ctx, u, likeliest(links, *u))
	if err == nil && !u.isFound() {
		_, err = f.tryLinks(ctx, u, likeliest(further, *u))
	}
	if err == nil && !u.isFound() && u.sent.Reply.Status < http.StatusBadRequest {
		_, err = f.tryLinks(ctx, u, linksTo(f.guesses(*u, links)))
	}
	return err
}

// readPages gives the new links on the claim's pages.
func (f *form) readPages(ctx context.Context, stem string) (links []link, _ error) {
	for _, page := range f.claim.Related {
		read, err := f.get(ctx, link{address: page.URL})
		if err != nil {
			return nil, err
		}
		for _, l := range f.newLinks(read, stem) {
			l.page = page.URL
			links = append(links, l)
		}
	}
	return links, nil
}

// newLinks gives those that were not seen before, and pictures, whose address may stay when they are replaced.
func (f *form) newLinks(e check.Exchange, stem string) []link {
	var links []link
	for _, l := range linksIn(e, stem) {
		if l.isOld = f.linked[l.address]; !l.isOld || l.isPicture && !f.ordinary.isFound() {
			links = append(links, l)
		}
		f.linked[l.address] = true
	}
	return links
}

// tryLinks stops at the first that serves the file. Otherwise it gives the new links on the pages that they led to.
func (f *form) tryLinks(ctx context.Context, u *upload, links []link) (further []link, _ error) {
	for _, l := range links {
		got, err := f.get(ctx, l)
		isAway := !slices.Contains(f.env.User.Gate.Scope().Origins(), check.Page(got.Request.URL).Origin())
		switch {
		case err != nil:
			return nil, err
		case isAway && (strings.Contains(l.address+got.Request.URL, u.stem) || !l.isOld && hasExtension(got.Request.URL, u.name)):
			u.elsewhere, u.address, u.page = true, l.address, l.page
			return nil, nil
		case u.isIn(got):
			u.served, u.address, u.page = got, l.address, l.page
			return nil, nil
		}
		for _, next := range f.newLinks(got, u.stem) {
			next.page = l.page
			further = append(further, next)
		}
	}
	return further, nil
}

// isIn reports whether a reply is the file. A picture that was encoded anew keeps only its name.
func (u upload) isIn(e check.Exchange) bool {
	if e.Reply == nil || e.Reply.Status != http.StatusOK {
		return false
	}
	isPicture := strings.HasPrefix(e.Reply.MediaType(), "image/") && strings.Contains(e.Request.URL, u.stem)
	return isPicture || strings.Contains(string(e.Reply.Body), u.word)
}

// get follows redirects. It gives no Reply for an address that is out of scope or may act, whatever the write policy allows.
func (f *form) get(ctx context.Context, l link) (e check.Exchange, err error) {
	for range maxRedirects + 1 {
		e = check.Exchange{Request: check.Page(l.address).Request()}
		e.Request.Probe, e.Request.Label = true, l.label
		if decision := f.env.User.Gate.Decide(e.Request); decision.Refusal != nil || decision.Effect != outcome.Read {
			return e, nil
		}
		if e, err = f.env.Send(ctx, e.Request); err != nil {
			if _, refused := errors.AsType[*gate.RefusedError](err); refused {
				err = nil
			}
			return check.Exchange{Request: e.Request}, err
		}
		to := e.Location()
		if !e.Reply.IsRedirect() || to == nil {
			break
		}
		l = link{address: to.String()}
	}
	return e, nil
}

// guesses puts the names that the file may have into the folder of the ordinary file or, before that is known, into the usual ones.
func (f *form) guesses(u upload, links []link) []string {
	name, folders := u.name, files.Folders
	if given, found := check.Find(likeliest(links, u), func(l link) bool { return !l.isOld && hasExtension(l.address, u.name) }); found {
		// A reply may give a bare name, or a path on the server's disk.
		at := check.Page(given.address).Path()
		name, folders = path.Base(at), append([]string{path.Base(path.Dir(at))}, folders...)
	}
	if f.ordinary.isFound() {
		return []string{resolve(f.ordinary.address, "./"+name)}
	}
	var addresses []string
	for _, folder := range folders {
		for _, start := range []string{"./", "/"} {
			addresses = append(addresses, resolve(f.claim.Template.URL, start+strings.TrimLeft(folder+"/"+name, "/")))
		}
	}
	return check.Distinct(addresses)
}

// resolve gives "" for what is no web address.
func resolve(base, reference string) string {
	from, err := url.Parse(base)
	if err != nil {
		return ""
	}
	to, err := from.Parse(check.CleanURL(reference))
	if err != nil || to.Scheme != "http" && to.Scheme != "https" {
		return ""
	}
	to.Fragment = ""
	return to.String()
}
