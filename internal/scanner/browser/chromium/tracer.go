package chromium

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/network"

	"assay/internal/scanner/browser"
	"assay/internal/scanner/endpoint"
)

const (
	maxTraced       = 60
	longestReport   = 2000
	maxTopDocuments = 6

	// relayPage posts to its parent the messages that it is given, and says when it has.
	relayPage = `<script>onmessage = (e) => { for (const m of e.data) parent.postMessage(m, "*"); e.ports[0].postMessage(0) }</script>`
)

// routerParameter finds the names that routers' users read, as in route.query.term and queryParams: {term: x}.
var routerParameter = regexp.MustCompile(
	`query(?:Params\??\.|Params: ?\{ ?|Params\[["']|ParamMap\.get\(["']|\??\.)([A-Za-z_]\w{0,30})(\(?)`)

// tracer gathers the trace of one probe.
type tracer struct {
	markers []string

	mu        sync.Mutex
	trace     browser.Trace
	documents int
}

func note[T comparable](t *tracer, list *[]T, item T) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(*list) < maxTraced && !slices.Contains(*list, item) {
		*list = append(*list, item)
	}
}

// take reads a report of page/trace.js or page/sources.js.
func (t *tracer) take(kind, value string) {
	var flow browser.Flow
	var read browser.Read
	switch {
	case len(value) > longestReport:
	case kind == "ran" && slices.Contains(t.markers, value):
		note(t, &t.trace.Ran, value)
	case kind == "filtered" && slices.Contains(t.markers, value):
		note(t, &t.trace.Filtered, value)
	case kind == "flow" && json.Unmarshal([]byte(value), &flow) == nil:
		note(t, &t.trace.Flows, flow)
	case kind == "read" && json.Unmarshal([]byte(value), &read) == nil:
		note(t, &t.trace.Reads, read)
	case kind == "blocked":
		t.mu.Lock()
		defer t.mu.Unlock()
		t.trace.Blocked = true
	}
}

// noteDeparture records a script's wish to leave for an address whose host or path has a marker.
func (t *tracer) noteDeparture(address string) {
	place := address[:min(len(address), longestReport, strings.IndexAny(address+"?", "?#"))]
	for _, marker := range t.markers {
		if before, after, found := strings.Cut(place, marker); found {
			note(t, &t.trace.Flows, browser.Flow{Marker: marker, Sink: browser.Departure, Name: "Location", Before: before, After: after})
		}
	}
}

// blocksNavigation keeps the tab from following a probe away from its page, and from reloading without end.
func (t *tracer) blocksNavigation(address string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.documents++
	return t.documents > maxTopDocuments || t.documents > 1 && slices.ContainsFunc(t.trace.Flows, func(f browser.Flow) bool {
		return f.Sink == browser.Departure && strings.HasPrefix(address, f.Before+f.Marker)
	})
}

// answer stands in for the target or for a marker's host, and reports whether it did.
func (t *tracer) answer(w http.ResponseWriter, address string, u resourceUse) bool {
	parsed, err := url.Parse(address)
	i := slices.IndexFunc(t.markers, func(marker string) bool {
		return err == nil && strings.HasSuffix("."+parsed.Hostname(), "."+marker+".invalid")
	})
	if u.top && u.kind == network.ResourceTypeDocument && (t.blocksNavigation(address) || i >= 0) {
		w.WriteHeader(http.StatusNoContent)
		return true
	}
	if i < 0 {
		return false
	}
	mediaType, body := "text/html", "<img src onerror="+t.markers[i]+"(1)>"
	switch u.kind {
	case network.ResourceTypeScript:
		mediaType, body = "text/javascript", t.markers[i]+"(1)"
	case network.ResourceTypeDocument:
		body = relayPage
	}
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("Access-Control-Allow-Headers", "*")
	_, _ = io.WriteString(w, body) // The page may have stopped waiting.
	return true
}

// prepare learns from a reply, and gives it as the traced page is to get it.
func (t *tracer) prepare(reply *endpoint.Response, u resourceUse) *endpoint.Response {
	if u.kind == network.ResourceTypeScript {
		for _, match := range routerParameter.FindAllSubmatch(reply.Body, maxTraced) {
			if isCall := len(match[2]) > 0; !isCall {
				note(t, &t.trace.Reads, browser.Read{Source: browser.Parameter, Name: string(match[1])})
			}
		}
	}
	if u.kind != network.ResourceTypeDocument || reply.Header == nil {
		return reply
	}
	watched := *reply
	watched.Header = reply.Header.Clone()
	watched.Header.Set("Content-Security-Policy-Report-Only", "require-trusted-types-for 'script'")
	return &watched
}

func (t *tracer) finish(loaded bool) browser.Trace {
	t.mu.Lock()
	defer t.mu.Unlock()
	trace := t.trace
	t.trace, trace.Loaded = browser.Trace{}, loaded
	return trace
}
