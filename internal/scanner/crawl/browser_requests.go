package crawl

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"assay/internal/scanner/gate/session"

	"assay/internal/scanner/browser"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/formtoken"
	"assay/internal/scanner/redact"
)

const longestListener = 2000

// shownTokens are the anti-forgery tokens in a job's pages.
type shownTokens struct {
	// names is by value. The others give the first page with each value and each name.
	names, pageOfValue, pageOfName map[string]string
}

func newShownTokens() shownTokens {
	return shownTokens{map[string]string{}, map[string]string{}, map[string]string{}}
}

func (s shownTokens) add(page string, doc document) {
	for value, name := range doc.tokens {
		s.names[value] = name
		s.pageOfValue[value], s.pageOfName[name] = cmp.Or(s.pageOfValue[value], page), cmp.Or(s.pageOfName[name], page)
	}
}

// isField reports whether an input takes its value from a page's field. The value
// itself may not have been seen, since some pages have a new one each time they are loaded.
func (s shownTokens) isField(name, value string, submitted bool) bool {
	return s.pageOfName[name] != "" || submitted && s.names[value] == "" && formtoken.Is(name, value)
}

// linkOf turns a request that a page made into a link that holds no credential.
func (f Fetcher) linkOf(request browser.Request, here *url.URL, shown shownTokens, stored []session.Stored) link {
	tokens := shown.names
	l := link{ref: request.URL, method: request.Method, body: request.Body, label: request.Label}
	if request.Purpose == browser.Asset {
		return link{ref: request.URL, source: Asset, kind: "loaded"}
	}
	l.submitted = request.Purpose == browser.Navigation && request.Method != http.MethodGet
	l.control = endpoint.Control{Form: l.submitted, Button: request.Label != ""}
	if l.call = request.Purpose == browser.Call || request.Method != http.MethodGet; l.call {
		l.header = withoutCredentials(request.Header)
	}
	isStored := func(value string) bool {
		return slices.ContainsFunc(stored, func(s session.Stored) bool { return s.Value == value && redact.IsSecretName(s.Key) })
	}
	for _, name := range ownHeaders(l.header) {
		if value := l.header.Get(name); len(value) >= shortestSecretValue && (tokens[value] != "" || isStored(value)) {
			l.header.Del(name)
		}
	}
	v, ok := l.visit(here, f.Marker)
	if !ok {
		return link{}
	}
	for _, in := range v.Inputs[:min(len(v.Inputs), maxInputs)] {
		value := v.Value(in)
		switch {
		case len(value) < shortestSecretValue:
		case slices.Contains(l.tokens, in.Field()):
		case shown.isField(in.Field(), value, l.submitted) && len(l.tokens) < formtoken.MaxFields:
			l.tokens = append(l.tokens, in.Field())
			l.tokenPage = cmp.Or(l.tokenPage, shown.pageOfValue[value], shown.pageOfName[in.Field()])
		case tokens[value] != "" || isStored(value) || redact.IsSecretName(in.Field()):
			v.Template = v.Set(in, f.Marker)
		}
	}
	l.ref, l.body = v.URL, v.Body
	return l
}

func (f Fetcher) noteBrowserState(page *Page, here *url.URL, result browser.Result) {
	f.noteScriptCookies(page, result.Cookies)
	redactor := f.Gate.Redactor()
	for _, listener := range result.Listeners {
		if at := resolve(here, listener.Page); at != nil && !f.Gate.Outside(at.String()) {
			at.RawQuery = ""
			source := redactor.Text(listener.Source)
			source = strings.ToValidUTF8(source[:min(len(source), longestListener)], "")
			page.Notes.Listeners = append(page.Notes.Listeners, Listener{redactor.Secrets(at.String()), source})
		}
	}
	for _, stored := range result.Storage {
		if len(stored.Key) <= longestHeaderValue && !f.Gate.Outside(stored.Origin+"/") {
			page.Notes.Storage = append(page.Notes.Storage, StorageKey{stored.Origin, redactor.Text(stored.Key)})
		}
	}
}
