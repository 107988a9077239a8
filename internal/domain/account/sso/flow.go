package sso

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"net/url"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"assay/internal/domain/account"
	"assay/internal/domain/account/user"
	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
)

// Attempt is one sign-in by one browser.
type Attempt struct {
	AccountID string
	// RedirectURL must differ between accounts. Otherwise one account's provider
	// could send a browser on to another's, and be handed the code that comes back.
	RedirectURL string
	// Secret is random and stays in the browser's cookie. The state, the nonce and the PKCE verifier follow from it.
	Secret string
}

func (a Attempt) derive(purpose string) string { return ids.Digest(purpose, a.AccountID, a.Secret) }

// verifier is doubled to reach the 43 characters that PKCE asks for.
func (a Attempt) verifier() string { return a.derive("verifier") + a.derive("more verifier") }

// relyingParty is this service as the client of one provider.
type relyingParty struct {
	user.Provider
	provider *oidc.Provider
	config   oauth2.Config
}

// party takes a guarded context.
func (s Service) party(ctx context.Context, attempt Attempt) (relyingParty, error) {
	record, err := s.Users.LoadProvider(ctx, attempt.AccountID)
	if err != nil {
		return relyingParty{}, err
	} else if !record.Exists() {
		return relyingParty{}, user.ErrNoProvider
	}
	if reason, err := account.CheckMakers(s.Users.Ports, attempt.AccountID).Waiting(ctx, record.Value.Makers); err != nil || reason != "" {
		return relyingParty{}, problem.First(err,
			problem.New(problem.Forbidden, "whoever set up single sign-on has left: ask an owner to adopt it, under Settings, Grants"))
	}
	provider, err := discover(ctx, record.Value.Issuer)
	if err != nil {
		s.logFault(ctx, attempt.AccountID, err)
		return relyingParty{},
			problem.New(problem.InvalidState, "the identity provider did not answer: try again, or tell an owner of the account")
	}
	return relyingParty{record.Value, provider, oauth2.Config{
		ClientID: record.Value.ClientID, Endpoint: provider.Endpoint(), RedirectURL: attempt.RedirectURL,
		Scopes: []string{oidc.ScopeOpenID, "email"},
	}}, nil
}

// Begin gives the provider's address for the browser to go to.
func (s Service) Begin(ctx context.Context, attempt Attempt) (string, error) {
	p, err := s.party(s.guarded(ctx), attempt)
	if err != nil {
		return "", err
	}
	return p.config.AuthCodeURL(attempt.derive("state"), oidc.Nonce(attempt.derive("nonce")), oauth2.S256ChallengeOption(attempt.verifier())),
		nil
}

// Finish takes the query with which the browser came back, and gives the secret of a new session.
func (s Service) Finish(ctx context.Context, attempt Attempt, answer url.Values, from user.Client) (string, error) {
	if attempt.Secret == "" || subtle.ConstantTimeCompare([]byte(answer.Get("state")), []byte(attempt.derive("state"))) != 1 {
		return "", problem.New(problem.Unauthorized, "this sign-in took too long, or began in another browser: begin again")
	}
	if answer.Get("code") == "" {
		return "", problem.New(problem.Unauthorized, "the identity provider did not sign you in%s", whyDeclined(answer.Get("error")))
	}
	ctx = s.guarded(ctx)
	p, err := s.party(ctx, attempt)
	if err != nil {
		return "", err
	}
	clientSecret, err := s.Users.Sealer.Open(ctx, attempt.AccountID, p.SealedSecret)
	if err != nil {
		return "", err
	}
	p.config.ClientSecret = string(clientSecret)
	who, err := s.redeem(ctx, p, attempt, answer.Get("code"))
	if err != nil {
		s.logFault(ctx, attempt.AccountID, err)
		return "", problem.New(problem.Unauthorized,
			"the identity provider's answer could not be verified: try again, or ask an owner to check the client's id and secret")
	}
	if who.Email == "" {
		return "", problem.New(problem.Forbidden, "the identity provider gave no e-mail address for you: ask its administrator to set one")
	} else if !who.vouched(p.Issuer) {
		return "", problem.New(problem.Forbidden,
			"the identity provider has not verified your e-mail address: verify it there, or ask its administrator to, and try again")
	}
	return s.Users.SignInAs(ctx, attempt.AccountID, user.Identity{Issuer: p.Issuer, Subject: who.Subject, Email: who.Email}, p.Domains, from)
}

// whyDeclined words an error code of OAuth or OpenID Connect. The provider's own description is not shown, since any link can set it.
func whyDeclined(code string) string {
	switch code {
	case "access_denied":
		return ", because you cancelled or have no access to Assay there: try again, or ask its administrator for access"
	case "login_required", "interaction_required", "consent_required", "account_selection_required":
		return ", because it needs you to sign in or agree there first: do so, and try again"
	case "server_error", "temporarily_unavailable":
		return ", because of a fault of its own: try again in a moment"
	case "invalid_request", "invalid_scope", "invalid_client", "unauthorized_client", "unsupported_response_type":
		return ", because it does not accept Assay as it is set up: ask an owner to check Settings, Single sign-on"
	}
	return ": try again, and tell an owner of the account if it goes on"
}

// redeem exchanges a code for what the provider says of its user.
func (s Service) redeem(ctx context.Context, p relyingParty, attempt Attempt, code string) (who claims, _ error) {
	tokens, err := p.config.Exchange(ctx, code, oauth2.VerifierOption(attempt.verifier()))
	if refusal, refused := errors.AsType[*oauth2.RetrieveError](err); refused {
		// Its whole text may repeat the client's secret.
		return who, errors.New("the token endpoint answered " + refusal.Response.Status + " " + refusal.ErrorCode)
	} else if err != nil {
		return who, err
	}
	raw, _ := tokens.Extra("id_token").(string)
	token, err := p.provider.VerifierContext(ctx, &oidc.Config{ClientID: p.ClientID, Now: s.Users.Clock}).Verify(ctx, raw)
	if err != nil {
		return who, err
	}
	if err := token.Claims(&who); err != nil {
		return who, err
	}
	if token.Nonce != attempt.derive("nonce") || who.Subject == "" || who.Party != "" && who.Party != p.ClientID {
		return who, errors.New("the ID token is for another sign-in or client, or names nobody")
	}
	if who.Email != "" && (who.Verified != nil || who.vouched(p.Issuer)) || p.provider.UserInfoEndpoint() == "" {
		return who, nil
	}
	// A provider may leave the address out of the token.
	info, err := p.provider.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil {
		return who, err
	} else if info.Subject != who.Subject {
		return who, errors.New("the user information is another person's")
	}
	var told claims
	err = info.Claims(&told)
	who.Email, who.Verified = told.Email, cmp.Or(told.Verified, who.Verified)
	return who, err
}
