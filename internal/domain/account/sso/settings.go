// Package sso signs users in through their account's OpenID Connect provider.
// It is apart from package user so that the API's functions do not link its libraries.
package sso

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/domain/account"
	"assay/internal/domain/account/user"
	"assay/internal/platform/ids"
	"assay/internal/platform/netguard"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Service is the operations of single sign-on.
type Service struct{ Users user.Service }

// Settings describe an account's provider. The zero value stands for none.
type Settings struct {
	Issuer   string `json:"issuer"`
	ClientID string `json:"client_id"`
	// Domains are those whose people join as members when they first sign in.
	Domains []string `json:"domains,omitempty"`
	// Required refuses the passwords of all but owners.
	Required bool `json:"required,omitempty"`
}

type stored struct {
	Settings
	SealedSecret []byte `json:"sealed_secret"`
}

const maxDomains, maxText = 50, 1000

func (s Service) load(ctx context.Context, accountID string) (table.Record[stored], error) {
	if !ids.Valid("acct", accountID) {
		return table.Record[stored]{}, nil
	}
	return table.LoadOrNew[stored](ctx, s.Users.Table, table.Key{Partition: accountID, Sort: "single-sign-on"})
}

// Get reads the settings of the caller's account.
func (s Service) Get(ctx context.Context, caller account.Caller) (Settings, error) {
	record, err := s.load(ctx, caller.AccountID)
	return record.Value.Settings, err
}

func (s Settings) checked() (Settings, error) {
	switch {
	case !isProtected(s.Issuer) || strings.ContainsAny(s.Issuer, "?#"):
		return s, problem.Invalid("issuer", "must be an https address, such as https://accounts.google.com")
	case s.ClientID == "":
		return s, problem.Invalid("client_id", "is required")
	case len(s.Domains) > maxDomains:
		return s, problem.Invalid("domains", "may be at most %d", maxDomains)
	}
	var domains []string
	for _, text := range s.Domains {
		domain, err := netguard.CanonicalHost(strings.TrimPrefix(text, "@"))
		if err != nil || !strings.Contains(domain, ".") {
			return s, problem.Invalid("domains", "%q is not a domain, such as example.com", problem.Excerpt(text))
		}
		domains = append(domains, domain)
	}
	slices.Sort(domains)
	s.Domains = slices.Compact(domains)
	return s, problem.First(problem.CheckLabel("issuer", s.Issuer, maxText), problem.CheckLabel("client_id", s.ClientID, maxText))
}

// Set stores the settings, once the issuer has answered as a provider. An empty
// clientSecret keeps the stored one, but never for another issuer or client.
func (s Service) Set(ctx context.Context, caller account.Caller, settings Settings, clientSecret string) error {
	return s.change(ctx, caller, func(record *table.Record[stored]) (ops []table.Op, err error) {
		if settings, err = settings.checked(); err != nil {
			return nil, err
		}
		before := record.Value
		if clientSecret == "" && (before.Issuer != settings.Issuer || before.ClientID != settings.ClientID) {
			return nil, problem.Invalid("client_secret", "is required for a new issuer or client")
		}
		if err := problem.CheckLabel("client_secret", clientSecret, maxText); err != nil {
			return nil, err
		}
		if _, err := discover(s.guarded(ctx), settings.Issuer); err != nil {
			s.logFault(ctx, caller.AccountID, err)
			return nil, problem.Invalid("issuer", "%s", whyUndiscovered(err))
		}
		if record.Value.Settings = settings; clientSecret != "" {
			record.Value.SealedSecret, err = s.Users.Sealer.Seal(ctx, caller.AccountID, []byte(clientSecret))
		}
		detail := fmt.Sprintf("%s; domains: %v; required: %t", settings.Issuer, settings.Domains, settings.Required)
		return append(caller.Did(s.Users.Now(), "single_sign_on.updated", caller.AccountID, detail), record.Save()), err
	})
}

// Remove turns single sign-on off. Users and their sessions remain.
func (s Service) Remove(ctx context.Context, caller account.Caller) error {
	return s.change(ctx, caller, func(record *table.Record[stored]) ([]table.Op, error) {
		if !record.Exists() {
			return nil, errNoProvider
		}
		audit := caller.Did(s.Users.Now(), "single_sign_on.removed", caller.AccountID, record.Value.Issuer)
		record.Value = stored{}
		return append(audit, record.Delete()), nil
	})
}

// change lets an owner edit the record. It copies Required to the account's row, which every request reads anyway.
func (s Service) change(ctx context.Context, caller account.Caller, edit func(*table.Record[stored]) ([]table.Op, error)) error {
	return table.Retry(ctx, func() error {
		stillOwner, err := s.Users.AsOwner(ctx, caller)
		if err != nil {
			return err
		}
		record, err := s.load(ctx, caller.AccountID)
		if err != nil {
			return err
		}
		ops, err := edit(&record)
		if err != nil {
			return err
		}
		require, err := s.Users.Accounts.RequiringSingleSignOn(ctx, caller.AccountID, record.Value.Required)
		if err != nil {
			return err
		}
		return s.Users.Table.Write(ctx, append(ops, stillOwner, require)...)
	})
}
