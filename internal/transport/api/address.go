package api

import (
	"net/http"
	"strings"
)

// BaseOf is the address at which a request's sender reaches this service.
func BaseOf(r *http.Request, publicURL string) string {
	switch {
	case publicURL != "":
		return publicURL
	// A forged header can mislead only its sender: no reply is cached, and no mail uses this.
	case r.TLS != nil, strings.HasPrefix(strings.ToLower(r.Header.Get("X-Forwarded-Proto")), "https"):
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

// absolute completes an address that is only a path.
func (x *exchange) absolute(address string) string {
	if strings.HasPrefix(address, "/") {
		return x.base + address
	}
	return address
}
