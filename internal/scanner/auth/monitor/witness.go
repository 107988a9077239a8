package monitor

import (
	"context"
	"net/http"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

// Witness is a page that members and strangers see differently, and how a
// member saw it. It holds no secret, and outlasts the scan that found it.
type Witness struct {
	URL    string `json:"url"`
	Member Look   `json:"member"`
}

// Confirms reports whether the page shows a member's view with the sender's
// credentials, and a stranger's without, at this moment. Unlike Recheck it
// needs a positive sign: an error page confirms nothing.
func (w Witness) Confirms(ctx context.Context, sender gate.Sender) (bool, error) {
	if w.URL == "" {
		return false, nil
	}
	stranger, err := sender.Send(ctx, endpoint.Request{Method: http.MethodGet, URL: w.URL, Anonymous: true})
	if err != nil {
		return false, err
	}
	member, err := sender.Send(ctx, endpoint.Request{Method: http.MethodGet, URL: w.URL})
	if err != nil {
		return false, err
	}
	return lookOf(member).betterThan(lookOf(stranger)) && !w.Member.betterThan(lookOf(member)), nil
}
