package monitor

import (
	"context"
	"net/http"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

// SessionCheck is a page that differs with and without the login, and how a
// logged-in user saw it. It holds no secret, and outlasts the scan that found it.
type SessionCheck struct {
	URL      string     `json:"url"`
	LoggedIn Indicators `json:"member"`
}

// Confirms reports whether the page shows a logged-in view with the sender's
// credentials, and a logged-out one without, at this moment. Unlike Recheck it
// needs a positive sign: an error page confirms nothing.
func (c SessionCheck) Confirms(ctx context.Context, sender gate.Sender) (bool, error) {
	if c.URL == "" {
		return false, nil
	}
	anonymous, err := sender.Send(ctx, endpoint.Request{Method: http.MethodGet, URL: c.URL, Anonymous: true})
	if err != nil {
		return false, err
	}
	loggedIn, err := sender.Send(ctx, endpoint.Request{Method: http.MethodGet, URL: c.URL})
	if err != nil {
		return false, err
	}
	return indicatorsOf(loggedIn).betterThan(indicatorsOf(anonymous)) && !c.LoggedIn.betterThan(indicatorsOf(loggedIn)), nil
}
