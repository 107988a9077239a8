package endpoint

import (
	"net/url"
	"slices"
	"strings"
)

// WithoutParameters takes the named parameters from an address's query. Everything else keeps its bytes and order.
func WithoutParameters(address string, names []string) string {
	if len(names) == 0 {
		return address
	}
	rest, _, _ := strings.Cut(address, "#")
	path, query, _ := strings.Cut(rest, "?")
	pairs := strings.Split(query, "&")
	kept := slices.DeleteFunc(slices.Clone(pairs), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(names, Unescape(name))
	})
	if len(kept) == len(pairs) {
		return address
	}
	if len(kept) > 0 {
		path += "?" + strings.Join(kept, "&")
	}
	return path + address[len(rest):]
}

// OpenParameter ends an address that has no fragment with a further parameter's name, ready for its value.
func OpenParameter(address, name string) string {
	path, query, _ := strings.Cut(address, "?")
	if query != "" {
		query += "&"
	}
	return path + "?" + query + url.QueryEscape(name) + "="
}
