package scan

import (
	"context"

	"assay/internal/domain/account"
	"assay/internal/domain/target"
	"assay/internal/platform"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/catalog"
	"assay/internal/scanmodel/spec"
)

// Configuration is a scan's request apart from the scan, to be run again and
// again. It holds secrets, which leave it only sealed.
type Configuration struct {
	request stored
	scanner Scanner
}

// Outline is what may be shown of a configuration, and stored unsealed.
type Outline struct {
	Mode               spec.Mode     `json:"mode" enum:"quick,standard,deep"`
	Type               spec.Type     `json:"type" enum:"web,api,network,full"`
	Name               string        `json:"name,omitempty"`
	HasInstructions    bool          `json:"has_instructions"`
	AuthenticationType spec.AuthType `json:"authentication_type,omitempty"`
	IdentityNames      []string      `json:"identity_names,omitempty"`
	AllowedWrites      int           `json:"allowed_writes,omitempty" doc:"How many routes allow_writes has."`
	Writes             spec.Writes   `json:"writes,omitempty" enum:"none,careful,all" doc:"Absent unless it was asked for."`
	Included           int           `json:"included,omitempty" doc:"How many patterns scope.include has."`
	Excluded           int           `json:"excluded,omitempty" doc:"How many patterns scope.exclude has."`

	Checks catalog.Selection `json:"checks,omitzero" required:"false"`
}

// ConfigurationOf reads what a scan was asked.
func (s Service) ConfigurationOf(ctx context.Context, caller account.Caller, id string) (Configuration, error) {
	source, err := s.Get(ctx, caller, id)
	if err != nil {
		return Configuration{}, err
	}
	request, err := s.request(ctx, source)
	return Configuration{request, s.Scanner}, err
}

// Reconfigure applies overrides, and refuses those that no run could follow. What is run again and again cannot be a dry run.
func (s Service) Reconfigure(ctx context.Context, caller account.Caller, c Configuration, overrides Overrides) (Configuration, error) {
	request, err := c.request.overriddenBy(c.scanner, overrides)
	if err := problem.First(err, request.normalise()); err != nil {
		return c, err
	}
	if request.DryRun {
		return c, problem.Invalid("dry_run", "must be false, since a dry run gives nothing to report on; or name a scan that was not one")
	}
	if _, err := s.draftWebhooks(ctx, caller, overrides.Webhooks); err != nil {
		return c, err
	}
	return Configuration{request, c.scanner}, s.checkCeilings(ctx, caller.AccountID, request)
}

// checkCeilings leaves permission to each run.
func (s Service) checkCeilings(ctx context.Context, accountID string, request stored) error {
	addresses, err := target.ParseAddress("target", request.Target)
	origins, badOrigins := originClaims("scope.origins", request.Scope.Origins)
	if err := problem.First(err, badOrigins); err != nil {
		return err
	}
	ceilings, err := s.Targets.CeilingsOf(ctx, accountID, append(origins, target.Claim{Address: addresses[0]})...)
	return problem.First(err, request.checkOverridden(request.above(ceilings)))
}

// Outline leaves out the secrets.
func (c Configuration) Outline() Outline {
	r, hide := c.request, c.request.redactor(c.scanner)
	outline := Outline{Mode: r.Mode, Type: r.Type, Name: hide(r.Name), Checks: r.Checks, HasInstructions: r.Instructions != "",
		AllowedWrites: len(r.AllowWrites), Writes: r.Writes, Included: len(r.Scope.Include), Excluded: len(r.Scope.Exclude)}
	if r.Authentication != nil {
		outline.AuthenticationType = r.Authentication.Type
	}
	outline.IdentityNames = lists.Map(r.Identities, func(identity spec.Identity) string { return identity.Name })
	return outline
}

// SealConfiguration stores a configuration as the named blob.
func (s Service) SealConfiguration(ctx context.Context, accountID, blob string, c Configuration) error {
	return platform.PutDocument(ctx, s.SealedBlobs(accountID), blob, c.request)
}

// OpenConfiguration reads what SealConfiguration stored.
func (s Service) OpenConfiguration(ctx context.Context, accountID, blob string) (Configuration, error) {
	request, err := platform.GetDocument[stored](ctx, s.SealedBlobs(accountID), blob)
	return Configuration{request, s.Scanner}, err
}

// Repeat is Rescan with a configuration that came from the source, which need no longer exist.
// Unless overrides gave it webhooks, it inherits the source's for as long as that exists.
func (s Service) Repeat(ctx context.Context, caller account.Caller, sourceID string, c Configuration) (Scan, error) {
	made, err := s.create(ctx, caller, Start{SourceID: sourceID}, func() (stored, error) { return c.request, nil })
	return made.Scan, err
}
