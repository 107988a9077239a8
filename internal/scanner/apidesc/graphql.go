package apidesc

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"assay/internal/scanner/lexicon"
)

const (
	// selectionDepth reaches the ids in edges { node { id } }.
	selectionDepth = 3
	maxSelected    = 12
	maxSubselected = 2
)

var (
	graphQLName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	// pagingArgument matches those that a server refuses when made up, or beside first.
	pagingArgument = lexicon.MustPattern("apidesc", "paging_argument")
	builtIn        = map[string]string{"Int": "integer", "Float": "number", "Boolean": "boolean", "String": "string", "ID": "string"}
)

func (im *importer) readGraphQL(g graphQLSchema) error {
	if g.types[g.roots[ast.Query]] == nil && g.types[g.roots[ast.Mutation]] == nil {
		return errors.New("has no Query or Mutation type: give the whole GraphQL schema in one file")
	}
	for _, operation := range []ast.Operation{ast.Query, ast.Mutation, ast.Subscription} {
		root := g.types[g.roots[operation]]
		if root == nil {
			continue
		}
		for _, field := range root.Fields {
			if name := string(operation) + " " + field.Name; operation == ast.Subscription {
				im.leaveOut(name, "GraphQL subscriptions are not scanned.")
			} else if !strings.HasPrefix(field.Name, "__") {
				im.add(name, func() (Operation, error) { return im.graphQLOperation(g, operation, field) })
			}
		}
	}
	return nil
}

func (im *importer) graphQLOperation(g graphQLSchema, operation ast.Operation, field *ast.FieldDefinition) (Operation, error) {
	im.writes = operation == ast.Mutation
	if !graphQLName.MatchString(field.Name) || !g.defines(field.Type) {
		return Operation{}, errors.New("its name is faulty or its type is not defined: give the whole schema in one file")
	}
	variables := &node{kind: object}
	var declared, passed []string
	for _, a := range field.Arguments {
		if !a.Type.NonNull && pagingArgument.MatchString(a.Name) {
			continue
		}
		value, err := im.graphQLValue(g, a.Name, a.Type, a.DefaultValue, nil)
		if err != nil && a.Type.NonNull {
			return Operation{}, err
		} else if err != nil {
			im.omit(a.Name, err)
			continue
		}
		variables.members = append(variables.members, member{a.Name, value})
		declared, passed = append(declared, "$"+a.Name+": "+a.Type.String()), append(passed, a.Name+": $"+a.Name)
	}
	selection := field.Name + bracketed(passed) + im.selection(g, field.Type, selectionDepth)
	query := fmt.Sprintf("%s %s%s { %s }", operation, field.Name, bracketed(declared), selection)
	return Operation{
		Method: http.MethodPost, Header: http.Header{"Content-Type": {jsonType}}, Label: field.Name,
		Body: `{"query":` + quote(query) + `,"variables":` + variables.json() + "}",
	}, nil
}

func bracketed(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "(" + strings.Join(items, ", ") + ")"
}

// typeName is ast.Type.Name, but safe on the faulty types of an introspection result.
func typeName(t *ast.Type) string {
	for t.Elem != nil {
		t = t.Elem
	}
	return t.NamedType
}

func (g graphQLSchema) defines(t *ast.Type) bool {
	return graphQLName.MatchString(typeName(t)) && (g.types[typeName(t)] != nil || builtIn[typeName(t)] != "")
}

// selection gives the braces that must follow a field of type t, or "" for a scalar.
func (im *importer) selection(g graphQLSchema, t *ast.Type, depth int) string {
	d := g.types[typeName(t)]
	if d == nil || !d.IsCompositeType() {
		return ""
	}
	var selected []string
	if d.Kind == ast.Union && len(d.Types) > 0 && depth > 1 && graphQLName.MatchString(d.Types[0]) {
		if inner := im.selection(g, &ast.Type{NamedType: d.Types[0]}, depth-1); inner != "" {
			selected = []string{"... on " + d.Types[0] + inner}
		}
	}
	scalars, objects := 0, 0
	for _, f := range d.Fields[:min(len(d.Fields), maxParts)] {
		needsArguments := slices.ContainsFunc(f.Arguments, func(a *ast.ArgumentDefinition) bool {
			return a.Type.NonNull && a.DefaultValue == nil
		})
		if !im.spend(1+len(f.Arguments)) || needsArguments || !g.defines(f.Type) || !graphQLName.MatchString(f.Name) {
			continue
		}
		switch of := g.types[typeName(f.Type)]; {
		case of == nil || !of.IsCompositeType():
			// A scan has no use for secrets or for a hash of one.
			if (scalars < maxSelected || f.Name == "id") && !im.isSecret(f.Name, "") {
				selected, scalars = append(selected, f.Name), scalars+1
			}
		// An object with an id is enough; a wrapper or a connection is looked into.
		case depth > 1 && objects < maxSubselected && d.Fields.ForName("id") == nil:
			selected, objects = append(selected, f.Name+im.selection(g, f.Type, depth-1)), objects+1
		}
	}
	if len(selected) == 0 {
		selected = []string{"__typename"}
	}
	return " { " + strings.Join(selected, " ") + " }"
}
