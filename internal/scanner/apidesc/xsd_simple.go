package apidesc

import (
	"cmp"
	"strings"
)

var (
	// builtInTypes says in JSON Schema what XML Schema's own types hold. Any other is text, with its name as the format.
	builtInTypes = map[string][]member{
		"boolean": {{"type", textNode("boolean")}}, "decimal": {{"type", textNode("number")}},
		"float": {{"type", textNode("number")}}, "double": {{"type", textNode("number")}},
		"negativeInteger":    {{"type", textNode("integer")}, {"maximum", literalNode("-1")}},
		"nonPositiveInteger": {{"type", textNode("integer")}, {"maximum", literalNode("0")}},
		"base64Binary":       {{"format", textNode("base64")}}, "hexBinary": {{"const", textNode("00")}},
		"anyURI": {{"format", textNode("uri")}}, "language": {{"const", textNode("en")}},
		"gYear": {{"const", textNode("2020")}}, "gYearMonth": {{"const", textNode("2020-01")}},
	}
	integerTypes = map[string]bool{
		"integer": true, "int": true, "long": true, "short": true, "byte": true, "positiveinteger": true, "nonnegativeinteger": true,
	}
	// facets gives the keywords of JSON Schema for those of XML Schema.
	facets = map[string][]string{
		"length": {"minLength", "maxLength"}, "minLength": {"minLength"}, "maxLength": {"maxLength"},
		"minInclusive": {"minimum"}, "maxInclusive": {"maximum"}, "minExclusive": {"exclusiveMinimum"}, "maxExclusive": {"exclusiveMaximum"},
	}
)

// simpleValue gives the escaped text of a declared element or attribute, whose type is derived, or else built in.
func (w *xmlWriter) simpleValue(declared, derived *element, builtIn string) (_ string, err error) {
	var rules []member
	if given := cmp.Or(declared.attr("fixed"), declared.attr("default")); given != "" {
		rules = append(rules, member{"const", textNode(given)})
	}
	// The nearest type's facets come first, and so hold.
	for range maxParts {
		step := cmp.Or(derived.child("restriction"), derived.child("extension"), derived.child("list"), derived.child("union"))
		if step == nil {
			break
		} else if !w.spend(1 + len(step.children)) {
			return "", errTooLarge
		}
		rules = append(rules, facetsOf(step)...)
		base := "base"
		if step.Name.Local == "list" {
			base = "itemType"
		}
		if derived, builtIn = step.child("simpleType"), step.qualifiedName(base).Local; builtIn != "" && !isBuiltIn(step, base) {
			if derived, err = w.find(step, base, "simpleType"); err != nil {
				return "", err
			}
		}
	}
	rules = append(rules, builtInTypes[builtIn]...)
	if integerTypes[strings.TrimPrefix(strings.ToLower(builtIn), "unsigned")] {
		rules = append(rules, member{"type", textNode("integer")})
	}
	var flat schema
	for _, m := range append(rules, member{"type", textNode("string")}, member{"format", textNode(builtIn)}) {
		flat.parts = append(flat.parts, objectOf(m))
	}
	value := w.sampleScalar(valueSpec{name: declared.attr("name"), example: flat.example()}, flat)
	if !w.spend(len(value.text) / bytesPerStep) {
		return "", errTooLarge
	}
	return xmlText(value.text), nil
}

func facetsOf(restriction *element) (rules []member) {
	if first := restriction.child("enumeration"); first != nil {
		return []member{{"enum", listOf([]*node{textNode(first.attr("value"))})}}
	}
	for _, facet := range restriction.children {
		for _, keyword := range facets[facet.Name.Local] {
			rules = append(rules, member{keyword, literalNode(facet.attr("value"))})
		}
		if facet.Name.Local == "pattern" {
			rules = append(rules, member{"pattern", textNode("^(?:" + facet.attr("value") + ")$")})
		}
	}
	return rules
}
