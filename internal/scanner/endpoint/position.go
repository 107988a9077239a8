package endpoint

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"assay/internal/scanner/endpoint/pathshape"
)

// position parses and rebuilds the inputs of one Location.
type position interface {
	fields(t Template) []field
	set(t Template, name, value string) Template
}

// field is an input's name and decoded value.
type field struct{ name, value string }

var positions = map[Location]position{
	Query: queryPosition{}, Path: pathPosition{}, Header: headerPosition{}, Cookie: cookiePosition{},
	Form: formPosition{}, Multipart: multipartPosition{}, JSON: jsonPosition{}, XML: xmlPosition{}, GraphQL: graphQLPosition{},
}

// address is a URL cut into parts without decoding any.
type address struct{ origin, path, query string }

func splitURL(raw string) address {
	rest, query, _ := strings.Cut(raw, "?")
	scheme, rest, _ := strings.Cut(rest, "://")
	host, path, _ := strings.Cut(rest, "/")
	return address{scheme + "://" + host, "/" + path, query}
}

func (a address) String() string {
	if a.query == "" {
		return a.origin + a.path
	}
	return a.origin + a.path + "?" + a.query
}

func (t Template) hasBodyType(fragment string) bool {
	return strings.Contains(strings.ToLower(t.Header.Get("Content-Type")), fragment)
}

type queryPosition struct{}

func (queryPosition) fields(t Template) []field { return parsePairs(splitURL(t.URL).query) }

func (queryPosition) set(t Template, name, value string) Template {
	a := splitURL(t.URL)
	a.query = setPair(a.query, name, value)
	t.URL = a.String()
	return t
}

type formPosition struct{}

func (formPosition) fields(t Template) []field {
	if !t.hasBodyType("x-www-form-urlencoded") {
		return nil
	}
	return parsePairs(t.Body)
}

func (formPosition) set(t Template, name, value string) Template {
	t.Body = setPair(t.Body, name, value)
	return t
}

func parsePairs(encoded string) []field {
	var fields []field
	for pair := range strings.SplitSeq(encoded, "&") {
		if name, value, _ := strings.Cut(pair, "="); name != "" {
			fields = append(fields, field{nameOf(name), Unescape(value)})
		}
	}
	return fields
}

// nameOf leaves a name in another charset encoded, since JSON could not store its bytes.
func nameOf(key string) string {
	name := Unescape(key)
	if !utf8.ValidString(name) {
		return url.QueryEscape(name)
	}
	return name
}

func setPair(encoded, name, value string) string {
	pairs := strings.Split(encoded, "&")
	for i, pair := range pairs {
		if key, _, _ := strings.Cut(pair, "="); nameOf(key) == name {
			pairs[i] = key + "=" + url.QueryEscape(value)
			return strings.Join(pairs, "&")
		}
	}
	return strings.TrimPrefix(encoded+"&"+url.QueryEscape(name)+"="+url.QueryEscape(value), "&")
}

// Unescape decodes a name or a value of a query or form.
func Unescape(text string) string { return unescape(url.QueryUnescape, text) }

// unescape leaves malformed text as it is, as servers do.
func unescape(decode func(string) (string, error), text string) string {
	if decoded, err := decode(text); err == nil {
		return decoded
	}
	return text
}

// PathInputs lists the segments that vary in a route.
func PathInputs(route string) []Input {
	var inputs []Input
	for i, segment := range strings.Split(route, "/") {
		if strings.Contains(segment, pathshape.Variable) {
			inputs = append(inputs, Input{Path, strconv.Itoa(i)})
		}
	}
	return inputs
}

type pathPosition struct{}

func (pathPosition) fields(t Template) []field {
	var fields []field
	for i, segment := range strings.Split(t.Path(), "/")[1:] {
		fields = append(fields, field{strconv.Itoa(i + 1), unescape(url.PathUnescape, segment)})
	}
	return fields
}

func (pathPosition) set(t Template, name, value string) Template {
	a := splitURL(t.URL)
	segments := strings.Split(a.path, "/")
	if i, err := strconv.Atoi(name); err == nil && i >= 1 && i < len(segments) {
		segments[i] = url.PathEscape(value)
		a.path = strings.Join(segments, "/")
		t.URL = a.String()
	}
	return t
}

type headerPosition struct{}

func (headerPosition) fields(t Template) []field {
	fields := make([]field, 0, len(t.Header))
	for name := range t.Header {
		fields = append(fields, field{name, t.Header.Get(name)})
	}
	return fields
}

func (headerPosition) set(t Template, name, value string) Template {
	return t.withHeader(name, escapeBytes(value, ""))
}

func (t Template) withHeader(name, value string) Template {
	if t.Header = t.Header.Clone(); t.Header == nil {
		t.Header = http.Header{}
	}
	t.Header.Set(name, value)
	return t
}

type cookiePosition struct{}

func (cookiePosition) fields(t Template) []field {
	var fields []field
	for pair := range strings.SplitSeq(t.Header.Get("Cookie"), ";") {
		if name, value, _ := strings.Cut(strings.TrimSpace(pair), "="); name != "" {
			fields = append(fields, field{name, value})
		}
	}
	return fields
}

// set escapes only what would end the cookie or make a server drop it, since
// many servers do not decode cookie values.
func (p cookiePosition) set(t Template, name, value string) Template {
	replacement := name + "=" + escapeBytes(value, `;"\`)
	var pairs []string
	found := false
	for _, f := range p.fields(t) {
		if f.name == name && !found {
			pairs, found = append(pairs, replacement), true
		} else {
			pairs = append(pairs, f.name+"="+f.value)
		}
	}
	if !found {
		pairs = append(pairs, replacement)
	}
	return t.withHeader("Cookie", strings.Join(pairs, "; "))
}

// escapeBytes percent-encodes control characters and those in also.
func escapeBytes(value, also string) string {
	var out strings.Builder
	for _, c := range []byte(value) {
		if c < ' ' || c == 0x7f || strings.IndexByte(also, c) >= 0 {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}
