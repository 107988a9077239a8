package crawl

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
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
		page.Route, doc = nil, document{}
		// Whatever answers every address may read the parameters.
		if _, query, has := strings.Cut(visit.URL, "?"); has {
			doc.add(link{ref: "/?" + query, header: visit.Header, source: Guessed})
		}
		return doc, err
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
