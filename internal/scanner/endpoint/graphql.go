package endpoint

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

var (
	graphQLDocument = regexp.MustCompile(
		`^(?:\s|#[^\n]*\n)*(?:\{\s*[A-Za-z_.#]|(?:query|mutation|subscription)\b\s*\w*\s*[({@]|fragment\s+\w+\s+on\s)`)
	// documentMember matches the pointer of a document, or of what stands for a persisted one.
	documentMember = regexp.MustCompile(`^(?:/\d+)?/(query|extensions/persistedQuery/.*)$`)
	// envelopeMember cuts a pointer into a batch's index, a member of the request, and the rest.
	envelopeMember = regexp.MustCompile(`^(/\d+)?/(query|operationName|extensions|variables)(/.*)?$`)
)

func setGraphQL(t Template, name, value string) Template {
	variables := graphQLFields(t)
	if graphQLLocation(t) == JSON {
		t.Body = replace(t.Body, variables, name, value)
	} else if _, found := find(variables, name); found {
		return setQuery(t, "variables", replace(queryValue(t, "variables"), variables, name, value))
	}
	return t
}

// graphQLLocation tells where t holds a GraphQL request, or gives "". A persisted
// query has a hash in place of the document.
func graphQLLocation(t Template) Location {
	switch {
	case slices.ContainsFunc(jsonFields(t), isDocument):
		return JSON
	case isGraphQL(queryValue(t, "query")), strings.Contains(queryValue(t, "extensions"), `"persistedQuery"`):
		return Query
	}
	return ""
}

func isDocument(f field) bool {
	m := documentMember.FindStringSubmatch(f.name)
	return m != nil && (m[1] != "query" || isGraphQL(f.value))
}

func isGraphQL(text string) bool {
	return graphQLDocument.MatchString(text) && strings.Contains(text, "}") && !json.Valid([]byte(text))
}

func queryValue(t Template, name string) string {
	f, _ := find(queryFields(t), name)
	return f.value
}

// graphQLFields gives the variables of a GraphQL request, whether it is a JSON body, a batch of those, or a query string.
func graphQLFields(t Template) []field {
	var variables []field
	switch graphQLLocation(t) {
	case JSON:
		for _, f := range jsonFields(t) {
			if m := envelopeMember.FindStringSubmatch(f.name); m != nil && m[2] == "variables" && m[3] != "" {
				f.name = (m[1] + m[3])[1:]
				variables = append(variables, f)
			}
		}
	case Query:
		for _, f := range jsonFields(asJSON(queryValue(t, "variables"))) {
			if f.name != "" {
				f.name = f.name[1:]
				variables = append(variables, f)
			}
		}
	}
	return variables
}

// isEnvelope reports whether an input is one of GraphQL's own members, in a request held at location.
func isEnvelope(in Input, location Location) bool {
	return in.In == location && envelopeMember.MatchString("/"+strings.TrimPrefix(in.Name, "/"))
}
