package jsanalysis

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

const maxGraphQLTokens = 4000

var (
	graphQLStart = regexp.MustCompile(`^\s*(?:(?:query|mutation)\s*\w*\s*[({]|fragment\s+\w+\s+on\s)`)
	graphQLPath  = regexp.MustCompile(`(?i)^[\w:./-]*/(?:graphql|gql)/?$`)
)

// operation is a GraphQL document as the JSON body of a request.
type operation struct{ name, document, body string }

// graphQL reads t as a GraphQL document, and gives its variables examples.
func (e *evaluator) graphQL(t term) (operation, bool) {
	// A template's unknown parts are usually fragments from another file.
	text := strings.TrimSpace(strings.ReplaceAll(e.texts(t)[0], Placeholder, ""))
	if !graphQLStart.MatchString(text) {
		return operation{}, false
	}
	e.steps -= len(text) / maxAlternatives
	document, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: text}, maxGraphQLTokens)
	if err != nil || len(document.Operations) != 1 || document.Operations[0].Operation == ast.Subscription {
		return operation{}, false
	}
	var variables []string
	for _, v := range document.Operations[0].VariableDefinitions {
		variables = append(variables, jsonString(v.Variable)+":"+e.variableExample(v.Variable, v.Type))
	}
	content := `{"query":` + jsonString(text) + `,"variables":{` + strings.Join(variables, ",") + "}}"
	return operation{document.Operations[0].Name, text, content}, true
}

func (e *evaluator) variableExample(name string, of *ast.Type) string {
	switch {
	case of.Elem != nil:
		return "[" + e.variableExample(name, of.Elem) + "]"
	case of.NamedType == "Int" || of.NamedType == "Float":
		return "1"
	case of.NamedType == "Boolean":
		return "false"
	case of.NamedType == "ID":
		return `"1"`
	case strings.HasSuffix(of.NamedType, "Input"):
		return "{}"
	default:
		return jsonString(example(name, e.marker))
	}
}

// sendOperations makes a call of each GraphQL document that no call was seen to
// send. A client library sends those to the one address that it was given.
func (r *analyser) sendOperations() {
	endpoint := cmp.Or(r.graphQLEndpoint, "/graphql")
	for _, o := range r.operations {
		document := jsonString(o.document)
		if !slices.ContainsFunc(r.Calls, func(c Call) bool { return strings.HasPrefix(c.Body, `{"query":`+document) }) {
			r.addCall(Call{Method: http.MethodPost, URL: endpoint, Header: http.Header{"Content-Type": {jsonType}}, Body: o.body, Label: o.name})
		}
	}
}
