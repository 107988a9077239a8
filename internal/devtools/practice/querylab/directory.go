package querylab

import (
	"encoding/hex"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

var (
	errFilter = errors.New("ldap_search(): Bad search filter")
	assertion = regexp.MustCompile(`^\(\w+=([^()]*)\)`)
	escape    = regexp.MustCompile(`\\[0-9a-f]{2}`)
)

// ldap offers a lone wildcard to a GET in both twins, by design.
func (s site) ldap(r *http.Request) (filter, error) {
	value := r.FormValue("name")
	if !s.Flawed && (value != "*" || r.Method != http.MethodGet) {
		return equals(value), nil
	}
	matches, rest := readFilter("(&(objectClass=*)(uid=" + value + "))")
	if matches == nil || rest != "" {
		return nil, errFilter
	}
	return matches, nil
}

// readFilter reads the filter at the start of text, or gives nil. Every attribute is the name.
func readFilter(text string) (filter, string) {
	if m := assertion.FindStringSubmatch(text); m != nil {
		value := escape.ReplaceAllStringFunc(m[1], func(escaped string) string {
			b, _ := hex.DecodeString(escaped[1:]) // The pattern admits only hexadecimal.
			return string(b)
		})
		return func(name string) bool {
			return m[1] == "*" || name == value
		}, text[len(m[0]):]
	}
	negated := strings.HasPrefix(text, "(!")
	if !negated && !strings.HasPrefix(text, "(&") {
		return nil, ""
	}
	var parts []filter
	for text = text[2:]; !strings.HasPrefix(text, ")"); {
		var part filter
		if part, text = readFilter(text); part == nil {
			return nil, ""
		}
		parts = append(parts, part)
	}
	return func(name string) bool {
		return slices.ContainsFunc(parts, func(part filter) bool { return !part(name) }) == negated
	}, text[1:]
}
