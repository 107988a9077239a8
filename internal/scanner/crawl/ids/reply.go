package ids

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/page/jsonscan"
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
func InJSON(body []byte, noun string) Found {
	found := Found{}
	eachID(body, noun, found.Add)
	return found
}

// OfOneRecord is InJSON without the keys that have several values, as a list's do.
func OfOneRecord(body []byte, noun string) Found {
	found, several := Found{}, map[string]bool{}
	eachID(body, noun, func(key, value string) {
		if old, known := found[key]; known && old != value {
			several[key] = true
		}
		found.Add(key, value)
	})
	maps.DeleteFunc(found, func(key, _ string) bool { return several[key] })
	return found
}

func eachID(body []byte, noun string, note func(key, value string)) {
	for token := range jsonscan.Tokens(string(body)) {
		if token.Depth == 0 {
			return
		}
		if token.IsName || token.Kind != '"' && token.Kind != '0' || token.Depth > maxDepth {
			continue
		}
		if own, kind := split(token.Member()); kind != "" && strings.TrimSpace(token.Text) == token.Text {
			// The nearest member above that names a kind of record says what the id belongs to.
			for _, member := range slices.Backward(token.Members[:len(token.Members)-1]) {
				own = cmp.Or(own, Noun(member))
			}
			note(cmp.Or(own, noun)+" "+kind, token.Text)
		}
	}
}
