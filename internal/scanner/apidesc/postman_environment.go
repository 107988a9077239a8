package apidesc

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// wholeVariable is a value such as {{token}} or Bearer {{token}}.
var wholeVariable = regexp.MustCompile(`^\s*(?:\w+ )?\{\{([^{}]{1,100})\}\}\s*$`)

// parseEnvironment gives the variables of a Postman environment, or of its globals.
func parseEnvironment(content []byte) (*node, error) {
	root, err := parseDocument(content)
	if err != nil {
		return nil, fmt.Errorf("has an environment that %w", err)
	}
	values := cmp.Or(root.get("values"), root.get("environment").get("values"))
	if !values.is(list) {
		return nil, errors.New("has an environment with no list of values: export it from Postman's Environments")
	}
	return values, nil
}

// noteCredentialVariables finds the variables that are secret by their type or by where a request uses them, whatever their names.
func (im *importer) noteCredentialVariables(item *node) {
	note := func(value string) {
		if m := wholeVariable.FindStringSubmatch(value[:min(len(value), maxShown)]); m != nil {
			im.credentialVariables[strings.TrimSpace(m[1])] = true
		}
	}
	for _, v := range item.get("variable").elements() {
		if v.get("type").keyword() == "secret" {
			im.credentialVariables[variableName(v)] = true
		}
	}
	request := item.get("request")
	for _, auth := range []*node{item.get("auth"), request.get("auth")} {
		// Version 2.1 lists the settings, and 2.0 has a mapping of them.
		settings := auth.get(auth.get("type").keyword())
		named := settings.entries()
		for _, setting := range settings.elements() {
			named = append(named, member{setting.get("key").String(), setting.get("value")})
		}
		for _, m := range named {
			if m.name == "value" || im.isSecret(m.name, "") {
				note(m.value.String())
			}
		}
	}
	for _, header := range request.get("header").elements() {
		if name := header.get("key").keyword(); im.isCredentialHeader(name, "") {
			note(header.get("value").String())
		}
	}
	for _, child := range item.get("item").elements() {
		im.noteCredentialVariables(child)
	}
}
