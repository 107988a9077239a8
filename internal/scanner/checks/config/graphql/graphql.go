// Package graphql finds flaws in the configuration of GraphQL endpoints.
package graphql

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/page/jsonscan"
)

//go:embed advice
var advice embed.FS

const (
	introspectionID = "graphql-introspection"
	schemaQuery     = "{__schema{queryType{name fields{name}}}}"
)

// Introspection finds GraphQL endpoints that describe their schema.
func Introspection() check.Check {
	return check.Check{ID: introspectionID, Class: "graphql_introspection", Advice: advice, Site: searchSchemas,
		Kinds: []check.Kind{introspectionKind}}
}

var introspectionKind = check.Kind{Name: introspectionID, Version: 1, Try: trySchema}

func searchSchemas(ctx context.Context, env check.Env, address string) ([]check.Candidate, error) {
	origin := check.Page(address).Origin()
	var endpoints []string
	for _, r := range env.Surface.Routes {
		if r.Origin() == origin && (r.Operation != "" || strings.HasSuffix(r.Route, "/graphql")) {
			endpoints = append(endpoints, origin+r.Path())
		}
	}
	if len(endpoints) == 0 {
		return nil, check.Skipped("No GraphQL endpoint was found: name one in api_description.")
	}
	slices.Sort(endpoints)
	var found []check.Candidate
	var failure error
	for _, endpoint := range slices.Compact(endpoints) {
		claim := check.Claim{Template: check.Page(endpoint), Marker: env.Marker}
		candidates, err := check.FirstShown(ctx, env, introspectionID, introspectionKind, claim, []string{http.MethodGet, http.MethodPost})
		if found = append(found, candidates...); check.IsFatal(ctx, err) {
			return found, err
		}
		failure = cmp.Or(failure, err)
	}
	return found, failure
}

type schemaReply struct {
	Data struct {
		Schema struct {
			QueryType struct{ Fields []struct{ Name string } }
		} `json:"__schema"`
	}
	Errors []json.RawMessage
}

func trySchema(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	request := check.Page(claim.Template.URL).Request()
	request.Probe, request.Method = true, claim.Technique
	request.Header.Set("Accept", "application/json")
	switch claim.Technique {
	case http.MethodGet:
		request.URL += "?query=" + url.QueryEscape(schemaQuery)
	case http.MethodPost:
		request.Header.Set("Content-Type", "application/json")
		request.Body = []byte(`{"query":"` + schemaQuery + `"}`)
	default:
		return check.Attempt{}, claim.UnknownTechnique()
	}
	probe, err := env.Send(ctx, request)
	if err != nil {
		return check.Attempt{}, err
	}
	var reply schemaReply
	_ = jsonscan.Unmarshal(probe.Reply.Body, &reply) // Any other reply holds no schema.
	if len(reply.Data.Schema.QueryType.Fields) == 0 {
		status := probe.Reply.Status
		return check.Attempt{Probe: probe, Fixed: len(reply.Errors) > 0 && (status == http.StatusOK || status == http.StatusBadRequest)}, nil
	}
	return check.Attempt{
		Shown: true, Probe: probe, Evidence: "The reply lists the fields of the schema's query type.",
		Detail: "A query for __schema was answered with the names of the API's operations.",
	}, nil
}
