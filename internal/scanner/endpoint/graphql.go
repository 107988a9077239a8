package endpoint

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

var (
	graphQLDocument = regexp.MustCompile(`^(?:\s|#[^\n]*\n)*(?:\{\s*[A-Za-z_.#]|(?:query|mutation|subscription)\b\s*\w*\s*[({@]|fragment\s+\w+\s+on\s)`)
	// envelopeMember cuts a pointer into a batch's index, a member of the request, and the rest.
	envelopeMember = regexp.MustCompile(`^(/\d+)?/(query|operationName|extensions|variables)(/.*)?$`)
)

// graphQLPosition treats the variables of a GraphQL request as inputs, whether
// it is a JSON body, a batch of those, or a query string.
type graphQLPosition struct{}

// variable is a GraphQL input with its pointer in the JSON that holds it.
type variable struct {
	field
	pointer string
}

func (graphQLPosition) fields(t Template) []field {
	var fields []field
	for _, v := range variablesOf(t) {
		fields = append(fields, v.field)
	}
	return fields
}

func (graphQLPosition) set(t Template, name, value string) Template {
	for _, v := range variablesOf(t) {
		if v.name != name {
			continue
		}
		if graphQLLocation(t) == JSON {
			return jsonPosition{}.set(t, v.pointer, value)
		}
		return queryPosition{}.set(t, "variables", jsonPosition{}.set(queryVariables(t), v.pointer, value).Body)
	}
	return t
}

// graphQLLocation tells where t holds a GraphQL request, or gives "". A persisted
// query has a hash in place of the document.
func graphQLLocation(t Template) Location {
	if slices.ContainsFunc(leavesOf(t), func(l leaf) bool {
		m := envelopeMember.FindStringSubmatch(l.name)
		return m != nil && (m[2] == "query" && m[3] == "" && isGraphQL(l.value) || m[2] == "extensions" && strings.HasPrefix(m[3], "/persistedQuery/"))
	}) {
		return JSON
	}
	if isGraphQL(t.Value(Input{Query, "query"})) || strings.Contains(t.Value(Input{Query, "extensions"}), `"persistedQuery"`) {
		return Query
	}
	return ""
}

func isGraphQL(text string) bool {
	return graphQLDocument.MatchString(text) && strings.Contains(text, "}") && !json.Valid([]byte(text))
}

// queryVariables gives the variables in t's query string as a JSON body.
func queryVariables(t Template) Template { return asJSON(t.Value(Input{Query, "variables"})) }

func variablesOf(t Template) []variable {
	var variables []variable
	switch graphQLLocation(t) {
	case JSON:
		for _, l := range leavesOf(t) {
			if m := envelopeMember.FindStringSubmatch(l.name); m != nil && m[2] == "variables" && m[3] != "" {
				variables = append(variables, variable{field{(m[1] + m[3])[1:], l.value}, l.name})
			}
		}
	case Query:
		for _, l := range leavesOf(queryVariables(t)) {
			if l.name != "" {
				variables = append(variables, variable{field{l.name[1:], l.value}, l.name})
			}
		}
	}
	return variables
}

// isEnvelope reports whether an input is one of GraphQL's own members, in a request held at location.
func isEnvelope(in Input, location Location) bool {
	return in.In == location && envelopeMember.MatchString("/"+strings.TrimPrefix(in.Name, "/"))
}
