package session

import (
	"net/url"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
)

// KeyParameters names the query parameters in which the users of a scan send their keys.
func KeyParameters(cfg spec.Scan) []string {
	var names []string
	if auth := cfg.Authentication; auth != nil && auth.Type == spec.AuthQuery {
		names = append(names, auth.Name)
	}
	for _, identity := range cfg.Identities {
		if identity.Authentication.Type == spec.AuthQuery {
			names = append(names, identity.Authentication.Name)
		}
	}
	return names
}

func (s *Session) hasKey() bool {
	return s.authentication != nil && s.authentication.Type == spec.AuthQuery
}

// WithKey gives u with the user's key in its query, and names what it added. The caller has established that u is in scope.
func (s *Session) WithKey(u *url.URL, identity Identity) (*url.URL, []endpoint.Placeholder) {
	if !s.hasKey() || identity == Anonymous {
		return u, nil
	}
	keyed, name := *u, s.authentication.Name
	query := endpoint.OpenParameter(endpoint.WithoutParameters("?"+u.RawQuery, []string{name}), name)
	keyed.RawQuery = strings.TrimPrefix(query, "?") + url.QueryEscape(s.authentication.Value)
	return &keyed, []endpoint.Placeholder{{Parameter: name, Variable: KeyVariable}}
}

// ShowsKey reports whether an address holds the user's key.
func (s *Session) ShowsKey(address string) bool {
	return s.hasKey() && (strings.Contains(address, s.authentication.Value) ||
		strings.Contains(endpoint.Unescape(address), s.authentication.Value))
}
