package endpoint

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"assay/internal/scanner/endpoint/pathshape"
)

// position parses and rebuilds the inputs of one Location.
type position struct {
	fields func(t Template) []field
	set    func(t Template, name, value string) Template
}

// field is an input's name and decoded value.
type field struct {
	name, value string
	// start and end are the bytes that it occupies in a JSON or XML text, or its pair in a query or form.
	// encode writes another value for that place.
	start, end int
	encode     func(value string) string
}

var positions = map[Location]position{
	Query: {queryFields, setQuery}, Form: {formFields, setForm}, Path: {pathFields, setPath},
	Header: {headerFields, setHeader}, Cookie: {cookieFields, setCookie}, Multipart: {multipartFields, setMultipart},
	JSON: {jsonFields, setJSON}, XML: {xmlFields, setXML}, GraphQL: {graphQLFields, setGraphQL},
}

// find gives the first field of a name.
func find(fields []field, name string) (field, bool) {
	if i := indexOf(fields, name); i >= 0 {
		return fields[i], true
	}
	return field{}, false
}

func indexOf(fields []field, name string) int {
	return slices.IndexFunc(fields, func(f field) bool { return f.name == name })
}

// replace gives a JSON or XML text in which one of its fields has another value.
func replace(text string, fields []field, name, value string) string {
	if f, found := find(fields, name); found {
		return text[:f.start] + f.encode(value) + text[f.end:]
	}
	return text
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

func queryFields(t Template) []field { return parsePairs(t.query()) }

func setQuery(t Template, name, value string) Template {
	return t.withQuery(setPair(t.query(), name, value))
}

func (t Template) query() string { return splitURL(t.URL).query }

func (t Template) withQuery(query string) Template {
	a := splitURL(t.URL)
	t.URL = address{a.origin, a.path, query}.String()
	return t
}

func formFields(t Template) []field {
	if t.isPlainForm() {
		return plainFields(t.Body)
	}
	if !t.hasBodyType("x-www-form-urlencoded") {
		return nil
	}
	return parsePairs(t.Body)
}

func setForm(t Template, name, value string) Template {
	if t.isPlainForm() {
		t.Body = replace(t.Body, plainFields(t.Body), name, value)
	} else {
		t.Body = setPair(t.Body, name, value)
	}
	return t
}

func parsePairs(encoded string) []field {
	var fields []field
	start := 0
	for pair := range strings.SplitSeq(encoded, "&") {
		if name, value, _ := strings.Cut(pair, "="); name != "" {
			fields = append(fields, field{name: nameOf(name), value: Unescape(value), start: start, end: start + len(pair)})
		}
		start += len(pair) + len("&")
	}
	return numbered(fields)
}

// keyIn gives a pair's name as it is written.
func (f field) keyIn(encoded string) string {
	key, _, _ := strings.Cut(encoded[f.start:f.end], "=")
	return key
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
	if f, found := find(parsePairs(encoded), name); found {
		return encoded[:f.start] + f.keyIn(encoded) + "=" + url.QueryEscape(value) + encoded[f.end:]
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

func pathFields(t Template) []field {
	var fields []field
	for i, segment := range strings.Split(t.Path(), "/")[1:] {
		fields = append(fields, field{name: strconv.Itoa(i + 1), value: unescape(url.PathUnescape, segment)})
	}
	return fields
}

func setPath(t Template, name, value string) Template {
	a := splitURL(t.URL)
	segments := strings.Split(a.path, "/")
	if i, err := strconv.Atoi(name); err == nil && i >= 1 && i < len(segments) {
		segments[i] = url.PathEscape(value)
		a.path = strings.Join(segments, "/")
		t.URL = a.String()
	}
	return t
}

func headerFields(t Template) []field {
	fields := make([]field, 0, len(t.Header))
	for name := range t.Header {
		fields = append(fields, field{name: name, value: t.Header.Get(name)})
	}
	return fields
}

func setHeader(t Template, name, value string) Template {
	return t.withHeader(name, EscapeBytes(value, isControl))
}

func (t Template) withHeader(name, value string) Template {
	if t.Header = t.Header.Clone(); t.Header == nil {
		t.Header = http.Header{}
	}
	t.Header.Set(name, value)
	return t
}

func cookieFields(t Template) []field {
	var fields []field
	for pair := range strings.SplitSeq(t.Header.Get("Cookie"), ";") {
		if name, value, _ := strings.Cut(strings.TrimSpace(pair), "="); name != "" {
			fields = append(fields, field{name: name, value: value})
		}
	}
	return fields
}

// setCookie escapes only what would end the cookie or make a server drop it, since
// many servers do not decode cookie values.
func setCookie(t Template, name, value string) Template {
	replacement := name + "=" + EscapeBytes(value, func(c byte) bool { return isControl(c) || c == ';' || c == '"' || c == '\\' })
	var pairs []string
	found := false
	for _, f := range cookieFields(t) {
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

func isControl(c byte) bool { return c < ' ' || c == 0x7f }

// EscapeBytes percent-encodes the bytes of value that are unfit.
func EscapeBytes(value string, unfit func(byte) bool) string {
	var out strings.Builder
	for _, c := range []byte(value) {
		if unfit(c) {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}
