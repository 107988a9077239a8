package xss

import (
	"context"
	"net/http"
	"slices"
	"time"

	"assay/internal/scanner/browser"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
)

const (
	confirmTimeout = 30 * time.Second
	parsedOnly     = " That was shown by parsing the reply; no browser ran it."
)

// confirm has the browser load a request whose reply holds a call of marker, and
// says in a sentence what came of it. Discovery leaves that to validation.
func confirm(ctx context.Context, env check.Env, request endpoint.Request, marker string) string {
	isNavigation := request.Method == http.MethodGet && request.Token == nil && len(request.Header) == 0
	if env.Browser == nil || env.Surface != nil || !isNavigation {
		return parsedOnly
	}
	result, err := env.Browse(ctx, browser.Job{Marker: env.Marker, Timeout: confirmTimeout, Actions: []browser.Action{
		{Probe: &browser.Probe{URL: request.URL, Markers: []string{marker}}},
	}})
	switch {
	case err != nil || len(result.Traces) == 0 || !result.Traces[0].Loaded:
		return parsedOnly
	case slices.Contains(result.Traces[0].Ran, marker):
		return " Chromium loaded the page and ran the probe."
	case result.Traces[0].Blocked:
		return " That was shown by parsing the reply; in Chromium the page's Content Security Policy stopped it."
	default:
		return " That was shown by parsing the reply; Chromium loaded the page and did not reach the probe."
	}
}
