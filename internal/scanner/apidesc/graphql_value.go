package apidesc

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"assay/internal/scanner/lexicon"

	"github.com/vektah/gqlparser/v2/ast"
)

// customScalar is the type and format that a scalar's name suggests.
type customScalar struct {
	name             *regexp.Regexp
	typeName, format string
}

// The first match holds.
var customScalars = []customScalar{
	{lexicon.MustPattern("apidesc", "datetime_scalar"), "string", "datetime"},
	{lexicon.MustPattern("apidesc", "date_scalar"), "string", "date"},
	{lexicon.MustPattern("apidesc", "uuid_scalar"), "string", "uuid"},
	{lexicon.MustPattern("apidesc", "email_scalar"), "string", "email"},
	{lexicon.MustPattern("apidesc", "url_scalar"), "string", "uri"},
	{lexicon.MustPattern("apidesc", "json_scalar"), "object", ""},
	{lexicon.MustPattern("apidesc", "integer_scalar"), "integer", ""},
	{lexicon.MustPattern("apidesc", "number_scalar"), "number", ""},
}

// graphQLValue makes up a value for an argument or an input field. within lists the input types around it.
func (im *importer) graphQLValue(g graphQLSchema, name string, t *ast.Type, byDefault *ast.Value, within []string) (*node, error) {
	d := g.types[t.NamedType]
	switch {
	case !im.spend(1) || len(within) > maxSampleDepth:
		return nil, errTooLarge
	case !g.defines(t) || !graphQLName.MatchString(name):
		return nil, fmt.Errorf("the type of %q is not defined: give the whole schema in one file", printable(name))
	case t.Elem != nil:
		item, err := im.graphQLValue(g, name, t.Elem, nil, within)
		if errors.Is(err, errRecursive) && t.NonNull {
			return &node{kind: list}, nil
		}
		return &node{kind: list, items: []*node{item}}, err
	case d != nil && d.Kind == ast.InputObject:
		return im.graphQLInput(g, d, within)
	}
	at := valueSpec{name: name, schemas: []*node{scalarSchema(t.NamedType, d)}}
	if byDefault != nil && byDefault.Raw != "" && byDefault.Kind != ast.NullValue {
		at.example = textNode(byDefault.Raw)
	} else if t.NamedType == "ID" {
		return textNode("1"), nil
	}
	return im.sample(at)
}

func (im *importer) graphQLInput(g graphQLSchema, d *ast.Definition, within []string) (*node, error) {
	if slices.Contains(within, d.Name) {
		return nil, errRecursive
	}
	value := &node{kind: object}
	for _, f := range d.Fields {
		if !im.spend(1) {
			return nil, errTooLarge
		}
		if !f.Type.NonNull && (len(within) >= 2 || im.steps < maxOperationSteps/2) {
			continue
		}
		made, err := im.graphQLValue(g, f.Name, f.Type, f.DefaultValue, append(within, d.Name))
		if err != nil && f.Type.NonNull {
			return nil, err
		} else if err == nil {
			if value.members = append(value.members, member{f.Name, made}); d.Directives.ForName("oneOf") != nil {
				break
			}
		}
	}
	return value, nil
}

// scalarSchema describes a scalar or an enum as a JSON schema.
func scalarSchema(name string, d *ast.Definition) *node {
	described := &node{kind: object, members: []member{{"type", textNode("string")}}}
	if d != nil && len(d.EnumValues) > 0 {
		described.members = append(described.members, member{"enum", &node{kind: list, items: []*node{textNode(d.EnumValues[0].Name)}}})
	} else if builtIn[name] != "" {
		described.members[0].value.text = builtIn[name]
	} else if i := slices.IndexFunc(customScalars, func(c customScalar) bool { return c.name.MatchString(name) }); i >= 0 {
		described.members = []member{{"type", textNode(customScalars[i].typeName)}, {"format", textNode(customScalars[i].format)}}
	}
	return described
}
