package api

import (
	"context"
	"net/http"

	"assay/internal/domain/scan"
	"assay/internal/domain/service"
)

// Receipt is all that a target's server is told.
type Receipt struct {
	Received bool `json:"received"`
}

func callbackRoute(s service.Service) route {
	o := Operation{
		Method: "GET", Path: scan.CallbackPath + "{token}", Group: Share, access: anyone,
		ID: "callback", Summary: "Be fetched by a target's server, as the proof of a server-side request forgery",
	}
	return one(o, func(ctx context.Context, c plain) (Receipt, error) {
		return Receipt{true}, s.Scans.NoteCallback(ctx, c.path("token"))
	})
}

// CallbackHandler serves nothing but the callback route, for a process that offers no API.
func CallbackHandler(s service.Service) http.Handler {
	mux := http.NewServeMux()
	mux.Handle(scan.CallbackPath, ShareHandler(s))
	return mux
}
