package crawl

import (
	"context"
	"net/http"
	"path"
	"slices"
	"strings"

	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/page/diff"
)

// isCatchAll reports whether a guessed address got the page that a made-up one
// gets too. Shells are left to isShellCopy, since their routes all look alike.
func (f Fetcher) isCatchAll(ctx context.Context, visit Visit, resp *endpoint.Response, doc document) (bool, error) {
	madeUp, _ := f.madeUpSibling(visit)
	if madeUp.URL == "" || doc.isShell() || len(doc.links) == 0 {
		return false, nil
	}
	reply, err := f.guess(ctx, madeUp)
	if reply == nil || reply.Status != http.StatusOK || !reply.IsHTML() {
		return false, err
	}
	other, asked := readHTML(reply.Text(), f.Marker), pathWords(madeUp.URL, visit.URL)
	// The page may repeat its address, in its text or its links.
	isCopy := func(resp *endpoint.Response, doc document) bool {
		return other.skeleton() == doc.skeleton() && (other.contentHash() == doc.contentHash() ||
			(other.structure() == doc.structure() && len(other.links) == len(doc.links) &&
				diff.WordsOf(reply, asked).Distance(diff.WordsOf(resp, asked)) == 0))
	}
	if isCopy(resp, doc) || other.heading != doc.heading {
		return isCopy(resp, doc), nil
	}
	// It may have changed between the two requests.
	again, err := f.guess(ctx, visit.Request())
	return again != nil && again.Status == http.StatusOK && isCopy(again, readHTML(again.Text(), f.Marker)), err
}

func pathWords(addresses ...string) (words []string) {
	for _, address := range addresses {
		address, _, _ = strings.Cut(address, "?")
		words = append(words, strings.Split(address, "/")...)
	}
	return words
}

// madeUpSibling gives the request for a guessed address with the marker in place of
// its last name, and that name. It is zero for any other address.
func (f Fetcher) madeUpSibling(visit Visit) (_ endpoint.Request, name string) {
	shapes, segments := strings.Split(visit.Route, "/"), strings.Split(visit.Path(), "/")
	if (visit.Source != Guessed && !visit.InScript) || len(shapes) != len(segments) {
		return endpoint.Request{}, ""
	}
	for i, shape := range slices.Backward(shapes) {
		// A script may be what answers every address, and its parameters then still choose what it shows.
		if len(visit.Inputs) > 0 && endsInScript.MatchString(shape) {
			break
		}
		if shape != "" && !strings.Contains(shape, pathshape.Variable) {
			name, segments[i] = segments[i], f.Marker+path.Ext(shape)
			request := visit.Request()
			request.URL = visit.withPath(strings.Join(segments, "/"))
			return request, name
		}
	}
	return endpoint.Request{}, ""
}

// foldRedirect recognises a guessed address that is sent on as a made-up one is. It is no route, and
// is followed only to a page that all addresses lead to, or to itself with a slash, which may yet exist.
func (f Fetcher) foldRedirect(ctx context.Context, page *Page, visit Visit, resp *endpoint.Response, doc document) (document, error) {
	madeUp, name := f.madeUpSibling(visit)
	// Behind a login that answers for every address, the guess may be a page for another user.
	if madeUp.URL == "" || monitor.DemandsLogin(visit.URL, resp) {
		return doc, nil
	}
	reply, err := f.guess(ctx, madeUp)
	if reply == nil || reply.Status != resp.Status {
		return doc, err
	}
	own, other := resolvedAgainst(visit.URL, resp.Header.Get("Location")), resolvedAgainst(madeUp.URL, reply.Header.Get("Location"))
	if own != strings.ReplaceAll(other, f.Marker+path.Ext(name), name) {
		return doc, nil
	}
	if page.Route = nil; own == other || own == visit.withPath(visit.Path()+"/") {
		return doc, nil
	}
	return document{}, nil
}

func (v Visit) withPath(path string) string {
	_, query, has := strings.Cut(v.URL, "?")
	if !has {
		return v.Origin() + path
	}
	return v.Origin() + path + "?" + query
}
