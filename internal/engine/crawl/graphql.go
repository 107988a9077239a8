package crawl

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"assay/internal/engine/apidesc"
	"assay/internal/engine/gate"
	"assay/internal/engine/surface"
)

var (
	// firstField reads an operation's kind and the first field that it selects, past any alias.
	firstField  = regexp.MustCompile(`(?s)(?:^\s*|(?:^|[\s}])(query|mutation|subscription)\b\s*\w*\s*(?:\(.*?\))?[^{}]*)\{\s*(?:\w+\s*:\s*)?([A-Za-z_]\w{0,99})`)
	playground  = regexp.MustCompile(`(?i)graphiql|graphql.playground|apollo.server`)
	graphQLPath = regexp.MustCompile(`(?i)graphi?ql|/gql\b|/query/?$`)
)

// graphQLRequest is the body of a request to a GraphQL endpoint.
type graphQLRequest struct {
	Query string `json:"query"`
	Name  string `json:"operationName,omitempty"`
}

// operationOf names the GraphQL operation of a request, or gives "".
func operationOf(t surface.Template) string {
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
		request.Query = t.Value(surface.Input{In: surface.Query, Name: "query"})
		request.Name = t.Value(surface.Input{In: surface.Query, Name: "operationName"})
	}
	if m := firstField.FindStringSubmatch(request.Query); m != nil {
		return cmp.Or(m[1], "query") + " " + m[2]
	}
	if request.Name != "" {
		return "persisted " + request.Name[:min(len(request.Name), maxLabelLength)]
	}
	return ""
}

// schemaOf gives the visit that asks for the schema behind a GraphQL call.
func (f Fetcher) schemaOf(call Visit) []Visit {
	if call.Operation == "" || f.Shallow {
		return nil
	}
	address, _, _ := strings.Cut(call.URL, "?")
	return []Visit{{Source: Sought, Operation: "query __schema", Template: surface.Template{Method: http.MethodGet, URL: address, Route: call.Route}}}
}

// introspect asks an endpoint for its schema, by GET where a POST is refused.
func (f Fetcher) introspect(ctx context.Context, address string) (*gate.Response, error) {
	body, _ := json.Marshal(graphQLRequest{Query: apidesc.IntrospectionQuery}) // A string always encodes.
	post := gate.Request{
		Method: http.MethodPost, URL: address, Body: body, Large: true,
		Header: http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json"}},
	}
	if f.Gate.Refusal(post) == nil {
		if resp, err := f.Sender.Send(ctx, post); err != nil || resp.Status != http.StatusMethodNotAllowed {
			return resp, err
		}
	}
	address, _, _ = strings.Cut(address, "?")
	query := url.QueryEscape(strings.Join(strings.Fields(apidesc.IntrospectionQuery), " "))
	return f.Sender.Send(ctx, gate.Request{Method: http.MethodGet, URL: address + "?query=" + query, Header: post.Header, Large: true})
}

// isGraphQLError recognises a GraphQL server's complaint.
func isGraphQLError(resp *gate.Response) bool {
	var reply struct {
		Errors []struct{ Message string }
	}
	return json.Unmarshal(resp.Body, &reply) == nil && len(reply.Errors) > 0 && reply.Errors[0].Message != "" && resp.Status != http.StatusNotFound
}

// isGraphQLEndpoint recognises an endpoint's complaint that it got no query, and its playground.
func isGraphQLEndpoint(visit Visit, resp *gate.Response) bool {
	return graphQLPath.MatchString(visit.Path()) && (isGraphQLError(resp) || (resp.IsHTML() && playground.Match(resp.Body)))
}
