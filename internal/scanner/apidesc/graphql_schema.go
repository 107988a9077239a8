package apidesc

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/lexer"
	"github.com/vektah/gqlparser/v2/parser"

	"assay/internal/scanner/memory"
)

// IntrospectionQuery asks a GraphQL server for what Read needs. Send it as the
// query of a request, and give the reply's body to Read.
const IntrospectionQuery = `query IntrospectionQuery { __schema { queryType { name } mutationType { name } subscriptionType { name } ` +
	`types { kind name fields(includeDeprecated: true) { name args { ...Input } type { ...Type } } inputFields { ...Input } ` +
	`enumValues { name } possibleTypes { name } } } } ` +
	`fragment Input on __InputValue { name defaultValue type { ...Type } } ` +
	`fragment Type on __Type { kind name ofType { kind name ofType { kind name ofType { kind name ofType { kind name ofType { kind name ` +
	`} } } } } }`

// graphQLSchema is a GraphQL schema, which has not been validated.
type graphQLSchema struct {
	types map[string]*ast.Definition
	roots map[ast.Operation]string
}

func (im *importer) readSDL(source string) error {
	if sdlCost(source) > memory.MaxParse {
		return errTooCostly
	}
	if nestsTooDeeply(source) {
		return errTooDeep
	}
	document, err := parser.ParseSchema(&ast.Source{Input: source})
	if fault := (*gqlerror.Error)(nil); errors.As(err, &fault) && len(fault.Locations) > 0 {
		return fmt.Errorf("is not a valid GraphQL schema at line %d (%s): correct it", fault.Locations[0].Line, printable(fault.Message))
	} else if err != nil {
		return errors.New("is not a valid GraphQL schema: export it again")
	}
	g := graphQLSchema{types: map[string]*ast.Definition{}, roots: map[ast.Operation]string{}}
	for _, d := range append(document.Definitions, document.Extensions...) {
		if known := g.types[d.Name]; known != nil {
			known.Fields, known.EnumValues = append(known.Fields, d.Fields...), append(known.EnumValues, d.EnumValues...)
			known.Types = append(known.Types, d.Types...)
		} else {
			g.types[d.Name] = d
		}
	}
	if len(document.Schema) == 0 {
		g.roots = map[ast.Operation]string{ast.Query: "Query", ast.Mutation: "Mutation", ast.Subscription: "Subscription"}
	}
	for _, declaration := range append(document.Schema, document.SchemaExtension...) {
		for _, root := range declaration.OperationTypes {
			g.roots[root.Operation] = root.Type
		}
	}
	im.Format = "GraphQL schema"
	return im.readGraphQL(g)
}

// nestsTooDeeply protects the parser, which recurses without a limit.
func nestsTooDeeply(source string) bool {
	tokens := lexer.New(&ast.Source{Input: source})
	for depth := 0; depth <= maxNesting; {
		switch token, err := tokens.ReadToken(); {
		case err != nil || token.Kind == lexer.EOF:
			return false
		case token.Kind == lexer.BracketL || token.Kind == lexer.BraceL:
			depth++
		case token.Kind == lexer.BracketR || token.Kind == lexer.BraceR:
			depth--
		}
	}
	return true
}

func (im *importer) readIntrospection(result *node) error {
	g := graphQLSchema{types: map[string]*ast.Definition{}, roots: map[ast.Operation]string{}}
	for _, operation := range []ast.Operation{ast.Query, ast.Mutation, ast.Subscription} {
		g.roots[operation] = result.get(string(operation) + "Type").get("name").String()
	}
	for _, t := range result.get("types").elements() {
		d := &ast.Definition{Kind: ast.DefinitionKind(strings.ToUpper(t.get("kind").keyword())), Name: t.get("name").String()}
		for _, f := range slices.Concat(t.get("fields").elements(), t.get("inputFields").elements()) {
			field := &ast.FieldDefinition{Name: f.get("name").String(), Type: typeOf(f.get("type")), DefaultValue: defaultOf(f)}
			for _, a := range f.get("args").elements() {
				argument := ast.ArgumentDefinition{Name: a.get("name").String(), Type: typeOf(a.get("type")), DefaultValue: defaultOf(a)}
				field.Arguments = append(field.Arguments, &argument)
			}
			d.Fields = append(d.Fields, field)
		}
		for _, value := range t.get("enumValues").elements() {
			d.EnumValues = append(d.EnumValues, &ast.EnumValueDefinition{Name: value.get("name").String()})
		}
		for _, possible := range t.get("possibleTypes").elements() {
			d.Types = append(d.Types, possible.get("name").String())
		}
		g.types[d.Name] = d
	}
	im.Format = "GraphQL introspection"
	return im.readGraphQL(g)
}

func typeOf(reference *node) *ast.Type {
	switch reference.get("kind").keyword() {
	case "non_null":
		t := typeOf(reference.get("ofType"))
		t.NonNull = true
		return t
	case "list":
		return &ast.Type{Elem: typeOf(reference.get("ofType"))}
	}
	return &ast.Type{NamedType: reference.get("name").String()}
}

// defaultOf gives a default that is a scalar, in the form that the parser gives it.
func defaultOf(input *node) *ast.Value {
	written := input.get("defaultValue").String()
	if quoted := ""; strings.HasPrefix(strings.TrimSpace(written), `"`) && json.Unmarshal([]byte(written), &quoted) == nil {
		return &ast.Value{Kind: ast.StringValue, Raw: quoted}
	}
	if written == "" || written == "null" || strings.ContainsAny(written, "[{") {
		return nil
	}
	return &ast.Value{Kind: ast.EnumValue, Raw: written}
}
