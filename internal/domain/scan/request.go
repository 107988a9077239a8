package scan

import (
	"bytes"
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"assay/internal/domain/target"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/catalog"
	"assay/internal/scanmodel/spec"
)

// Request asks for a scan. It may hold secrets, and is stored only sealed.
type Request struct {
	Target         string               `json:"target" doc:"A URL or an IP address. Without a scheme, HTTPS is tried and then HTTP."`
	Mode           spec.Mode            `json:"mode,omitempty" enum:"quick,standard,deep" default:"standard"`
	Type           spec.Type            `json:"type,omitempty" enum:"web,api,network,full" default:"web"`
	Name           string               `json:"name,omitempty"`
	Application    string               `json:"application,omitempty" doc:"Groups scans whose findings are the same findings. By default, the origin."`
	Project        string               `json:"project,omitempty"`
	Authentication *spec.Authentication `json:"authentication,omitempty"`
	Identities     []spec.Identity      `json:"identities,omitempty" doc:"Further users, each of whom gets a crawl."`
	APIDescription *spec.APIDescription `json:"api_description,omitempty" doc:"OpenAPI, WSDL, GraphQL (schema or endpoint), HAR, Postman or Insomnia."`
	Scope          spec.Scope           `json:"scope,omitzero" required:"false"`
	Instructions   string               `json:"instructions,omitempty" doc:"Free text, up to 32 KB. It is read as a plan, whose exclusions hold from the first request."`
	Rules          []spec.Rule          `json:"rules,omitempty" doc:"Up to 100 rules of business logic that you vouch for. A replayed deviation from one is a finding."`
	Writes         spec.Writes          `json:"writes,omitempty" enum:"none,careful,all"`
	AllowWrites    []string             `json:"allow_writes,omitempty" doc:"Up to 500 routes, such as POST /orders/*, to which anything may be sent. The target's ceiling for writes must be all."`
	DryRun         bool                 `json:"dry_run,omitempty" doc:"Map the application by reads, probe nothing, and list what a scan would send and hold."`
	Checks         catalog.Selection    `json:"checks,omitzero" required:"false" doc:"What is left out shows in coverage as skipped."`
	Limits         spec.Limits          `json:"limits,omitzero" required:"false"`
	Headers        map[string]string    `json:"headers,omitempty" doc:"Secret headers, sent with every request."`
	TLS            spec.TLS             `json:"tls,omitzero" required:"false"`
	Baseline       Baseline             `json:"baseline,omitzero" required:"false" doc:"Findings that the scan must test again, besides the application's recent ones."`
	Webhooks       []WebhookRequest     `json:"webhooks,omitempty" doc:"Where to post the scan's events; up to 10."`
}

const (
	maxInstructionBytes = 32 << 10
	maxOrigins          = 20
	maxHeaders          = 50
	maxHeaderBytes      = 16 << 10
)

// normalise checks all that needs no network, and puts values in canonical form.
func (r *Request) normalise() error {
	if r.Target = strings.TrimSpace(r.Target); r.Target == "" {
		return problem.Invalid("target", "is required")
	}
	if len(r.Instructions) > maxInstructionBytes {
		tooLarge := problem.Invalid("instructions", "has %d bytes, and the limit is %d", len(r.Instructions), maxInstructionBytes)
		tooLarge.Code = problem.PayloadTooLarge
		return tooLarge
	}
	r.Name, r.Application, r.Project = strings.TrimSpace(r.Name), strings.TrimSpace(r.Application), strings.TrimSpace(r.Project)
	var mode, kind, writes, routes, include, exclude error
	r.Mode, mode = problem.Choose("mode", r.Mode, spec.Standard, spec.Modes)
	r.Type, kind = problem.Choose("type", r.Type, spec.Web, spec.Types)
	r.Writes, writes = problem.Choose("writes", r.Writes, "", spec.WritePolicies)
	r.AllowWrites, routes = cleanRoutes("allow_writes", r.AllowWrites, maxAllowWrites)
	r.Scope.Include, include = target.CleanPatterns("scope.include", r.Scope.Include)
	r.Scope.Exclude, exclude = target.CleanPatterns("scope.exclude", r.Scope.Exclude)
	return problem.First(mode, kind, writes, routes, include, exclude,
		problem.CheckLabel("name", r.Name, 200),
		problem.CheckLabel("application", r.Application, 200),
		problem.CheckLabel("project", r.Project, 200),
		r.normaliseRules(), r.normaliseChecks(), r.normaliseUsers(),
		r.normaliseDescription(), r.checkDryRun(), r.checkLimits(), r.checkHeaders(), r.checkTLS())
}

func (r *Request) checkDryRun() error {
	if r.DryRun && r.Baseline.isGiven() {
		return problem.Invalid("baseline", "has no use in a dry run, which tests nothing")
	}
	return nil
}

// checkUsedByType refuses what a scan of the request's type would not use.
func (r *Request) checkUsedByType() error {
	if kind, _ := problem.Choose("type", r.Type, spec.Web, spec.Types); kind != spec.Network { // normalise refuses an unknown one
		return nil
	}
	const reason = "has no use in a scan of type network; leave it out, or use type full"
	return problem.First(refuseIf(r.Authentication != nil, "authentication", reason), refuseIf(len(r.Identities) > 0, "identities", reason),
		refuseIf(len(r.Headers) > 0, "headers", reason), refuseIf(len(r.Scope.Origins) > 0, "scope.origins", reason),
		refuseIf(r.TLS.ClientCertPEM != "", "tls.client_cert_pem", reason), refuseIf(len(r.Rules) > 0, "rules", reason))
}

// checkUsedByReplay refuses what only a scan would use.
func (r *Request) checkUsedByReplay() error {
	const reason = "has no use in a replay, which only sends the proofs of its findings; use a configuration without it"
	return problem.First(r.checkUsedByType(), refuseIf(r.DryRun, "dry_run", reason), refuseIf(r.Baseline.isGiven(), "baseline", reason),
		refuseIf(r.APIDescription != nil, "api_description", reason), refuseIf(len(r.Webhooks) > 0, "webhooks", reason))
}

// DropScanOnly removes the fields that a replay has no use for from a configuration that it shares with scans, and names them.
func (r *Request) DropScanOnly() (dropped []string) {
	for field, given := range map[string]bool{
		"baseline": r.Baseline.isGiven(), "api_description": r.APIDescription != nil, "webhooks": len(r.Webhooks) > 0,
	} {
		if given {
			dropped = append(dropped, field)
		}
	}
	var none Request
	r.Baseline, r.APIDescription, r.Webhooks = none.Baseline, nil, nil
	slices.Sort(dropped)
	return dropped
}

func refuseIf(given bool, field, reason string) error {
	if given {
		return problem.Invalid(field, "%s", reason)
	}
	return nil
}

func (r *Request) checkLimits() error {
	for _, limit := range []struct {
		field string
		value int
	}{
		{"requests_per_second", r.Limits.RequestsPerSecond}, {"max_requests", r.Limits.MaxRequests},
		{"max_duration_seconds", r.Limits.MaxDurationSeconds}, {"max_model_tokens", r.Limits.MaxModelTokens},
	} {
		if limit.value < 0 {
			return problem.Invalid("limits."+limit.field, "cannot be negative")
		}
	}
	if r.Limits.RequestsPerSecond > target.MaxRequestsPerSecond {
		return problem.Invalid("limits.requests_per_second", "cannot be over %d", target.MaxRequestsPerSecond)
	}
	return nil
}

func (r *Request) checkHeaders() error {
	if len(r.Headers) > maxHeaders {
		return problem.Invalid("headers", "has more than %d entries", maxHeaders)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Headers)) {
		if err := problem.First(checkHeaderName("headers", name), checkHeaderValue("headers."+name, r.Headers[name])); err != nil {
			return err
		}
	}
	return nil
}

// transportHeaders decide where a request goes or how it is framed. Host would
// reach a site on the same server for which there is no permission, and the
// scan's own header is how a target's owner knows who is calling.
var transportHeaders = []string{spec.ScanHeader, "Host", "Content-Length", "Transfer-Encoding", "Connection", "Upgrade"}

func checkHeaderName(field, name string) error {
	if !httpguts.ValidHeaderFieldName(name) {
		// Not echoed: a whole "Name: secret" in the wrong place is the usual cause.
		return problem.Invalid(field, "a header's name is empty, or has a space, a colon or another character that names cannot")
	}
	if slices.Contains(transportHeaders, http.CanonicalHeaderKey(name)) {
		return problem.Invalid(field, "%s is set by the scanner and cannot be given", name)
	}
	return nil
}

func checkHeaderValue(field, value string) error {
	if len(value) > maxHeaderBytes {
		return problem.Invalid(field, "is longer than %d bytes", maxHeaderBytes)
	}
	if !httpguts.ValidHeaderFieldValue(value) {
		return problem.Invalid(field, "contains a line break or another control character")
	}
	return nil
}

func (r *Request) normaliseDescription() error {
	if r.APIDescription == nil {
		return nil
	}
	given := spec.APIDescription{URL: strings.TrimSpace(r.APIDescription.URL)}
	if content := bytes.TrimSpace(spec.Unquoted(r.APIDescription.Content)); len(content) > 0 {
		given.Content = r.APIDescription.Content
	}
	if environment := bytes.TrimSpace(spec.Unquoted(r.APIDescription.Environment)); len(environment) > 0 {
		given.Environment = r.APIDescription.Environment
	}
	r.APIDescription = &given
	switch {
	case (given.URL == "") == (given.Content == nil):
		return problem.Invalid("api_description", "takes either url or content")
	case r.Type == spec.Network:
		return problem.Invalid("api_description", "has no use in a scan of type network; use type api or full")
	}
	return nil
}
