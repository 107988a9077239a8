package endpoint

import (
	"encoding/json"
	"strings"

	"assay/internal/scanner/page/jsonscan"
)

// maxJSONDepth bounds the nesting in which inputs are looked for.
const maxJSONDepth = 32

type jsonPosition struct{}

// leaf is a scalar in a JSON body, and the bytes it occupies.
type leaf struct {
	field
	start, end int
	quoted     bool
}

func (jsonPosition) fields(t Template) []field {
	var fields []field
	for _, l := range leavesOf(t) {
		fields = append(fields, l.field)
	}
	return fields
}

func (jsonPosition) set(t Template, pointer, value string) Template {
	return t.withLeaf(pointer, func(l leaf) string { return l.written(value) })
}

// withLeaf replaces the scalar at pointer with the JSON that write gives for it.
func (t Template) withLeaf(pointer string, write func(leaf) string) Template {
	for _, l := range leavesOf(t) {
		if l.name == pointer {
			t.Body = t.Body[:l.start] + write(l) + t.Body[l.end:]
			break
		}
	}
	return t
}

// written keeps a number, boolean or null unquoted while value is one too.
func (l leaf) written(value string) string {
	if l.quoted || !json.Valid([]byte(value)) || strings.ContainsAny(value, "\"{[ \t\r\n") {
		return quoteJSON(value)
	}
	return value
}

func quoteJSON(value string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // A string always encodes.
	return strings.TrimSuffix(out.String(), "\n")
}

// leavesOf gives nothing for a body that is not well formed.
func leavesOf(t Template) []leaf {
	if !t.hasBodyType("json") {
		return nil
	}
	var leaves []leaf
	for token := range jsonscan.Tokens(t.Body) {
		if token.IsScalar() {
			leaves = append(leaves, leaf{field{token.Pointer(), token.Text}, token.Start, token.End, token.Kind == '"'})
		}
		if token.Depth == 0 {
			return leaves
		} else if token.Depth > maxJSONDepth {
			break
		}
	}
	return nil
}
