//go:build unix

package matrix

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"path"
	"strings"
)

// lengthLimit is a usual size of a column or a field.
const lengthLimit = 50

// transform is what the application does to a value before its sink.
type transform struct {
	name  string
	apply func(string) string
	// encode writes a value as the application's own links do. working is the sink's value, less what apply adds.
	encode  func(string) string
	working string
}

func unchanged(text string) string { return text }

// transformsOf lists the transforms for a sink's value, but for the language's filters.
func transformsOf(value string) []transform {
	first, last := value[:1], cmp.Or(path.Ext(value), value[len(value)-1:])
	all := []transform{
		{name: "none", apply: unchanged},
		{name: "trim", apply: strings.TrimSpace},
		{name: "lower-case", apply: strings.ToLower},
		{name: "upper-case", apply: strings.ToUpper},
		{name: "length-limit", apply: func(text string) string { return text[:min(len(text), lengthLimit)] }},
		{name: "percent-decoding", apply: percentDecoded, encode: url.QueryEscape},
		{name: "entity-decoding", apply: html.UnescapeString, encode: html.EscapeString},
		{name: "base64", apply: fromBase64, encode: func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }},
		{name: "json", apply: fromJSON, encode: func(text string) string { return `{"choice":` + quoted(text) + `}` }},
	}
	if len(value) > 1 {
		all = append(all,
			transform{name: "prefix", apply: func(text string) string { return first + text }, working: value[1:]},
			transform{name: "suffix", apply: func(text string) string { return text + last }, working: strings.TrimSuffix(value, last)})
	}
	for i := range all {
		if all[i].working = cmp.Or(all[i].working, value); all[i].encode == nil {
			all[i].encode = unchanged
		}
	}
	return all
}

func (f filter) transform(value string) transform {
	apply := func(text string) string { return f.Pattern.ReplaceAllString(text, f.With) }
	return transform{name: "filter-" + f.Name, apply: apply, encode: unchanged, working: value}
}

// percentDecoded leaves malformed text as it is, as most frameworks do.
func percentDecoded(text string) string {
	if decoded, err := url.QueryUnescape(text); err == nil {
		return decoded
	}
	return text
}

func fromBase64(text string) string {
	decoded, _ := base64.StdEncoding.DecodeString(text) // A lenient decoder keeps what came before the fault.
	return string(decoded)
}

func fromJSON(text string) string {
	var wrapper struct{ Choice string }
	_ = json.Unmarshal([]byte(text), &wrapper) // Malformed JSON counts as empty.
	return wrapper.Choice
}

// quoted writes a string of JSON or JavaScript.
func quoted(text string) string {
	encoded, _ := json.Marshal(text) // A string always encodes.
	return string(encoded)
}
