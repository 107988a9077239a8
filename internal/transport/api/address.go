package api

import (
	"net/http"
	"net/netip"
	"slices"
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

// AddressOf names the network of a request's sender. One IPv6 subscriber has a whole /64.
func AddressOf(r *http.Request, trustedProxies []netip.Prefix) string {
	sender, ok := parseHop(r.RemoteAddr)
	if !ok {
		return "unknown"
	}
	// Each proxy appends its peer. What stands before the first hop that is not trusted may be forged.
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		before, ok := parseHop(strings.TrimSpace(hop))
		if !ok || !slices.ContainsFunc(trustedProxies, func(proxies netip.Prefix) bool { return proxies.Contains(sender) }) {
			break
		}
		sender = before
	}
	if sender.Is6() {
		return netip.PrefixFrom(sender, 64).Masked().String()
	}
	return sender.String()
}

// parseHop reads an address, to which some proxies add a port.
func parseHop(text string) (netip.Addr, bool) {
	address, err := netip.ParseAddr(strings.Trim(text, "[]"))
	if withPort, portErr := netip.ParseAddrPort(text); portErr == nil {
		address, err = withPort.Addr(), nil
	}
	return address.Unmap().WithZone(""), err == nil
}
