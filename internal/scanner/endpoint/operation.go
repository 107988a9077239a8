package endpoint

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
)

const maxOperationName = 100

// firstField reads an operation's kind and the first field that it selects, past any alias.
var firstField = regexp.MustCompile(
	`(?s)(?:^\s*|(?:^|[\s}])(query|mutation|subscription)\b\s*\w*\s*(?:\(.*?\))?[^{}]*)\{\s*(?:\w+\s*:\s*)?([A-Za-z_]\w{0,99})`)

type graphQLRequest struct {
	Query string `json:"query"`
	Name  string `json:"operationName"`
}

// GraphQLOperation names the operation of a request, as in "query pets", or gives "".
func (t Template) GraphQLOperation() string {
	var request graphQLRequest
	switch {
	case strings.HasPrefix(t.Header.Get("Content-Type"), "application/graphql") && !json.Valid([]byte(t.Body)):
		request.Query = t.Body
	case strings.HasPrefix(t.Body, "["):
		var batch []graphQLRequest
		if json.Unmarshal([]byte(t.Body), &batch) == nil && len(batch) > 0 {
			request = batch[0]
		}
	case t.Body != "":
		_ = json.Unmarshal([]byte(t.Body), &request) // Any other body names no operation.
	case strings.Contains(t.URL, "query=") || strings.Contains(t.URL, "operationName="):
		request = graphQLRequest{queryValue(t, "query"), queryValue(t, "operationName")}
	}
	if m := firstField.FindStringSubmatch(request.Query); m != nil {
		return cmp.Or(m[1], "query") + " " + m[2]
	}
	if request.Name != "" {
		return "persisted " + request.Name[:min(len(request.Name), maxOperationName)]
	}
	return ""
}

// RouteOf gives the route that a flaw of the input belongs to. All GraphQL
// operations share one address, so a variable's route also names its operation.
func (t Template) RouteOf(in Input) string {
	if in.In == GraphQL {
		return t.Route + " (" + t.GraphQLOperation() + ")"
	}
	return t.Route
}
