// Package sso signs users in through their account's OpenID Connect provider.
// It is apart from package user so that the API's functions do not link its libraries.
package sso

import (
	"context"
	"slices"
	"strings"

	"assay/internal/domain/account"
	"assay/internal/domain/account/user"
	"assay/internal/platform/netguard"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Service is the operations of single sign-on.
type Service struct{ Users user.Service }

// Settings describe an account's provider.
type Settings = user.ProviderSettings

const maxDomains, maxText = 50, 1000

// Get reads the settings of the caller's account.
func (s Service) Get(ctx context.Context, caller account.Caller) (Settings, error) {
	record, err := s.Users.LoadProvider(ctx, caller.AccountID)
	return record.Value.ProviderSettings, err
}

func checked(s Settings) (Settings, error) {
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
	const action = account.SingleSignOnUpdated
	return s.Users.ChangeProvider(ctx, caller, action, func(record *table.Record[user.Provider]) (ops []table.Op, err error) {
		if settings, err = checked(settings); err != nil {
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
		// Another provider owes nothing to those who chose the one before.
		record.Value.Makers = before.Makers.Or("", before.CreatedAt).With(caller.Making(action))
		if before.Issuer != settings.Issuer {
			record.Value.Makers, record.Value.CreatedAt = caller.Making(action), s.Users.Now()
		}
		if record.Value.ProviderSettings = settings; clientSecret != "" {
			record.Value.SealedSecret, err = s.Users.Sealer.Seal(ctx, caller.AccountID, []byte(clientSecret))
		}
		return append(caller.Did(s.Users.Now(), action, caller.AccountID, settings.Summary()), record.Save()), err
	})
}
