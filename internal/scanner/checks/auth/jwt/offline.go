package jwt

import (
	"context"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/authn"
)

const weakSecretID = "jwt-weak-secret"

// offlineKind needs no page that tells a user from a stranger, since it only reads the signature.
var offlineKind = check.Kind{Name: "jwt-weak-secret-offline", Version: 1, Costly: true, Try: tryOffline}

// WeakSecret finds tokens that are signed with a well-known secret. Where no forged one can be tried, the finding is observed.
func WeakSecret() check.Check {
	c := newCheck(weakSecretID, tryWeakSecret)
	online := c.Part
	c.Kinds = append(c.Kinds, offlineKind)
	c.Part = func(ctx context.Context, env check.Env, part string) ([]check.Candidate, error) {
		found, err := online(ctx, env, part)
		if len(found) > 0 || check.IsFatal(ctx, err) || len(tokensOf(env)) == 0 {
			return found, err
		}
		claim := check.Claim{Template: check.Page(env.Target), Marker: env.Marker}
		return check.TryOnce(ctx, env, offlineKind, claim, check.NewSiteWide(weakSecretID, offlineKind, claim))
	}
	return c
}

// tokensOf gives the JSON Web Tokens in the sessions of all the scan's users.
func tokensOf(env check.Env) []authn.Credential {
	var tokens []authn.Credential
	for _, u := range env.Users {
		for _, c := range authn.CredentialsOf(u.Gate.Session()) {
			if _, isToken := parse(c.Value); isToken && u.Authentication != nil {
				tokens = append(tokens, c)
			}
		}
	}
	return tokens
}

func tryOffline(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	// A session that logs in by itself has its token only after a request.
	page, err := env.SendProbe(ctx, claim.Template)
	if err != nil {
		return check.Attempt{}, err
	}
	tokens := tokensOf(env)
	if len(tokens) == 0 {
		return check.Attempt{}, check.Skipped("The session is not a JSON Web Token.")
	}
	for _, c := range tokens {
		t, _ := parse(c.Value)
		if _, _, isKnown := t.wellKnownKey(); isKnown {
			return check.Attempt{
				Shown: true, Probe: page, Variant: "offline", Evidence: wellKnownSignature,
				Detail:    "The signature of the token in " + c.Describe() + " was reproduced offline.",
				CurlLimit: "the evidence is in the token, and not in a reply",
			}, nil
		}
	}
	return check.Attempt{Probe: page, Fixed: true}, nil
}
