package apidesc

import (
	"cmp"
	"encoding/base64"
	"math"
	"regexp"
	"strconv"
	"strings"

	"assay/internal/scanner/lexicon"
)

var (
	numberName = lexicon.MustPattern("apidesc", "number_field")
	emailName  = lexicon.MustPattern("surface", "email_name")
	urlName    = lexicon.MustPattern("apidesc", "url_field")
	// freeTextName matches fields whose example is somebody's text, and no reference or code.
	freeTextName = lexicon.MustPattern("apidesc", "free_text_field")
	emailText    = regexp.MustCompile(`^[^@\s/]+@[\w.-]+\.[A-Za-z]{2,}$`)

	// Addresses come from the ranges reserved for documentation.
	formatExamples = map[string]string{
		"date": "2020-01-15", "datetime": "2020-01-15T12:00:00Z", "time": "12:00:00Z", "duration": "P1D",
		"uuid": "3f2b8c1e-5d4a-4e6f-9a7b-0c1d2e3f4a5b", "guid": "3f2b8c1e-5d4a-4e6f-9a7b-0c1d2e3f4a5b",
		"ipv4": "192.0.2.1", "ip": "192.0.2.1", "ipv6": "2001:db8::1", "phone": "+12025550100",
		"int32": "1", "int64": "1", "uint64": "1", "decimal": "1", "number": "1", "jsonpointer": "/a",
	}
)

func (s *sampler) sampleScalar(at valueSpec, flat schema) *node {
	typeName := flat.typeName()
	isRawContent := flat.get("contentMediaType") != nil && flat.get("contentEncoding") == nil
	switch {
	case typeName == "file" || flat.get("format").keyword() == "binary" || isRawContent:
		return &node{kind: text, text: s.marker, isFile: true}
	case len(at.example.String()) > maxRequest:
		return textNode(s.sampleText(at.name, flat))
	case at.example != nil && !s.mustReplace(at, flat):
		value := coerce(at.example, typeName)
		if value.is(text) && flat.get("enum") == nil {
			value.text = s.redactText(value.text)
		}
		return value
	case typeName == "integer" || typeName == "number" || typeName == "" && at.example.is(literal):
		return literalNode(sampleNumber(flat))
	case typeName == "boolean":
		// A flag more often turns on something drastic than off.
		return literalNode("false")
	case typeName == "null":
		return &node{}
	case s.writes && emailText.MatchString(at.example.String()):
		return textNode(s.sampleText("email", flat))
	}
	return textNode(s.sampleText(at.name, flat))
}

// mustReplace reports whether an example is a credential, or would be stored
// without the marker, or is a mailbox that the target might write to.
func (s *sampler) mustReplace(at valueSpec, flat schema) bool {
	given := at.example.text
	switch {
	case flat.get("enum") != nil || flat.get("const") != nil || at.example.is(null) || given == "true" || given == "false":
		return false
	case s.isSecret(at.name, given) || flat.get("format").keyword() == "password":
		return true
	}
	return s.writes && at.example.is(text) && (emailText.MatchString(given) ||
		freeTextName.MatchString(at.name) && flat.get("pattern") == nil && flat.get("format") == nil)
}

// coerce copies an example, mending one that was written with or without quotes by mistake.
func coerce(given *node, typeName string) *node {
	switch {
	case typeName == "string" && given.is(literal):
		return textNode(given.text)
	case typeName != "string" && typeName != "" && isJSONLiteral(given.keyword()):
		return literalNode(given.keyword())
	}
	return &node{kind: given.kind, text: given.text}
}

// sampleText gives the most telling text that the schema allows.
func (s *sampler) sampleText(name string, flat schema) string {
	format := strings.NewReplacer("-", "", "_", "").Replace(flat.get("format").keyword())
	if fixed := formatExamples[format]; fixed != "" && flat.get("pattern") == nil {
		return fixed
	}
	least, most := flat.count("minLength", 0), flat.count("maxLength", maxRequest)
	made := cmp.Or(formatExamples[format], s.freeText(name, format))
	if padding := strings.Repeat("1", max(least-len(made), 0)); strings.Contains(made, s.marker) {
		made = strings.Replace(made, s.marker, s.marker+padding, 1)
	} else {
		made += padding
	}
	if len(made) > most {
		made = s.marker[:min(len(s.marker), most)]
		made += strings.Repeat("1", max(least-len(made), 0))
	}
	if pattern := flat.get("pattern").String(); pattern != "" && s.spend(len(pattern)) {
		return s.matching(pattern, made, least, most)
	}
	return made
}

func (s *sampler) freeText(name, format string) string {
	switch {
	case format == "byte" || format == "base64":
		return base64.StdEncoding.EncodeToString([]byte(s.marker))
	case strings.HasSuffix(format, "hostname"):
		return s.marker + ".invalid"
	case strings.Contains(format, "email") || emailName.MatchString(name):
		return s.marker + "@assay.invalid"
	case strings.HasPrefix(format, "ur") || strings.HasPrefix(format, "iri") || urlName.MatchString(name):
		return "https://" + s.marker + ".invalid/"
	case numberName.MatchString(name):
		return "1"
	}
	return s.marker
}

// sampleNumber gives 1, or an allowed number near it.
func sampleNumber(flat schema) string {
	low, lowOpen := bound(flat, "minimum", "exclusiveMinimum", math.Inf(-1))
	high, highOpen := bound(flat, "maximum", "exclusiveMaximum", math.Inf(1))
	step, stepped := flat.get("multipleOf").number()
	if stepped = stepped && step > 1e-9; !stepped {
		step = 1
	}
	fits := func(f float64) bool { return (f > low || f == low && !lowOpen) && (f < high || f == high && !highOpen) }
	near := math.Ceil(min(max(1, low), high) / step)
	value := near * step
	for _, candidate := range []float64{value, (near + 1) * step, (near - 1) * step, (low + high) / 2} {
		if fits(candidate) {
			value = candidate
			break
		}
	}
	// Twelve digits hide the error of a product such as 3 × 0.1.
	if value != math.Trunc(value) {
		return strconv.FormatFloat(value, 'g', 12, 64)
	}
	return strconv.FormatFloat(min(max(value, -1e300), 1e300), 'f', -1, 64)
}

// bound reads both forms: exclusive as a flag (3.0) and as a number (3.1).
func bound(flat schema, inclusive, exclusive string, otherwise float64) (limit float64, open bool) {
	if limit, ok := flat.get(exclusive).number(); ok {
		return limit, true
	}
	if limit, ok := flat.get(inclusive).number(); ok {
		return limit, flat.get(exclusive).isTrue()
	}
	return otherwise, false
}

// distinctItem gives a value that differs from an array's first, or nil.
func (s *sampler) distinctItem(item valueSpec, first *node, i int) *node {
	flat, _ := s.flatten(item.schemas...) // The first item was built from the same schemas.
	if choices := flat.get("enum").elements(); len(choices) > 0 {
		return choices[i%len(choices)]
	}
	if f, ok := first.number(); ok && first.is(literal) {
		return literalNode(strconv.FormatFloat(f+float64(i), 'f', -1, 64))
	}
	if first.text == s.marker {
		return textNode(s.marker + strconv.Itoa(i))
	}
	return nil
}
