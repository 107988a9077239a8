package ids

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"strings"
)

const (
	maxKeys  = 100
	maxDepth = 8
)

var plainValue = regexp.MustCompile(`^[\pL\d][\pL\d _.:=+~-]{0,79}$`)

// Found holds one identifier for each key.
type Found map[string]string

// Before orders identifiers, so that the choice among several does not depend on a reply's order.
func Before(a, b string) bool { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) < 0 }

// Add keeps value unless the key has an earlier one.
func (f Found) Add(key, value string) {
	old, known := f[key]
	if plainValue.MatchString(value) && ((known && Before(value, old)) || (!known && len(f) < maxKeys)) {
		f[key] = value
	}
}

// InJSON gives the identifiers in a reply whose outermost records are of the kind noun.
func InJSON(body []byte, noun string) Found { return walk(body, noun).found }

// OfOneRecord is InJSON without the keys that have several values, as a list's do.
func OfOneRecord(body []byte, noun string) Found {
	w := walk(body, noun)
	maps.DeleteFunc(w.found, func(key, _ string) bool { return w.several[key] })
	return w.found
}

func walk(body []byte, noun string) walker {
	w := walker{json.NewDecoder(bytes.NewReader(body)), Found{}, map[string]bool{}}
	w.decoder.UseNumber()
	w.walk("", noun, 0)
	return w
}

type walker struct {
	decoder *json.Decoder
	found   Found
	several map[string]bool
}

// walk reads the value of a member of a record of the kind noun, and reports whether it was well formed.
func (w walker) walk(member, noun string, depth int) bool {
	if depth > maxDepth {
		return w.decoder.Decode(new(json.RawMessage)) == nil
	}
	token, err := w.decoder.Token()
	switch value := token.(type) {
	case string:
		w.note(member, noun, value)
	case json.Number:
		w.note(member, noun, value.String())
	case json.Delim:
		for w.decoder.More() {
			if !w.walkElement(value == '{', member, noun, depth+1) {
				return false
			}
		}
		_, err = w.decoder.Token()
	}
	return err == nil
}

func (w walker) walkElement(inObject bool, member, noun string, depth int) bool {
	if !inObject {
		return w.walk(member, noun, depth)
	}
	key, err := w.decoder.Token()
	name, _ := key.(string)
	return err == nil && w.walk(name, cmp.Or(Noun(member), noun), depth)
}

func (w walker) note(member, noun, value string) {
	if own, kind := split(member); kind != "" && strings.TrimSpace(value) == value {
		key := cmp.Or(own, noun) + " " + kind
		if old, known := w.found[key]; known && old != value {
			w.several[key] = true
		}
		w.found.Add(key, value)
	}
}
