package endpoint

import (
	"encoding/json"
	"strconv"
	"strings"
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
	for _, l := range leavesOf(t) {
		if l.name != pointer {
			continue
		}
		t.Body = t.Body[:l.start] + l.written(value) + t.Body[l.end:]
		break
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

func leavesOf(t Template) []leaf {
	if !t.hasBodyType("json") {
		return nil
	}
	w := jsonWalker{body: t.Body, decoder: json.NewDecoder(strings.NewReader(t.Body))}
	w.decoder.UseNumber()
	if !w.walk("", 0) {
		return nil
	}
	return w.leaves
}

type jsonWalker struct {
	body    string
	decoder *json.Decoder
	leaves  []leaf
}

// walk reads one value, and reports whether it was well formed.
func (w *jsonWalker) walk(pointer string, depth int) bool {
	before := int(w.decoder.InputOffset())
	token, err := w.decoder.Token()
	if err != nil || depth > maxJSONDepth {
		return false
	}
	opening, nested := token.(json.Delim)
	if !nested {
		end := int(w.decoder.InputOffset())
		raw := strings.TrimLeft(w.body[before:end], " \t\r\n,:")
		value, quoted := token.(string)
		if !quoted {
			value = raw
		}
		w.leaves = append(w.leaves, leaf{field{pointer, value}, end - len(raw), end, quoted})
		return true
	}
	for i := 0; w.decoder.More(); i++ {
		step := strconv.Itoa(i)
		if opening == '{' {
			key, err := w.decoder.Token()
			name, ok := key.(string)
			if err != nil || !ok {
				return false
			}
			step = strings.ReplaceAll(strings.ReplaceAll(name, "~", "~0"), "/", "~1")
		}
		if !w.walk(pointer+"/"+step, depth+1) {
			return false
		}
	}
	_, err = w.decoder.Token()
	return err == nil
}
