package endpoint

import (
	"strings"

	"assay/internal/scanner/page/jsonscan"
)

// Objects gives the objects of a JSON reply, and nothing for any other.
func (r *Response) Objects() []*jsonscan.Object {
	if !strings.Contains(r.MediaType(), "json") {
		return nil
	}
	return jsonscan.Objects(string(r.Body))
}

// WithMember gives a template whose body is a JSON object with one member set to a JSON value. The member is added if need be.
func (t Template) WithMember(name, value string) Template {
	for _, f := range jsonFields(t) {
		if f.name == "/"+name {
			t.Body = t.Body[:f.start] + value + t.Body[f.end:]
			return t
		}
	}
	if rest, isObject := strings.CutPrefix(strings.TrimSpace(t.Body), "{"); isObject {
		if strings.TrimSpace(rest) != "}" {
			rest = "," + rest
		}
		t.Body = "{" + quoteJSON(name) + ":" + value + rest
	}
	return t
}
