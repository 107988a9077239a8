package crawl

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"assay/internal/scanner/apidesc"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/jsonscan"
)

var (
	playground  = lexicon.MustPattern("surface", "playground")
	graphQLPath = regexp.MustCompile(`(?i)graphi?ql|/gql\b|/query/?$`)
)

// schemaOf gives the visit that asks for the schema behind a GraphQL call.
func (f Fetcher) schemaOf(call Visit) []Visit {
	if call.Operation == "" || f.Shallow {
		return nil
	}
	address, _, _ := strings.Cut(call.URL, "?")
	schema := endpoint.Template{Method: http.MethodGet, URL: address, Route: call.Route}
	return []Visit{{Template: schema, Source: APIDescription, Operation: "query __schema"}}
}

// introspect asks an endpoint for its schema, by GET where a POST is refused.
func (f Fetcher) introspect(ctx context.Context, address string) (*endpoint.Response, error) {
	body, _ := json.Marshal(map[string]string{"query": apidesc.IntrospectionQuery}) // A string always encodes.
	post := endpoint.Request{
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
	return f.Sender.Send(ctx, endpoint.Request{Method: http.MethodGet, URL: address + "?query=" + query, Header: post.Header, Large: true})
}

// isGraphQLError recognises a GraphQL server's complaint.
func isGraphQLError(resp *endpoint.Response) bool {
	var reply struct {
		Errors []struct{ Message string }
	}
	complains := jsonscan.Unmarshal(resp.Body, &reply) == nil && len(reply.Errors) > 0 && reply.Errors[0].Message != ""
	return complains && resp.Status != http.StatusNotFound
}

// isGraphQLEndpoint recognises an endpoint's complaint that it got no query, and its playground.
func isGraphQLEndpoint(visit Visit, resp *endpoint.Response) bool {
	return graphQLPath.MatchString(visit.Path()) && (isGraphQLError(resp) || (resp.IsHTML() && playground.Match(resp.Body)))
}
