package scan

import (
	"context"
	"maps"
	"slices"

	"assay/internal/domain/account"
	"assay/internal/scanmodel/catalog"
	"assay/internal/scanmodel/spec"
)

// Detail is a scan with those parts of its request that may be shown. Its
// NotApplied also has the sentences that were not understood.
type Detail struct {
	Scan
	Scope        spec.Scope
	AllowWrites  []string
	Checks       catalog.Selection
	Instructions string
	Rules        []spec.Rule
	// Plan is what was read from the instructions.
	Plan spec.Plan
	// AuthenticationType is empty for a scan without credentials.
	AuthenticationType spec.AuthType
	Identities         []ShownIdentity
	HeaderNames        []string
}

// ShownIdentity is an identity without its credentials.
type ShownIdentity struct {
	Name               string
	Role               spec.Role
	AuthenticationType spec.AuthType
}

// Describe reads a scan and what was asked of it, less the secrets.
func (s Service) Describe(ctx context.Context, caller account.Caller, id string) (Detail, error) {
	scan, err := s.Get(ctx, caller, id)
	if err != nil {
		return Detail{}, err
	}
	request, err := s.request(ctx, scan)
	if err != nil {
		return Detail{}, err
	}
	plan := request.shownPlan(s.Scanner)
	hideAll(plan.hide, request.Scope.Include, request.Scope.Exclude, request.AllowWrites)
	scan.NotApplied = plan.notApplied(scan.NotApplied)
	detail := Detail{
		Scan: scan, Scope: request.Scope, Instructions: plan.hide(request.Instructions), Plan: plan.Plan,
		Rules:       masker(plan.hide).rules(request.Rules),
		AllowWrites: request.AllowWrites, Checks: request.Checks, HeaderNames: slices.Sorted(maps.Keys(request.Headers)),
	}
	if request.Authentication != nil {
		detail.AuthenticationType = request.Authentication.Type
	}
	for _, identity := range request.Identities {
		detail.Identities = append(detail.Identities, ShownIdentity{identity.Name, identity.Role, identity.Authentication.Type})
	}
	return detail, nil
}
