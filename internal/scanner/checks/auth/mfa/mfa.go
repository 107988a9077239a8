// Package mfa finds second factors that can be left out, or whose code works twice. It guesses no code.
package mfa

import (
	"context"
	"embed"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/signin"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/authn"
)

//go:embed advice
var advice embed.FS

const (
	class = "mfa_bypass"

	noFactor check.Skipped = "It needs a login with a second factor: supply authentication of type form with a totp_secret."
	noStep   check.Skipped = "The login has no step of its own for the one-time code."
)

// Skipped finds sites that admit a user who has given the password and no code.
func Skipped() check.Check { return newCheck("mfa-skipped", trySkipping) }

// ReusedCode finds sites that accept one code for two logins.
func ReusedCode() check.Check { return newCheck("mfa-code-reuse", tryReuse) }

func newCheck(id string, try authn.TryFunc) check.Check {
	return authn.Check(id, class, advice, check.Needs{OwnSession: true},
		func(ctx context.Context, env check.Env, page *authn.ProtectedPage) (check.Attempt, error) {
			if auth := env.User.Authentication; auth.Type != spec.AuthForm || auth.TOTPSecret == "" {
				return check.Attempt{}, noFactor
			}
			return try(ctx, env, page)
		})
}

func trySkipping(ctx context.Context, env check.Env, page *authn.ProtectedPage) (check.Attempt, error) {
	half, err := authn.LogIn(ctx, env, signin.Variation{StopBefore: signin.Code})
	if err != nil {
		return check.Attempt{}, err
	} else if !half.Stopped {
		return check.Attempt{}, noStep
	}
	probe, admitted, err := page.Request(ctx, half.Gate)
	// The form for the code may stand in the logged-in layout, at whatever address.
	admitted = admitted && (!signin.AsksForCode(probe.Reply) || signin.AsksForCode(page.LoggedIn.Reply))
	return check.Attempt{
		Shown: admitted, Fixed: !admitted, Probe: probe, Control: &page.Anonymous,
		Evidence: "The member's page was shown before any code was given.",
		Detail: "A session that had given the password, and was being asked for a code, opened a member's page. " +
			"To repeat it, use the cookies of such a session.",
	}, err
}

func tryReuse(ctx context.Context, env check.Env, page *authn.ProtectedPage) (check.Attempt, error) {
	first, err := authn.LogIn(ctx, env, signin.Variation{Probing: true})
	if err != nil {
		return check.Attempt{}, err
	} else if first.Code == "" {
		return check.Attempt{}, noStep
	}
	second, err := signin.Try(ctx, env.User.Gate, *env.User.Authentication, env.Target, nil, signin.Variation{Probing: true, Code: first.Code})
	if err != nil && !authn.IsRejection(err) {
		return check.Attempt{}, err
	}
	accepted := err == nil && second.Code == first.Code
	probe, admitted, err := page.Request(ctx, second.Gate)
	if err != nil {
		return check.Attempt{}, err
	}
	if !accepted || !admitted {
		// A good login clears the count of failures.
		_, err := authn.LogIn(ctx, env, signin.Variation{})
		return check.Attempt{Probe: probe, Fixed: true}, err
	}
	return check.Attempt{
		Shown: true, Probe: probe, Control: &page.Anonymous, Evidence: "The member's page was shown after a login with a used code.",
		Detail: "Two logins in a row were completed with one and the same code.",
	}, nil
}
