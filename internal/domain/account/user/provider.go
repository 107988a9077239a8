package user

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// ErrNoProvider is the answer for an account without single sign-on.
var ErrNoProvider = problem.New(problem.NotFound, "this account has no single sign-on: its users sign in with passwords")

// ProviderSettings describe an account's identity provider. The zero value stands for none.
type ProviderSettings struct {
	Issuer   string `json:"issuer"`
	ClientID string `json:"client_id"`
	// Domains are those whose people join as members when they first sign in.
	Domains []string `json:"domains,omitempty"`
	// Required refuses the passwords of all but owners.
	Required bool `json:"required,omitempty"`
}

// Version tells the settings from what they were or will be.
func (p ProviderSettings) Version() string { return account.VersionOf(p) }

// Summary is for the audit log, and for owners to review.
func (p ProviderSettings) Summary() string {
	return fmt.Sprintf("%s; domains: %v; required: %t", p.Issuer, p.Domains, p.Required)
}

// Provider is the row of an account's identity provider. Package sso speaks to it.
type Provider struct {
	ProviderSettings
	SealedSecret []byte         `json:"sealed_secret"`
	Makers       account.Makers `json:"makers,omitempty"`
	CreatedAt    time.Time      `json:"created_at,omitzero"`
}

// LoadProvider gives a row that does not exist for an account without one.
func (s Service) LoadProvider(ctx context.Context, accountID string) (table.Record[Provider], error) {
	if !ids.Valid(accountPrefix, accountID) {
		return table.Record[Provider]{}, nil
	}
	return table.LoadOrNew[Provider](ctx, s.Table, table.Key{Partition: accountID, Sort: "single-sign-on"})
}

// ChangeProvider lets an owner edit the row. It copies Required to the account's, which every request reads anyway.
func (s Service) ChangeProvider(ctx context.Context, caller account.Caller, action account.Action,
	edit func(*table.Record[Provider]) ([]table.Op, error)) error {
	return table.Retry(ctx, func() error {
		all, err := s.managedRoster(ctx, caller, action)
		if err != nil {
			return err
		}
		record, err := s.LoadProvider(ctx, caller.AccountID)
		if err := problem.First(err, caller.Saw(record.Value.Version())); err != nil {
			return err
		}
		ops, err := edit(&record)
		if err != nil {
			return err
		}
		require, err := s.Accounts.RequiringSingleSignOn(ctx, caller.AccountID, record.Value.Required)
		if err != nil {
			return err
		}
		return s.Table.Write(ctx, append(ops, all.turn.Unchanged(), require)...)
	})
}

// RemoveProvider turns single sign-on off. Users and their sessions remain.
func (s Service) RemoveProvider(ctx context.Context, caller account.Caller) error {
	return s.ChangeProvider(ctx, caller, account.SingleSignOnRemoved, func(record *table.Record[Provider]) ([]table.Op, error) {
		if !record.Exists() {
			return nil, ErrNoProvider
		}
		audit := caller.Did(s.Now(), account.SingleSignOnRemoved, caller.AccountID, record.Value.Issuer)
		record.Value = Provider{}
		return append(audit, record.Delete()), nil
	})
}

// ProviderGrants is an account.GrantSource. Whoever controls a provider can sign in as any user.
func (s Service) ProviderGrants(ctx context.Context, accountID string) ([]account.Grant, error) {
	record, err := s.LoadProvider(ctx, accountID)
	if err != nil || !record.Exists() {
		return nil, err
	}
	owned, err := s.Accounts.Get(ctx, account.Operator(accountID))
	created := cmp.Or(record.Value.CreatedAt, owned.CreatedAt)
	grant := account.Grant{
		ID: "sso" + strings.TrimPrefix(accountID, accountPrefix), Kind: account.SingleSignOnGrant, Summary: record.Value.Summary(),
		Makers: record.Value.Makers.Or("", created), CreatedAt: created, Delete: s.RemoveProvider,
	}
	grant.Adopt = func(ctx context.Context, caller account.Caller) error {
		record.Value.Makers = caller.Making(account.SingleSignOnUpdated)
		return s.Table.Write(ctx, append(caller.DidAll(s.Now(), grant.Adopted()), record.Save())...)
	}
	return []account.Grant{grant}, err
}
