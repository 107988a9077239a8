package endpoint

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// ParameterName names the input that is the name of a further query parameter,
// form field or JSON member. Its usual value is empty: there is no such parameter.
const ParameterName = "(name)"

var startsWithMember = regexp.MustCompile(`^[\s\[]*\{\s*"`)

// IsName reports whether the input is a parameter's name and not its value.
func (in Input) IsName() bool {
	return in.Name == ParameterName && (in.In == Query || in.In == Form || in.In == JSON)
}

func (t Template) withName(location Location, name string) Template {
	if name == "" {
		return t
	}
	if location == JSON {
		t.Body = strings.Replace(t.Body, "{", "{"+quoteJSON(name)+`:"1",`, 1)
		return t
	}
	if location == Form && t.isPlainForm() {
		t.Body += Submission{{Name: name, Value: "1"}}.PlainText()
		return t
	}
	pair := url.QueryEscape(name) + "=1"
	if location == Form {
		t.Body += "&" + pair
		return t
	}
	if t.query() != "" {
		pair = "&" + pair
	}
	return t.withQuery(t.query() + pair)
}

// Derived lists the inputs that lie in or beside the given ones: wrapped values, the keys in
// names, and one parameter's name, since code that reads names reads them all alike.
// A login has none, as it can spare no attempts.
func (t Template) Derived(inputs []Input) []Input {
	if t.SignIn {
		return nil
	}
	var derived []Input
	for _, in := range inputs {
		derived = append(derived, t.Wrapped(in)...)
	}
	derived = append(derived, keysIn(inputs)...)
	for _, location := range []Location{Form, Query, JSON} {
		if (location != JSON || startsWithMember.MatchString(t.Body)) &&
			slices.ContainsFunc(inputs, func(in Input) bool { return in.In == location }) {
			return append(derived, Input{location, ParameterName})
		}
	}
	return derived
}

// NameParts cuts an input's name, such as /items/0/id or order[id], into the names in it, without the indexes.
func NameParts(name string) []string {
	parts := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("/.[]", r) })
	return slices.DeleteFunc(parts, func(part string) bool { return strings.Trim(part, "0123456789") == "" })
}
