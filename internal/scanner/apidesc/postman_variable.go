package apidesc

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// maxExpansions is how deep variables may be defined by variables.
const maxExpansions = 4

var (
	placeholder      = regexp.MustCompile(`\{\{([^{}]{1,100})\}\}`)
	leadingVariable  = regexp.MustCompile(`^` + placeholder.String())
	leadingAuthority = regexp.MustCompile(`^(?:[^/?#]*://)?[^/?#]*`)
	startsWord       = regexp.MustCompile(`^\w`)
	// plainPath is made of short words and versions, so it holds no key.
	plainPath = regexp.MustCompile(`^(?:/+(?:[a-z-]{1,11}|v?[\d.]{1,5})?)*$`)
	// unquoted is a placeholder that stands for a whole JSON value.
	unquoted = regexp.MustCompile(`("\s*:\s*\[?\s*)\{\{[^{}]{1,100}\}\}`)
	// dynamicVariables holds values for Postman's own variables, whose names begin with $.
	dynamicVariables = map[string]string{
		"$guid": formatExamples["uuid"], "$randomUUID": formatExamples["uuid"], "$timestamp": "1579089600",
		"$isoTimestamp": formatExamples["datetime"], "$randomInt": "1", "$randomBoolean": "false",
	}
)

// variables are those of a Postman environment, collection, folder or request.
type variables struct {
	values map[string]variable
	outer  *variables
}

type variable struct {
	value string
	// isSecret values are never sent. One that is a URL may still give a request its base.
	isSecret bool
	// isMarked is set if its type says that it is secret.
	isMarked bool
}

// lookUp prefers the environment, as Postman does.
func (im *importer) lookUp(name string, scope *variables) variable {
	for _, v := range []*variables{im.environment, scope} {
		for ; v != nil; v = v.outer {
			if found := v.values[name]; found.value != "" {
				return found
			}
		}
	}
	return variable{value: dynamicVariables[name]}
}

func variableName(v *node) string {
	return strings.TrimSpace(cmp.Or(v.get("key").String(), v.get("id").String()))
}

func (im *importer) variablesOf(listed *node, outer *variables) *variables {
	scope := &variables{values: map[string]variable{}, outer: outer}
	for _, v := range listed.elements() {
		name, value := variableName(v), v.get("value").String()
		if v.get("disabled").isTrue() || v.get("enabled").keyword() == "false" {
			continue
		}
		isMarked := v.get("type").keyword() == "secret"
		isSecret := isMarked || im.credentialVariables[name] || im.isSecret(name, value)
		if isSecret && !webURL.MatchString(value) {
			im.noteSecret(value)
		}
		scope.values[name] = variable{value, isSecret, isMarked}
	}
	return scope
}

// expandAddress is expand for a request's URL. An origin with a variable that has no value is dropped, and so stands for the target.
func (im *importer) expandAddress(written string, scope *variables) (origin, rest string, err error) {
	written = im.expand(written, scope, keepUnknown)
	if m := leadingVariable.FindStringSubmatch(written); m != nil {
		if found := im.lookUp(m[1], scope); webURL.MatchString(found.value) {
			base, _ := withoutQuery(found.value)
			if _, path := splitBase(base); found.isMarked && path != "" && (written == m[0] || !plainPath.MatchString(path)) {
				return "", "", fmt.Errorf("its path is in the secret variable %q, and results would show it: make that a plain one", printable(m[1]))
			}
			written = im.expand(base, scope, keepUnknown) + written[len(m[0]):]
		}
	}
	if m := leadingVariable.FindString(written); m != "" && startsWord.MatchString(written[len(m):]) {
		return "", written[len(m):], nil // The base would have ended in a slash.
	}
	if authority := leadingAuthority.FindString(written); strings.Contains(authority, "{{") {
		if _, host, hasUser := strings.Cut(authority, "@"); !hasUser || strings.Contains(host, "{{") {
			return "", written[len(authority):], nil
		}
	}
	origin, rest = splitBase(written)
	return origin, rest, nil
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
			value := braced
			if found := im.lookUp(strings.Trim(braced, "{} "), scope); found.value != "" && !found.isSecret {
				value = found.value
			}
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
