package endpoint

import (
	"net/url"
	"regexp"
	"strings"

	"assay/internal/scanner/lexicon"
)

const (
	// keyEnding ends the name of the input that is the key in a parameter's name: filter[colour] > (key).
	keyEnding = layerSign + "(key)"
	// mostKeys bounds the keys of one request.
	mostKeys = 3
)

var (
	// keyed matches what precedes a name's key, and the key: a word in brackets, or a final id.
	keyed     = regexp.MustCompile(`^([^\[]+\[)(\pL[\w.-]*|[1-9]\d+)\](?:\[\w*\])*$|^([\pL_-]+[_-])([1-9]\d+)$`)
	keyedName = lexicon.MustPattern("surface", "keyed_name")
)

// splitKey gives a parameter's name before its key, and the key, which is "" if the name has none.
func splitKey(name string) (family, key string) {
	m := keyed.FindStringSubmatch(name)
	if m == nil {
		return name, ""
	}
	return m[1] + m[3], m[2] + m[4]
}

// keysIn lists one key for each family of names that look like data. In a form, a word in brackets is mostly a model's own field.
func keysIn(inputs []Input) []Input {
	var keys []Input
	seen := map[string]bool{}
	for _, in := range inputs {
		family, key := splitKey(in.Name)
		isData := in.In == Query || in.In == Form && (strings.Trim(key, "0123456789") == "" || keyedName.MatchString(family))
		if key != "" && isData && !seen[family] && len(keys) < mostKeys {
			keys, seen[family] = append(keys, Input{in.In, in.Name + keyEnding}), true
		}
	}
	return keys
}

// withKey gives the parameter of a name another key, and leaves its value.
func (t Template) withKey(location Location, name, key string) Template {
	family, old := splitKey(name)
	rename := func(encoded string) string {
		f, found := find(parsePairs(encoded), name)
		if !found || old == "" {
			return encoded
		}
		return encoded[:f.start] + url.QueryEscape(family+key+name[len(family+old):]) + encoded[f.start+len(f.keyIn(encoded)):]
	}
	if location == Query {
		return t.withQuery(rename(t.query()))
	}
	if location == Form && !t.isPlainForm() {
		t.Body = rename(t.Body)
	}
	return t
}
