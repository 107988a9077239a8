package chromium

import (
	"net/http"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

// decline asks the write policy about a control before it is activated, since the
// action could travel in a socket's message or in a request that looks innocent.
// texts are what the control says. A refusal goes in the gate's ledger.
func (t *tab) decline(address string, texts []string) *gate.RefusedError {
	address, _, _ = strings.Cut(address, "#")
	for _, text := range texts {
		request := endpoint.Request{Method: http.MethodGet, URL: address, Label: text, Control: endpoint.Control{Scripted: true}}
		if refusal := t.gate.Decline(request); refusal != nil {
			return refusal
		}
	}
	return nil
}

// declineRoute judges a route in the fragment, which the gate never sees, as it would a path.
func (t *tab) declineRoute(address string) *gate.RefusedError {
	return t.decline(address, routeWords(address))
}

func routeWords(address string) []string {
	_, fragment, _ := strings.Cut(address, "#")
	route, _, _ := strings.Cut(fragment, "?")
	if !strings.HasPrefix(route, "/") && !strings.HasPrefix(route, "!") {
		return nil
	}
	return strings.Split(route, "/")
}

// maySendMessages reports whether the policy lets a control send messages on a socket. Nothing
// shows what a message does, so it counts as a POST with no field, unless the label says that it only asks.
func (t *tab) maySendMessages(address string, c control) bool {
	request := endpoint.Request{Method: http.MethodPost, URL: address, Label: c.Label, Control: endpoint.Control{Scripted: true}}
	return t.gate.Refusal(request) == nil
}
