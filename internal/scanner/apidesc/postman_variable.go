package apidesc

import (
	"cmp"
	"regexp"
	"strings"
)

// maxExpansions is how deep variables may be defined by variables.
const maxExpansions = 4

var (
	placeholder = regexp.MustCompile(`\{\{([^{}]{1,100})\}\}`)
	// unquoted is a placeholder that stands for a whole JSON value.
	unquoted = regexp.MustCompile(`("\s*:\s*\[?\s*)\{\{[^{}]{1,100}\}\}`)
	// dynamicVariables holds values for Postman's own variables, whose names begin with $.
	dynamicVariables = map[string]string{
		"$guid": formatExamples["uuid"], "$randomUUID": formatExamples["uuid"], "$timestamp": "1579089600",
		"$isoTimestamp": formatExamples["datetime"], "$randomInt": "1", "$randomBoolean": "false",
	}
)

// variables are those of a Postman collection, folder or request.
type variables struct {
	values map[string]string
	outer  *variables
}

func (v *variables) lookUp(name string) string {
	for ; v != nil; v = v.outer {
		if value := v.values[name]; value != "" {
			return value
		}
	}
	return dynamicVariables[name]
}

// variablesOf leaves out the variables that hold credentials.
func (im *importer) variablesOf(item *node, outer *variables) *variables {
	scope := &variables{values: map[string]string{}, outer: outer}
	for _, v := range item.get("variable").elements() {
		name, value := cmp.Or(v.get("key").String(), v.get("id").String()), v.get("value").String()
		switch {
		case v.get("disabled").isTrue():
		case !webURL.MatchString(value) && (v.get("type").keyword() == "secret" || im.isSecret(name, value)):
			im.noteSecret(value)
		default:
			scope.values[name] = value
		}
	}
	return scope
}

func keepUnknown(name string) string { return "{{" + name + "}}" }

func (im *importer) exampleFor(name string) string { return im.freeText(name, "") }

// expand replaces each {{name}} by its value, or by what unknown gives for it.
func (im *importer) expand(written string, scope *variables, unknown func(name string) string) string {
	for range maxExpansions {
		if !strings.Contains(written, "{{") {
			break
		}
		written = placeholder.ReplaceAllStringFunc(written, func(braced string) string {
			value := cmp.Or(scope.lookUp(strings.Trim(braced, "{} ")), braced)
			if !im.spend(1 + len(value)/bytesPerStep) {
				return ""
			}
			return value
		})
	}
	return placeholder.ReplaceAllStringFunc(written, func(braced string) string { return unknown(strings.Trim(braced, "{} ")) })
}

// expandJSON keeps a text that may be JSON well formed where a variable is unknown.
func (im *importer) expandJSON(written string, scope *variables) string {
	return im.expand(unquoted.ReplaceAllString(im.expand(written, scope, keepUnknown), "${1}1"), nil, im.exampleFor)
}
