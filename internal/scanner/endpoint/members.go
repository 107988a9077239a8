package endpoint

import (
	"net/url"
	"strings"
)

// Member is one entry of an object that stands in a value's place.
type Member struct{ Name, Value string }

// Nests reports whether an object can stand in the input's place.
func (in Input) Nests() bool {
	return (in.In == JSON || in.In == Query || in.In == Form) && !in.IsName() && !strings.Contains(in.Name, layerSign)
}

// WithMembers gives a probe in which an input that Nests is an object: in JSON
// as such, and in a query or form as name[member]=value.
func (t Template) WithMembers(in Input, members ...Member) Request {
	original := t.Request()
	switch in.In {
	case JSON:
		if f, found := find(jsonFields(t), in.Name); found {
			t.Body = t.Body[:f.start] + f.object(members) + t.Body[f.end:]
		}
	case Query:
		t = t.withQuery(withBrackets(t.query(), in.Name, members))
	case Form:
		if !t.isPlainForm() {
			t.Body = withBrackets(t.Body, in.Name, members)
		}
	}
	return t.probeOf(original)
}

// object writes the object that stands in a scalar's place.
func (f field) object(members []Member) string {
	entries := make([]string, len(members))
	for i, m := range members {
		entries[i] = quoteJSON(m.Name) + ":" + f.encode(m.Value)
	}
	return "{" + strings.Join(entries, ",") + "}"
}

func withBrackets(encoded, name string, members []Member) string {
	f, found := find(parsePairs(encoded), name)
	if !found {
		return encoded
	}
	entries := make([]string, len(members))
	for i, m := range members {
		entries[i] = f.keyIn(encoded) + url.QueryEscape("["+m.Name+"]") + "=" + url.QueryEscape(m.Value)
	}
	return encoded[:f.start] + strings.Join(entries, "&") + encoded[f.end:]
}
