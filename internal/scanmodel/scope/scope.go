// Package scope decides which addresses a scan may request.
package scope

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
)

// Verdict says whether an address is in scope, and if not, why.
type Verdict int

// The verdicts.
const (
	Inside Verdict = iota
	OtherOrigin
	Excluded
	NotIncluded
)

// Reason gives the verdict in words that may be shown.
func (v Verdict) Reason() string {
	switch v {
	case OtherOrigin:
		return "the origin is not in scope"
	case Excluded:
		return "the path is excluded"
	case NotIncluded:
		return "the path matches no include pattern"
	default:
		return "the address is in scope"
	}
}

// Scope is a set of origins, narrowed by path patterns. It never changes.
type Scope struct {
	origins          []string
	include, exclude []pattern
	// only is a second list of which an address must match one, like include.
	only []pattern
}

// New builds the scope of a scan of target.
func New(target string, rules spec.Scope) (*Scope, error) {
	s := &Scope{}
	for _, address := range append([]string{target}, rules.Origins...) {
		u, err := url.Parse(address)
		if err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https") {
			return nil, errors.New("the target and each origin must be an absolute http or https URL")
		}
		if origin := Origin(u); !slices.Contains(s.origins, origin) {
			s.origins = append(s.origins, origin)
		}
	}
	var err error
	if s.include, err = parsePatterns(rules.Include); err != nil {
		return nil, fmt.Errorf("scope.include: %w", err)
	}
	if s.exclude, err = parsePatterns(rules.Exclude); err != nil {
		return nil, fmt.Errorf("scope.exclude: %w", err)
	}
	return s, nil
}

// Within gives the part of the scope that the patterns cover, or with none all of it.
func (s *Scope) Within(patterns []string) (*Scope, error) {
	only, err := parsePatterns(patterns)
	return &Scope{origins: s.origins, include: s.include, exclude: s.exclude, only: only}, err
}

// Origins lists the origins in scope, the target's first.
func (s *Scope) Origins() []string { return slices.Clone(s.origins) }

// Judge places an address. Servers disagree on how to read a path, so it is
// excluded if any reading is, and included only if every reading is.
func (s *Scope) Judge(u *url.URL) Verdict {
	origin := Origin(u)
	if u.User != nil || !slices.Contains(s.origins, origin) {
		return OtherOrigin
	}
	query := decodeFully(u.RawQuery)
	verdict := Inside
	for _, path := range readings(rawPath(u)) {
		covers := func(p pattern) bool { return p.covers(origin, path, query) }
		if slices.ContainsFunc(s.exclude, covers) {
			return Excluded
		}
		for _, required := range [][]pattern{s.include, s.only} {
			if len(required) > 0 && !slices.ContainsFunc(required, covers) {
				verdict = NotIncluded
			}
		}
	}
	return verdict
}

// Origin gives scheme://host[:port] in lower case, without a default port.
func Origin(u *url.URL) string {
	scheme, host := strings.ToLower(u.Scheme), strings.ToLower(u.Host)
	switch scheme {
	case "http":
		host = strings.TrimSuffix(host, ":80")
	case "https":
		host = strings.TrimSuffix(host, ":443")
	}
	return scheme + "://" + strings.TrimSuffix(host, ":")
}

func rawPath(u *url.URL) string {
	if u.RawPath != "" {
		return u.RawPath
	}
	return u.EscapedPath()
}
