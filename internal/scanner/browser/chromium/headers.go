package chromium

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/network"

	"assay/internal/scanmodel/scope"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/endpoint"
)

const maxRecordedBody = 32 << 10

var (
	// hopByHopHeaders are not passed on in either direction.
	hopByHopHeaders = []string{
		"Connection", "Content-Length", "Keep-Alive", "Proxy-Authenticate", "Proxy-Authorization", "Proxy-Connection",
		"Te", "Trailer", "Transfer-Encoding", "Upgrade",
	}
	// browserHeaders are what Chromium adds by itself, besides those that begin with Sec-.
	browserHeaders = []string{
		"Accept", "Accept-Language", "Cache-Control", "Cookie", "If-Modified-Since", "If-None-Match", "Origin", "Ping-From", "Ping-To",
		"Pragma", "Priority", "Purpose", "Range", "Referer", "Service-Worker", "Upgrade-Insecure-Requests", "User-Agent",
	}
	// sideChannelHeaders would have the browser make connections or requests of its own.
	sideChannelHeaders = []string{"Alt-Svc", "Nel", "Report-To", "Reporting-Endpoints", "Strict-Transport-Security"}
)

// outgoing gives the header that the gate gets. The gate negotiates compression itself.
func (t *traffic) outgoing(from http.Header) http.Header {
	header := from.Clone()
	for _, name := range append([]string{"Accept-Encoding"}, hopByHopHeaders...) {
		header.Del(name)
	}
	if header.Set("Cookie", t.cookies.permitted(from.Get("Cookie"))); header.Get("Cookie") == "" {
		header.Del("Cookie")
	}
	header.Set("User-Agent", from.Get("User-Agent")+" "+scannerName)
	return header
}

const scannerName = "Assay (security scan)"

func writeReply(w http.ResponseWriter, reply *endpoint.Response) {
	// Without the entry, net/http would guess a type that the target did not give.
	w.Header()["Content-Type"] = nil
	for name, values := range reply.Header {
		if !slices.Contains(hopByHopHeaders, name) && !slices.Contains(sideChannelHeaders, name) {
			w.Header()[name] = slices.Clone(values)
		}
	}
	status := cmp.Or(reply.Status, http.StatusOK)
	// A target must not speak as the proxy.
	if status < http.StatusOK || status == http.StatusProxyAuthRequired {
		status = http.StatusBadGateway
	}
	w.WriteHeader(status)
	_, _ = w.Write(reply.Body) // The page may have stopped waiting.
}

func isPreflight(r *http.Request) bool {
	return r.Method == http.MethodOptions && r.Header.Get("Access-Control-Request-Method") != ""
}

func allowPreflight(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Access-Control-Allow-Origin", r.Header.Get("Origin"))
	w.Header().Set("Access-Control-Allow-Methods", r.Header.Get("Access-Control-Request-Method"))
	w.Header().Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
	w.Header().Set("Access-Control-Allow-Credentials", "true")
	w.WriteHeader(http.StatusNoContent)
}

// describe gives a request as a result lists it. reply is nil if there was none.
func describe(req endpoint.Request, u resourceUse, reply *endpoint.Response) browser.Request {
	described := browser.Request{Purpose: browser.Asset, Method: req.Method, URL: req.URL, Label: req.Label}
	switch u.kind {
	case network.ResourceTypeDocument:
		described.Purpose = browser.Navigation
	case network.ResourceTypeXHR, network.ResourceTypeFetch, network.ResourceTypeEventSource, network.ResourceTypePing:
		described.Purpose = browser.Call
	}
	if reply != nil {
		described.Status = reply.Status
	}
	if len(req.Body) <= maxRecordedBody {
		described.Body = string(req.Body)
	}
	for name, values := range req.Header {
		if !slices.Contains(browserHeaders, name) && !strings.HasPrefix(name, "Sec-") {
			if described.Header == nil {
				described.Header = http.Header{}
			}
			described.Header[name] = values
		}
	}
	return described
}

func originOf(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	host, _, _ := strings.Cut(rest, "/")
	return scope.Origin(&url.URL{Scheme: scheme, Host: host})
}
