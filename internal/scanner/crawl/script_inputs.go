package crawl

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanner/browser"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate/session"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/formtoken"
	"assay/internal/scanner/redact"
)

const (
	maxHeaderInputs = 10
	// heldCookie is an entry of Notes.NeverTested, after the cookie's name.
	heldCookie = ": A control sets it, and the application might save the choice. Allow writes for its page to have it sent and tested."
)

var protocolHeader = lexicon.MustPattern("surface", "protocol_header")

// ownHeaders names the headers of a request that carry the application's data, and no credential or token.
func ownHeaders(header http.Header) []string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(header)), func(name string) bool {
		return protocolHeader.MatchString(name) || browsersOwn.MatchString(name) || formtoken.IsHeader(name) || redact.MayBeSecretName(name)
	})
	return names[:min(len(names), maxHeaderInputs)]
}

// filledHeaders leaves out those whose values only a running script knows.
func filledHeaders(header http.Header) []string {
	return slices.DeleteFunc(ownHeaders(header), func(name string) bool { return header.Get(name) == "" })
}

func (r *Route) addOwnHeaderInputs() {
	for _, name := range ownHeaders(r.Header) {
		if in := (endpoint.Input{In: endpoint.Header, Name: name}); !slices.Contains(r.Inputs, in) {
			r.Inputs = append(r.Inputs, in)
		}
	}
}

// noteScriptCookies keeps the names of the cookies that could be inputs.
func (f Fetcher) noteScriptCookies(page *Page, cookies []browser.ScriptCookie) {
	for _, cookie := range cookies {
		switch name := cookie.Name; {
		case len(name) > longestHeaderValue || !(session.Cookie{Name: name}).IsSetting() || f.Gate.Redactor().IsPrivate(name):
		case cookie.Held:
			page.Notes.NeverTested = append(page.Notes.NeverTested, "The cookie "+strings.ReplaceAll(name, ": ", ":")+heldCookie)
		default:
			page.Notes.ScriptCookies = append(page.Notes.ScriptCookies, name)
		}
	}
}
