package apidesc

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

const maxAddress = 8 << 10

var (
	pathVariable = regexp.MustCompile(`\{([^{}/]+)\}`)
	hasScheme    = regexp.MustCompile(`^[A-Za-z][\w+.-]*://`)
	hostLike     = regexp.MustCompile(`^(?:localhost|[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}|[\d.]{7,}|[\w.-]+:\d+)(?::\d+)?(?:/|$)`)
	methods      = []string{
		http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch,
		http.MethodDelete, http.MethodOptions, http.MethodTrace,
	}
)

// splitBase cuts an address, which may lack a scheme or a host, into origin and the rest.
// The origin is "" unless it is a web origin, and never holds a user or a password.
func splitBase(address string) (origin, rest string) {
	switch address = strings.TrimSpace(address); {
	case strings.HasPrefix(address, "//"):
		address = "https:" + address
	case hostLike.MatchString(address):
		address = "https://" + address
	case !hasScheme.MatchString(address):
		return "", address
	}
	scheme, rest, _ := strings.Cut(address, "://")
	end := strings.IndexAny(rest+"/", "/?#")
	u, err := url.Parse(scheme + "://" + rest[:end])
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", rest[end:]
	}
	return u.Scheme + "://" + strings.ToLower(u.Host), rest[end:]
}

// newOperation starts an operation whose path may have {variables}. Each gets the example 1.
func newOperation(method, origin, path string) (Operation, error) {
	op := Operation{Method: strings.ToUpper(strings.TrimSpace(method)), Origin: origin, Header: http.Header{}, Variables: map[string]string{}}
	if !slices.Contains(methods, op.Method) {
		return op, fmt.Errorf("%q is not a method that can be scanned", printable(method))
	}
	if len(path) > maxAddress {
		return op, errors.New("its path is too long: shorten it")
	}
	// With two leading slashes a path would read as a host.
	path = "/" + strings.TrimLeft(strings.TrimSpace(path), `/\`)
	done := 0
	for _, m := range pathVariable.FindAllStringSubmatchIndex(path, maxParts) {
		op.Path += escapePath(path[done:m[0]]) + path[m[0]:m[1]]
		op.Variables[path[m[2]:m[3]]], done = "1", m[1]
	}
	op.Path += escapePath(path[done:])
	return op, nil
}

// escapePath escapes what a path may not hold, and keeps the escapes that it has.
func escapePath(path string) string {
	var out strings.Builder
	for i, c := range []byte(path) {
		_, err := url.PathUnescape(path[i:min(len(path), i+3)])
		if c <= ' ' || c >= 0x7f || strings.IndexByte("\"#<>?\\^`{|}[]", c) >= 0 || c == '%' && err != nil {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

// withoutQuery cuts off an address's query and fragment.
func withoutQuery(address string) (path, query string) {
	address, _, _ = strings.Cut(address, "#")
	path, query, _ = strings.Cut(address, "?")
	return path, query
}
