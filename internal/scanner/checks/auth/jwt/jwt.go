// Package jwt finds sites that accept a JSON Web Token which they should not. A
// forged token has the user's own claims and a marker, and opens one page of that user's.
package jwt

import (
	"context"
	"crypto/rand"
	"embed"
	"strconv"
	"time"

	jose "github.com/golang-jwt/jwt/v5"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/authn"
)

//go:embed advice
var advice embed.FS

// leeway is more than servers allow for a wrong clock.
const leeway = 10 * time.Minute

const wellKnownSignature = "The token's signature is that of a well-known secret."

// Signature finds tokens that are accepted without the site's own signature.
func Signature() check.Check { return newCheck("jwt-signature", trySignature) }

// Expiry finds tokens that are accepted long after their end.
func Expiry() check.Check { return newCheck("jwt-expiry", tryExpiry) }

// bearer is a user whose token opens a page, which a token that is plainly invalid does not.
type bearer struct {
	env     check.Env
	page    *authn.ProtectedPage
	key     authn.Credential
	token   token
	control check.Exchange
}

func newCheck(id string, try func(context.Context, bearer) (check.Attempt, error)) check.Check {
	return authn.Check(id, "jwt", advice, check.Needs{Login: true},
		func(ctx context.Context, env check.Env, page *authn.ProtectedPage) (check.Attempt, error) {
			key, found, err := page.FindCredential(ctx, env, func(c authn.Credential) bool { _, is := parse(c.Value); return is })
			if err != nil {
				return check.Attempt{}, err
			} else if !found {
				return check.Attempt{}, check.Skipped("The session is not a JSON Web Token.")
			}
			control, admitted, err := page.Request(ctx, key.GateWith(env, env.FreshMarker()+".not.valid"))
			if err != nil || admitted {
				return check.Attempt{Probe: control, Doubt: "The site accepts any text as a token, so its checks of a JSON Web Token cannot be seen."},
					err
			}
			own, _ := parse(key.Value)
			return try(ctx, bearer{env, page, key, own, control})
		})
}

// withMarker gives claims that the site never signed.
func (b bearer) withMarker() token { return b.token.with("assay", strconv.Quote(b.env.FreshMarker())) }

// present sends a token, which how describes.
func (b bearer) present(ctx context.Context, text, variant, how string) (check.Attempt, error) {
	probe, admitted, err := b.page.Request(ctx, b.key.GateWith(b.env, text))
	return check.Attempt{
		Shown: admitted, Fixed: !admitted, Probe: probe, Control: &b.control, Variant: variant,
		Evidence: "The member's page was shown to " + how + ".",
		Detail: "In " + b.key.Describe() + ", " + how +
			" opened a member's page, and a token that is plainly invalid did not. Send such a token to repeat it.",
	}, err
}

// trySignature stops at the first forgery that works, since a site that checks no signature accepts them all.
func trySignature(ctx context.Context, b bearer) (check.Attempt, error) {
	noise := make([]byte, len(b.token.signature))
	_, _ = rand.Read(noise) // Never fails.
	forged := b.withMarker().unsigned(b.token.algorithm()) + "." + encoding.EncodeToString(noise)
	attempt, err := b.present(ctx, forged, "", "the user's token with an added claim and a random signature")
	for _, name := range []string{"none", "nOnE"} {
		if err == nil && !attempt.Shown {
			forged = b.withMarker().unsigned(name) + "."
			attempt, err = b.present(ctx, forged, "none", "the user's token with an added claim, the algorithm "+name+" and no signature")
		}
	}
	if err != nil || attempt.Shown {
		return attempt, err
	}
	keys, err := publishedKey(ctx, b.env, b.token)
	for _, key := range keys {
		if err == nil && !attempt.Shown {
			forged = b.withMarker().signedWith(jose.SigningMethodHS256, key)
			attempt, err = b.present(ctx, forged, "confusion", "a token signed by HS256 with the site's public key as the secret")
		}
	}
	return attempt, err
}

func tryWeakSecret(ctx context.Context, b bearer) (check.Attempt, error) {
	method, key, found := b.token.wellKnownKey()
	if !found {
		return check.Attempt{Probe: b.page.LoggedIn, Fixed: true}, nil
	}
	attempt, err := b.present(ctx, b.withMarker().signedWith(method, key), "", "a token signed anew with a well-known secret")
	if err != nil || attempt.Shown {
		return attempt, err
	}
	return check.Attempt{
		Shown: true, Probe: b.page.LoggedIn, Variant: "recorded", Evidence: wellKnownSignature,
		Detail: "The signature of the token in " + b.key.Describe() + " was reproduced offline.",
	}, nil
}

// tryExpiry needs a token with a true signature, or it would show the same flaw as trySignature.
func tryExpiry(ctx context.Context, b bearer) (check.Attempt, error) {
	now := authn.TimeOf(b.page.LoggedIn.Reply)
	end, ends := b.token.expiry()
	if ends && now.Sub(end) > leeway {
		return b.present(ctx, b.key.Value, "", "the user's token, which had expired")
	}
	method, key, known := b.token.wellKnownKey()
	if !ends || !known {
		return check.Attempt{},
			check.Skipped("Expiry can be tested only with a token that has expired: supply one as authentication of type bearer.")
	}
	past := strconv.FormatInt(now.Add(-time.Hour).Unix(), 10)
	return b.present(ctx, b.token.with("exp", past).signedWith(method, key), "", "a rightly signed token that expired an hour ago")
}
