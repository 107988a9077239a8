package scope

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

const maxPatternLength = 1024

// pattern is a path glob, which may be tied to an origin and to query pairs.
type pattern struct {
	origin string
	path   string
	query  []string
}

// CheckPattern returns nil if p is usable as an include or exclude pattern.
// Its error is written for the user.
func CheckPattern(p string) error {
	_, err := parsePattern(p)
	return err
}

func parsePatterns(texts []string) ([]pattern, error) {
	patterns := make([]pattern, len(texts))
	for i, text := range texts {
		var err error
		if patterns[i], err = parsePattern(text); err != nil {
			return nil, fmt.Errorf("%q: %w", text, err)
		}
	}
	return patterns, nil
}

func parsePattern(text string) (pattern, error) {
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return pattern{}, errors.New("a pattern cannot be empty")
	case len(text) > maxPatternLength:
		return pattern{}, fmt.Errorf("a pattern can be at most %d bytes long", maxPatternLength)
	case strings.ContainsFunc(text, unicode.IsControl):
		return pattern{}, errors.New("a pattern cannot hold control characters")
	case strings.ContainsAny(text, "^|") || strings.HasSuffix(text, "$") || strings.HasSuffix(text, "/.*") || strings.HasSuffix(text, "/.+"):
		// As a glob it would match nothing, and an exclusion would silently not hold.
		return pattern{}, errors.New("a pattern is not a regular expression: use * for any text, as in /admin/*")
	case strings.Contains(text, "#"):
		return pattern{}, errors.New("a pattern cannot hold a fragment, which is never sent to the server")
	}
	var p pattern
	text, query, _ := strings.Cut(text, "?")
	if query != "" {
		p.query = strings.Split(strings.ToLower(decodeFully(query)), "&")
	}
	if scheme, rest, isURL := strings.Cut(text, "://"); isURL {
		host, path, _ := strings.Cut(rest, "/")
		u, err := url.Parse(scheme + "://" + host)
		if err != nil || host == "" || u.User != nil || (u.Scheme != "http" && u.Scheme != "https") {
			return pattern{}, errors.New("a pattern that is a URL must begin with http:// or https:// and a host")
		}
		p.origin, text = Origin(u), "/"+path
	}
	if !strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "*") {
		return pattern{}, errors.New("a pattern must begin with / or *, as in /admin/* or *.pdf")
	}
	p.path = Normalize(placeholdersToStars(text))
	if strings.HasPrefix(text, "*") {
		p.path = p.path[1:]
	}
	return p, nil
}

// placeholdersToStars lets a route be pasted as a pattern: /users/{id} or /users/:id.
func placeholdersToStars(path string) string {
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		before, rest, opened := strings.Cut(segment, "{")
		if _, after, closed := strings.Cut(rest, "}"); opened && closed {
			segments[i] = before + "*" + after
		} else if len(segment) > 1 && segment[0] == ':' {
			segments[i] = "*"
		}
	}
	return strings.Join(segments, "/")
}

// covers reports whether the pattern matches path or a folder above it.
// "/admin/*" covers "/admin" itself.
func (p pattern) covers(origin, path, query string) bool {
	return p.fits(origin, query) && (glob(p.path, path) || glob(p.path, path+"/") || glob(strings.TrimSuffix(p.path, "/")+"/*", path))
}

// fits reports whether the pattern's origin and query pairs, if it has any, are these.
func (p pattern) fits(origin, query string) bool {
	if p.origin != "" && !glob(p.origin, origin) {
		return false
	}
	for _, wanted := range p.query {
		matches := func(pair string) bool { return glob(wanted, pair) || glob(wanted+"=*", pair) }
		if !slices.ContainsFunc(strings.Split(strings.ToLower(query), "&"), matches) {
			return false
		}
	}
	return true
}

// glob matches text against a pattern in which * stands for any text.
func glob(pattern, text string) bool {
	literal, pattern, starred := strings.Cut(pattern, "*")
	if !starred {
		return literal == text
	}
	text, ok := strings.CutPrefix(text, literal)
	for ok {
		if literal, pattern, starred = strings.Cut(pattern, "*"); !starred {
			return strings.HasSuffix(text, literal)
		}
		_, text, ok = strings.Cut(text, literal)
	}
	return false
}
