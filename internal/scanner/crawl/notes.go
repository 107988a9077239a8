package crawl

import (
	"cmp"
	"slices"

	"assay/internal/scanner/page/technology"
)

// maxNotes caps each list that a crawl collects.
const maxNotes = 30

// Notes are what a crawl learned besides routes. Each list is sorted and capped.
type Notes struct {
	// Technologies are names from our own table, each followed by its version where that shows.
	Technologies []string `json:"technologies,omitempty"`
	// OutsideAPIs are origins of the same site, out of scope, that its scripts or forms call.
	OutsideAPIs []string `json:"outside_apis,omitempty"`
	// Redirects are origins out of scope that the site redirected to.
	Redirects []string `json:"redirects,omitempty"`
	// Shells are pages that scripts build, and that no browser ran.
	Shells []string `json:"shells,omitempty"`
	// Unanswered and CutOff are addresses that gave no reply, or no whole one.
	Unanswered []string `json:"unanswered,omitempty"`
	CutOff     []string `json:"cut_off,omitempty"`
	// TokenRefused are forms and calls for which no valid anti-forgery token could be had.
	TokenRefused []string `json:"token_refused,omitempty"`
	// Folded are routes with more variants than were read.
	Folded []string `json:"folded,omitempty"`
	// Descriptions are those that the crawl itself came across and imported.
	Descriptions []Description `json:"descriptions,omitempty"`
	// Skipped names the operations of those descriptions that were not imported, with the cause.
	Skipped []string `json:"skipped,omitempty"`
	// NeverTested names the parts of any description that no scan sends, with the reason.
	NeverTested []string `json:"never_tested,omitempty"`
	// Prose is what the first description says for people.
	Prose []string `json:"prose,omitempty"`
	// BrowserTrouble says why jobs of the browser fell short, in clauses that are safe to show.
	BrowserTrouble []string `json:"browser_trouble,omitempty"`
	// ClientRoutes are the addresses, with any fragment, of the screens that scripts build.
	ClientRoutes []string `json:"client_routes,omitempty"`
	// Sockets are the addresses of WebSockets in scope, without their queries.
	Sockets   []string     `json:"sockets,omitempty"`
	Listeners []Listener   `json:"listeners,omitempty"`
	Storage   []StorageKey `json:"storage,omitempty"`
	// ScriptCookies names the cookies that scripts set, and that the session has.
	ScriptCookies []string `json:"script_cookies,omitempty"`

	UntrustedCertificate bool `json:"untrusted_certificate,omitempty"`
	// Capped is set when the limit on depth, pages or bytes, or the scan's budget, left new routes unread.
	Capped bool `json:"capped,omitempty"`
	// BrowserCapped is set when more pages needed the browser than Limits.Browsed.
	BrowserCapped bool `json:"browser_capped,omitempty"`
}

// Description is an API description that was imported.
type Description struct {
	Format     string `json:"format"`
	Address    string `json:"address"`
	Operations int    `json:"operations"`
}

// Listener is a handler of message events, with the beginning of its source.
type Listener struct {
	Page   string `json:"page"`
	Source string `json:"source"`
}

// StorageKey names an entry of an origin's storage in the browser.
type StorageKey struct {
	Origin string `json:"origin"`
	Key    string `json:"key"`
}

func (n *Notes) merge(other Notes) {
	if slices.ContainsFunc(other.Technologies, func(name string) bool { return !slices.Contains(n.Technologies, name) }) {
		n.Technologies = addNotes(nil, technology.Merge(n.Technologies, other.Technologies)...)
	}
	n.OutsideAPIs = addNotes(n.OutsideAPIs, other.OutsideAPIs...)
	n.Redirects = addNotes(n.Redirects, other.Redirects...)
	n.Shells = addNotes(n.Shells, other.Shells...)
	n.Unanswered = addNotes(n.Unanswered, other.Unanswered...)
	n.TokenRefused = addNotes(n.TokenRefused, other.TokenRefused...)
	n.CutOff = addNotes(n.CutOff, other.CutOff...)
	n.Skipped = addNotes(n.Skipped, other.Skipped...)
	n.NeverTested = addNotes(n.NeverTested, other.NeverTested...)
	if len(n.Prose) == 0 {
		n.Prose = other.Prose
	}
	n.BrowserTrouble = addNotes(n.BrowserTrouble, other.BrowserTrouble...)
	n.ClientRoutes = addSorted(n.ClientRoutes, other.ClientRoutes, maxClientRoutes, cmp.Compare[string])
	n.ScriptCookies = addNotes(n.ScriptCookies, other.ScriptCookies...)
	n.Sockets = addNotes(n.Sockets, other.Sockets...)
	n.Descriptions = addSorted(n.Descriptions, other.Descriptions, maxNotes, func(a, b Description) int {
		return cmp.Compare(a.Address, b.Address)
	})
	n.Listeners = addSorted(n.Listeners, other.Listeners, maxNotes, func(a, b Listener) int {
		return cmp.Or(cmp.Compare(a.Page, b.Page), cmp.Compare(a.Source, b.Source))
	})
	n.Storage = addSorted(n.Storage, other.Storage, maxNotes, func(a, b StorageKey) int {
		return cmp.Or(cmp.Compare(a.Origin, b.Origin), cmp.Compare(a.Key, b.Key))
	})
	n.UntrustedCertificate = n.UntrustedCertificate || other.UntrustedCertificate
}

func addNotes(notes []string, more ...string) []string {
	return addSorted(notes, more, maxNotes, cmp.Compare[string])
}

// addSorted keeps the first few distinct items, which are the same in whatever order they are added.
func addSorted[T any](kept, more []T, limit int, compare func(a, b T) int) []T {
	if len(more) == 0 {
		return kept
	}
	kept = slices.Concat(kept, more)
	slices.SortFunc(kept, compare)
	kept = slices.CompactFunc(kept, func(a, b T) bool { return compare(a, b) == 0 })
	return slices.Clone(kept[:min(len(kept), limit)])
}
