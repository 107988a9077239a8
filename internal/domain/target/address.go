package target

import (
	"cmp"
	"errors"
	"net/netip"
	"net/url"
	"strings"

	"assay/internal/platform/netguard"
	"assay/internal/platform/problem"
)

var defaultPorts = map[string]uint16{"http": 80, "https": 443}

// Address is a checked http or https URL.
type Address struct {
	Scheme string
	Host   string
	Port   uint16
	// Rest is the path and query, escaped. It is empty when the URL had neither.
	Rest string
}

// Origin is the canonical scheme://host[:port].
func (a Address) Origin() string {
	port := a.Port
	if port == defaultPorts[a.Scheme] {
		port = 0
	}
	return a.Scheme + "://" + netguard.JoinHostPort(a.Host, port)
}

// String is the whole URL.
func (a Address) String() string { return a.Origin() + a.Rest }

// ParseAddress reads a target as a person types it. Without a scheme it gives
// two addresses to try, HTTPS first. The error is an INVALID_TARGET for field.
func ParseAddress(field, text string) ([]Address, error) {
	text = strings.TrimSpace(text)
	addresses, err := parseAddress(text)
	if err != nil {
		if at := strings.LastIndex(text, "@"); at >= 0 {
			text = "…" + text[at:] // what stands before it may be a password
		}
		return nil, Unusable(field, problem.Excerpt(text), err.Error())
	}
	return addresses, nil
}

func parseAddress(text string) ([]Address, error) {
	const maxBytes = 2048
	if len(text) > maxBytes {
		return nil, errors.New("it is longer than 2048 bytes")
	}
	if addr, err := netip.ParseAddr(text); err == nil {
		text = netguard.JoinHostPort(addr.String(), 0)
	}
	schemes := []string{"https", "http"}
	if scheme, rest, found := strings.Cut(text, "://"); found && !strings.ContainsAny(scheme, "/?#") {
		schemes, text = []string{strings.ToLower(scheme)}, rest
	}
	parsed, err := url.Parse("http://" + text)
	switch {
	case defaultPorts[schemes[0]] == 0:
		return nil, errors.New("only http and https can be scanned")
	case err != nil:
		return nil, errors.New("it is not a URL or an IP address")
	case parsed.User != nil:
		return nil, errors.New("a URL cannot hold credentials; give them in authentication")
	}
	host, port, err := netguard.SplitHostPort(parsed.Host)
	if err != nil {
		return nil, err
	}
	rest := parsed.EscapedPath()
	if parsed.RawQuery != "" {
		rest = cmp.Or(rest, "/") + "?" + strings.ReplaceAll(parsed.RawQuery, " ", "%20")
	}
	addresses := make([]Address, len(schemes))
	for i, scheme := range schemes {
		addresses[i] = Address{Scheme: scheme, Host: host, Port: cmp.Or(port, defaultPorts[scheme]), Rest: rest}
	}
	return addresses, nil
}

// Unusable is the INVALID_TARGET problem.
func Unusable(field, target, reason string) error {
	return &problem.Error{
		Code: problem.InvalidTarget, Message: target + " cannot be scanned: " + reason,
		Details: problem.Details{Field: field, Target: target, Reason: reason},
	}
}

func notAuthorized(field, target, reason string) error {
	return &problem.Error{
		Code: problem.TargetNotAuthorized, Message: "this account may not scan " + target + ": " + reason,
		Details: problem.Details{Field: field, Target: target, Reason: reason},
	}
}
