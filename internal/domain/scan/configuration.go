package scan

import (
	"context"

	"assay/internal/domain/account"
	"assay/internal/platform"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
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

// With applies overrides, and checks all that needs no network. What is run again and again cannot be a dry run.
func (c Configuration) With(overrides Overrides) (Configuration, error) {
	request, err := c.request.with(c.scanner, overrides)
	if err == nil {
		err = request.normalise()
	}
	if err == nil && request.DryRun {
		err = problem.Invalid("dry_run", "must be false, since a dry run gives nothing to report on; or name a scan that was not one")
	}
	return Configuration{request, c.scanner}, err
}

// Outline leaves out the secrets.
func (c Configuration) Outline() Outline {
	r, hide := c.request, c.request.redactor(c.scanner)
	outline := Outline{Mode: r.Mode, Type: r.Type, Name: hide(r.Name), HasInstructions: r.Instructions != "",
		AllowedWrites: len(r.AllowWrites)}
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
// Webhooks are no part of a configuration, and are inherited only while the source does.
func (s Service) Repeat(ctx context.Context, caller account.Caller, sourceID string, c Configuration) (Scan, error) {
	made, err := s.create(ctx, caller, sourceID, func() (stored, error) { return c.request, nil })
	return made.Scan, err
}
