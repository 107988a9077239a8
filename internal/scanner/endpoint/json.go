package endpoint

import (
	"encoding/json"
	"strings"

	"assay/internal/scanner/page/jsonscan"
)

// maxJSONDepth bounds the nesting in which inputs are looked for.
const maxJSONDepth = 32

func setJSON(t Template, pointer, value string) Template {
	t.Body = replace(t.Body, jsonFields(t), pointer, value)
	return t
}

// scalarJSON keeps a number, boolean or null unquoted while value is one too.
func scalarJSON(value string) string {
	if !json.Valid([]byte(value)) || strings.ContainsAny(value, "\"{[ \t\r\n") {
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

// jsonFields gives the scalars of a body, by their pointers. It gives nothing for a body that is not well formed.
func jsonFields(t Template) []field {
	if !t.hasBodyType("json") {
		return nil
	}
	var leaves []field
	for token := range jsonscan.Tokens(t.Body) {
		if token.IsScalar() {
			encode := scalarJSON
			if token.Kind == '"' {
				encode = quoteJSON
			}
			leaves = append(leaves, field{token.Pointer(), token.Text, token.Start, token.End, encode})
		}
		if token.Depth == 0 {
			return leaves
		} else if token.Depth > maxJSONDepth {
			break
		}
	}
	return nil
}
