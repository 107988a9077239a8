package scan

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/domain/target"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/spec"
)

// Overrides is what a rescan or a schedule changes in its source's request. It has every field of a request but the baseline.
type Overrides struct {
	Target         string               `json:"target,omitempty" doc:"It cannot change, and is refused unless it is the source's."`
	Mode           spec.Mode            `json:"mode,omitempty" enum:"quick,standard,deep"`
	Type           spec.Type            `json:"type,omitempty" enum:"web,api,network,full"`
	Name           string               `json:"name,omitempty"`
	Application    *string              `json:"application,omitempty"`
	Project        *string              `json:"project,omitempty"`
	Authentication *spec.Authentication `json:"authentication,omitempty" doc:"Replaces the source's, as when a token has expired."`
	Identities     []spec.Identity      `json:"identities,omitzero" required:"false" doc:"Replaces the source's."`
	APIDescription *spec.APIDescription `json:"api_description,omitempty" doc:"Replaces the source's."`
	Scope          ScopeChange          `json:"scope,omitzero" required:"false"`
	Instructions   *string              `json:"instructions,omitempty" doc:"Replaces the source's; an empty string removes them."`
	Rules          []spec.Rule          `json:"rules,omitzero" required:"false" doc:"Replaces the source's; an empty list removes them."`
	Writes         spec.Writes          `json:"writes,omitempty" enum:"none,careful,all"`
	AllowWrites    []string             `json:"allow_writes,omitzero" required:"false" doc:"Replaces the source's; an empty list removes them."`
	AddAllowWrites []string             `json:"add_allow_writes,omitempty" doc:"Routes to allow besides those."`
	DryRun         *bool                `json:"dry_run,omitempty" doc:"By default as the source was; false makes the real scan of a dry run."`
	Checks         ChecksChange         `json:"checks,omitzero" required:"false"`
	Limits         spec.Limits          `json:"limits,omitzero" required:"false" doc:"Each that is given replaces the source's."`
	Headers        map[string]string    `json:"headers,omitzero" required:"false" doc:"Replaces all of the source's."`
	TLS            *spec.TLS            `json:"tls,omitempty" doc:"Replaces the source's."`
	Webhooks       []WebhookRequest     `json:"webhooks,omitzero" required:"false" doc:"In place of the source's. No reply shows a generated secret."`
}

// ScopeChange replaces those lists of a scope that it has.
type ScopeChange struct {
	Include []string `json:"include,omitzero" required:"false"`
	Exclude []string `json:"exclude,omitzero" required:"false"`
	Origins []string `json:"origins,omitzero" required:"false"`
}

// replace sets a list unless none was given. An empty list is one.
func replace[T any](list *[]T, given []T) {
	if given != nil {
		*list = given
	}
}

func (r stored) with(scanner Scanner, o Overrides) (stored, error) {
	r.retireReplaced(scanner, o)
	if o.Instructions != nil {
		r.replaceInstructions(scanner, *o.Instructions)
	}
	r.Baseline = Baseline{}
	r.Name, r.Application, r.Project = cmp.Or(o.Name, r.Name), *cmp.Or(o.Application, &r.Application), *cmp.Or(o.Project, &r.Project)
	r.Authentication, r.APIDescription = cmp.Or(o.Authentication, r.Authentication), cmp.Or(o.APIDescription, r.APIDescription)
	r.DryRun, r.TLS = *cmp.Or(o.DryRun, &r.DryRun), *cmp.Or(o.TLS, &r.TLS)
	replace(&r.Identities, o.Identities)
	replace(&r.Scope.Include, o.Scope.Include)
	replace(&r.Scope.Exclude, o.Scope.Exclude)
	replace(&r.Scope.Origins, o.Scope.Origins)
	replace(&r.Rules, o.Rules)
	replace(&r.AllowWrites, o.AllowWrites)
	replace(&r.Checks.Include, o.Checks.Include)
	replace(&r.Checks.Exclude, o.Checks.Exclude)
	replace(&r.Webhooks, o.Webhooks)
	r.OwnWebhooks = r.OwnWebhooks || o.Webhooks != nil
	if o.Headers != nil {
		r.Headers = o.Headers
	}
	r.Limits = spec.Limits{
		RequestsPerSecond:  cmp.Or(o.Limits.RequestsPerSecond, r.Limits.RequestsPerSecond),
		MaxRequests:        cmp.Or(o.Limits.MaxRequests, r.Limits.MaxRequests),
		MaxDurationSeconds: cmp.Or(o.Limits.MaxDurationSeconds, r.Limits.MaxDurationSeconds),
		MaxModelTokens:     cmp.Or(o.Limits.MaxModelTokens, r.Limits.MaxModelTokens),
	}
	var mode, kind, writes error
	r.Mode, mode = problem.Choose("mode", o.Mode, r.Mode, spec.Modes)
	r.Type, kind = problem.Choose("type", o.Type, r.Type, spec.Types)
	r.Writes, writes = problem.Choose("writes", o.Writes, r.Writes, spec.WritePolicies)
	added, routes := cleanRoutes("add_allow_writes", o.AddAllowWrites, maxAllowWrites)
	r.AllowWrites = slices.Concat(r.AllowWrites, added)
	r.overridden = map[string]bool{
		writesField: o.Writes != "", allowWritesField: len(o.AllowWrites)+len(added) > 0, rateField: o.Limits.RequestsPerSecond != 0,
	}
	given := Request{Type: r.Type, Authentication: o.Authentication, Identities: o.Identities, Headers: o.Headers}
	given.Scope.Origins = o.Scope.Origins
	return r, problem.First(r.checkSameTarget(o.Target), mode, kind, writes, routes, given.checkUsedByType())
}

func (r stored) checkSameTarget(typed string) error {
	if typed == "" {
		return nil
	}
	addresses, err := target.ParseAddress("target", typed)
	same := func(a target.Address) bool {
		return strings.TrimSuffix(a.String(), "/") == strings.TrimSuffix(r.Target, "/")
	}
	if err == nil && !slices.ContainsFunc(addresses, same) {
		return problem.Invalid("target", "is not that of the earlier scan, and cannot change: start from a scan of the new target")
	}
	return err
}

// checkOverridden refuses what the overrides ask above a ceiling. What is only inherited runs lower, with a warning.
func (r stored) checkOverridden(lowered []Lowered) error {
	if i := slices.IndexFunc(lowered, func(l Lowered) bool { return r.overridden[l.Field] }); i >= 0 {
		return lowered[i].refusal()
	}
	return nil
}
