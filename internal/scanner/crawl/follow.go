package crawl

import (
	"cmp"
	"net"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

// follow turns a document's links into the page's visits.
func (f Fetcher) follow(page *Page, from Visit, doc document) {
	here, err := url.Parse(from.URL)
	if err != nil {
		return
	}
	base := cmp.Or(resolve(here, doc.base), here)
	signature, contentHash := doc.signature(), doc.contentHash()
	doc.context = f.contextOf(from, doc)
	repeated, bytes := map[uint64]bool{}, 0
	for _, l := range doc.links[:min(len(doc.links), maxLinksPerPage)] {
		if bytes > 2*maxLinkBytes {
			page.Notes.CutOff = []string{from.Path()}
			break
		}
		if l.ref == "" && l.call {
			l.ref = from.URL // A form without an action ignores <base>.
		}
		if !l.call {
			said := hash(l.ref, l.method, l.label, l.kind) + uint64(l.source)
			if repeated[said] {
				continue
			}
			repeated[said] = true
		}
		visit, ok := l.visit(baseFor(base, l.ref), f.Marker)
		if l.form != nil && visit.isTooLong() {
			visit, ok = l.listedOnly(baseFor(base, l.ref), f.Marker)
		}
		if !ok || (visit.Source == Asset && (f.Shallow || f.Type == spec.API)) {
			continue
		}
		if l.isRelative() && strings.Count(visit.Path(), "/") > strings.Count(from.Path(), "/") {
			// The same relative links one folder down: a catch-all page.
			if signature == from.Parent {
				continue
			}
			visit.Parent = signature
		}
		if l.isRelative() && !l.call && !l.redirect && path.Dir(visit.Path()) != path.Dir(from.Path()) {
			visit.ContentHash = contentHash
		}
		if visit = f.withEvidence(visit, l, from, doc); f.admissible(page, here, l, &visit) {
			visit = f.prepared(visit, l, from, doc)
			page.Links, bytes = append(append(page.Links, visit), f.schemaOf(visit)...), bytes+visit.size()
		}
	}
	f.noteSockets(page, base, doc.sockets)
}

// prepared makes a visit fit to be stored and sent again.
func (f Fetcher) prepared(visit Visit, l link, from Visit, doc document) Visit {
	if l.form != nil {
		l.tokens = l.tokenFields(doc.state)
	}
	if l.inScript {
		l.tokens, l.tokenPage = doc.context.tokensOf(visit), doc.context.Tokens.Page
	}
	switch {
	case visit.follows(l, from):
		visit = visit.after(l, from)
	case l.tokenPage != "":
		visit = visit.withTokens(l.tokens, Visit{Template: endpoint.Template{URL: l.tokenPage}})
	default:
		visit = visit.withTokens(l.tokens, from)
	}
	visit = visit.withHeaderToken(doc.metaToken, from)
	switch {
	case visit.Source == APIDescription:
		visit.Page = from.descriptionBase()
	case visit.Page != "":
		visit.Entry = cmp.Or(from.Entry, hash(visit.Origin(), visit.Path()))
		visit.Dependencies.Context = doc.context
	}
	return f.withoutSecrets(visit.withoutAccounts(l.form, f.Marker))
}

// admissible has the gate judge a link. One that the write policy refuses is
// still wanted, to be listed.
func (f Fetcher) admissible(page *Page, here *url.URL, l link, visit *Visit) bool {
	if l.invented {
		*visit = f.withMarker(*visit)
	}
	// The page's markup shows more of a form than the browser's submission of it does.
	wanted := (l.source == Linked || l.script || l.control.Button) && !l.submitted
	refusal := f.judge(visit, wanted)
	if refusal == nil {
		return true
	}
	if refusal.Rule == gate.RuleWrites {
		return visit.Source == Linked && !l.submitted
	}
	if origin := visit.Origin(); !slices.Contains(f.Gate.Scope().Origins(), origin) {
		if l.redirect && l.source < Asset {
			page.Notes.Redirects = append(page.Notes.Redirects, origin)
		}
		if (l.call || (l.source == Guessed && !l.prose && looksLikeAPI.MatchString(visit.URL))) && sameSite(here, origin) {
			page.Notes.OutsideAPIs = append(page.Notes.OutsideAPIs, origin)
		}
	}
	return false
}

// noteSockets keeps the addresses of WebSockets in scope. A query often holds a token, and is dropped.
func (f Fetcher) noteSockets(page *Page, base *url.URL, refs []string) {
	for _, ref := range refs {
		if strings.HasPrefix(ref, "ws:") || strings.HasPrefix(ref, "wss:") {
			ref = "http" + ref[len("ws"):]
		}
		ref, _, _ = strings.Cut(ref, "?")
		if visit, ok := f.permitted(link{ref: ref}, base); ok {
			page.Notes.Sockets = append(page.Notes.Sockets, "ws"+f.withoutSecrets(visit).URL[len("http"):])
		}
	}
}

// permitted gives the visit of a link, and reports whether the gate would send it.
func (f Fetcher) permitted(l link, base *url.URL) (Visit, bool) {
	visit, ok := l.visit(base, f.Marker)
	return visit, ok && f.Gate.Refusal(visit.Request()) == nil
}

// looksLikeAPI matches the constants from which scripts build their calls.
var looksLikeAPI = regexp.MustCompile(`(?i)[/.-](?:api|graphql|rest)(?:[/.-]|$)|:\d+/$`)

// sameSite reports whether origin belongs to the owner of here, going by its name.
func sameSite(here *url.URL, origin string) bool {
	other, err := url.Parse(origin)
	return err == nil && site(here.Hostname()) == site(other.Hostname())
}

func site(host string) string {
	if ip := net.ParseIP(host); ip.IsLoopback() {
		return "localhost"
	} else if ip != nil {
		return host
	}
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return domain
	}
	return host
}
