package crawl

import (
	"context"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/page/diff"
)

const scriptExtension = `\.(?:php\d?|aspx?|as[hm]x|jspx?|cfm|cgi|pl)`

var (
	// scriptWithPath matches a path that goes on after a script, as /index.php/a
	// does. The server runs the script whatever follows it.
	scriptWithPath = regexp.MustCompile(`(?i)^(.*?` + scriptExtension + `)/`)
	endsInScript   = regexp.MustCompile(`(?i)` + scriptExtension + `(?:/|$)`)
)

// bareScript gives u without what follows its script, or nil if nothing does.
func bareScript(u *url.URL) *url.URL {
	m := scriptWithPath.FindStringSubmatch(u.Path)
	if m == nil {
		return nil
	}
	bare := *u
	bare.Path, bare.RawPath = m[1], ""
	return &bare
}

// baseFor gives the address against which ref was meant to resolve. On the page
// /index.php/a, a link to other.php means the script's neighbour; a browser
// would ask the same script again, under ever new addresses.
func baseFor(base *url.URL, ref string) *url.URL {
	ref, _, _ = strings.Cut(ref, "?")
	bare := bareScript(base)
	if bare == nil || !endsInScript.MatchString(ref) {
		return base
	}
	if u := resolve(base, ref); u == nil || !strings.HasPrefix(u.Path, bare.Path+"/") {
		return base
	}
	return bare
}

// foldCopy recognises a page that a server gives under any address below its
// own: it equals the page that linked to it from another folder, or its script
// without the rest of the path. A copy is no route, unless it is the start URL
// or has an id to vary. The document returned holds the links to follow.
func (f Fetcher) foldCopy(ctx context.Context, page *Page, visit Visit, resp *endpoint.Response, doc document) (document, error) {
	if visit.Method != http.MethodGet || visit.Token != nil || visit.SignIn {
		return doc, nil
	}
	if resp.IsRedirect() {
		return f.foldRedirect(ctx, page, visit, resp, doc)
	}
	if resp.Status != http.StatusOK || !resp.IsHTML() {
		return doc, nil
	}
	hasID := strings.Contains(visit.Route, pathshape.Variable)
	if visit.ContentHash != 0 && visit.ContentHash == doc.contentHash() && !hasID {
		page.Route = nil
		return document{}, nil
	}
	if catchAll, err := f.isCatchAll(ctx, visit, resp, doc); catchAll || err != nil {
		page.Route = nil
		return document{}, err
	}
	script, err := f.scriptBehind(ctx, visit, doc)
	if script == "" {
		return doc, err
	}
	if !visit.Start && !hasID {
		page.Route = nil
	}
	return document{links: []link{{ref: script, label: visit.Label, source: visit.Source}}}, nil
}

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
	// The page may repeat its address, in its text or its links.
	other := readHTML(reply.Text(), f.Marker)
	saysTheSame := other.contentHash() == doc.contentHash() ||
		(other.structure() == doc.structure() && other.anchors == doc.anchors && len(other.links) == len(doc.links) &&
			diff.WordsOf(reply, pathWords(madeUp.URL, visit.URL)).Distance(diff.WordsOf(resp, pathWords(madeUp.URL, visit.URL))) == 0)
	return saysTheSame && other.skeleton() == doc.skeleton(), nil
}

func pathWords(addresses ...string) (words []string) {
	for _, address := range addresses {
		words = append(words, strings.Split(address, "/")...)
	}
	return words
}

// madeUpSibling gives the request for a guessed address with the marker in place of its last name, and that name. It is zero for any other.
func (f Fetcher) madeUpSibling(visit Visit) (_ endpoint.Request, name string) {
	shapes, segments := strings.Split(visit.Route, "/"), strings.Split(visit.Path(), "/")
	if visit.Source != Guessed || len(visit.Inputs) > 0 || len(shapes) != len(segments) {
		return endpoint.Request{}, ""
	}
	for i, shape := range slices.Backward(shapes) {
		if shape != "" && !strings.Contains(shape, pathshape.Variable) {
			name, segments[i] = segments[i], f.Marker+path.Ext(shape)
			return endpoint.Request{Method: http.MethodGet, URL: visit.Origin() + strings.Join(segments, "/")}, name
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
	if page.Route = nil; own == other || own == visit.URL+"/" {
		return doc, nil
	}
	return document{}, nil
}

// scriptBehind gives the address of the visit's script if that shows doc too,
// and otherwise "". A script that routes by the rest of the path shows another.
func (f Fetcher) scriptBehind(ctx context.Context, visit Visit, doc document) (string, error) {
	u, err := url.Parse(visit.URL)
	if err != nil || bareScript(u) == nil {
		return "", nil
	}
	request := visit.Request()
	request.URL = bareScript(u).String()
	if other, err := f.guessPage(ctx, request); other == nil || other.contentHash() != doc.contentHash() {
		return "", err
	}
	return request.URL, nil
}

// isShellCopy recognises the shell of an earlier level, given for a guessed
// address. Its relative links would only lead to the shell again. A folder's
// index may be another application that was built alike.
func (s *State) isShellCopy(visit Visit, route *Route) bool {
	if route == nil || !route.Shell {
		return false
	}
	contentHash := hash(route.Origin()) + route.ContentHash
	first, known := s.Shells[contentHash]
	if !known {
		s.Shells[contentHash] = s.Round
	}
	return known && first < s.Round && visit.Source != Linked && !strings.HasSuffix(strings.TrimSuffix(visit.Path(), "index.html"), "/")
}
