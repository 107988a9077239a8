package gate

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/scope"
	"assay/internal/scanner/endpoint"
)

// longCookieHeader is about where the strictest of the usual servers begin to refuse one.
const longCookieHeader = 8000

var tooLongStatuses = []int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusRequestHeaderFieldsTooLarge}

// dropLongCookies reports whether a request was refused for the length of its
// cookies, and can now go with fewer. Without it, one page that sets too many
// would turn every later reply into the same refusal.
func (g *Gate) dropLongCookies(ctx context.Context, req endpoint.Request, u *url.URL, cookies string, resp *endpoint.Response) bool {
	if len(cookies) <= longCookieHeader || !slices.Contains(tooLongStatuses, resp.Status) {
		return false
	}
	if resp.Status != http.StatusRequestHeaderFieldsTooLarge && !g.startPageRefuses(ctx, u, cookies) {
		return false
	}
	g.session.DropLongCookies(u)
	next, _ := g.fullHeader(req, u)
	return len(next.Get("Cookie")) < len(cookies)
}

// startPageRefuses tells a server's limit from an application's refusal of one request's values.
// It asks only about cookies that are longer than any it has seen taken.
func (g *Gate) startPageRefuses(ctx context.Context, u *url.URL, cookies string) bool {
	if int64(len(cookies)) <= g.cookieBytesTaken.Load() || scope.Origin(u) != scope.Origin(g.start) {
		return false
	}
	control := endpoint.Request{Method: http.MethodGet, URL: g.start.String()}
	turn, err := g.spend(ctx, control, outcome.Read)
	if err != nil {
		return false
	}
	header, _ := g.fullHeader(control, g.start)
	header.Set("Cookie", cookies)
	resp, err := g.transmit(ctx, outgoing{control, outcome.Read, g.start, header, nil, turn}, (*wire).exchange)
	if err != nil {
		return false
	}
	refused := slices.Contains(tooLongStatuses, resp.Status)
	if !refused {
		g.cookieBytesTaken.Store(int64(len(cookies)))
	}
	return refused
}
