// Package enumeration finds logins that say who has an account.
package enumeration

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"html"
	"maps"
	"math/rand/v2"
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/signin"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/authn"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/diff"
)

//go:embed advice
var advice embed.FS

const id = "account-enumeration"

// Check finds logins that refuse a known name and an unknown one differently.
// Each attempt sends one wrong password for the user, and then the true one.
func Check() check.Check {
	c := authn.Check(id, "broken_authentication", advice, check.Needs{OwnSession: true}, try)
	withOwnLogin := c.Part
	c.Needs, c.Kinds = check.Needs{}, append(c.Kinds, signUpKind)
	c.Part = func(ctx context.Context, env check.Env, part string) ([]check.Candidate, error) {
		if auth := env.User.Authentication; auth != nil && auth.Type.LogsIn() {
			return withOwnLogin(ctx, env, part)
		}
		return searchWithSignUp(ctx, env)
	}
	return c
}

func try(ctx context.Context, env check.Env, _ *authn.ProtectedPage) (check.Attempt, error) {
	own, logins := authn.AccountName(env), env.User.Gate.Session().Logins()
	switch {
	case env.User.Authentication.Type == spec.AuthBrowser:
		return check.Attempt{}, authn.NoSteps
	case own == "":
		return check.Attempt{}, check.Skipped("The login names no account.")
	}
	// The user's name stands between two others, so that what changes with each attempt counts as noise.
	names := []string{unknownName(env, own), own, unknownName(env, own)}
	first, err := failLogin(ctx, env, names[0])
	if err != nil {
		return check.Attempt{}, err
	}
	if logins.Refused.Load() || !logins.ClaimWrongPassword() {
		return check.Attempt{}, check.Skipped("No further wrong password was sent, so that the account is not locked. Test again.")
	}
	known, knownErr := failLogin(ctx, env, own)
	last, lastErr := failLogin(ctx, env, names[2])
	// A good login clears the count of failures, whatever became of the attempts.
	_, loginErr := authn.LogIn(ctx, env, signin.Variation{})
	if err := cmp.Or(knownErr, lastErr, loginErr); err != nil {
		return check.Attempt{}, err
	}
	attempt := compare(names, first, known, last)
	if attempt.Shown && !strings.ContainsFunc(localPart(own), unicode.IsLetter) {
		return check.Attempt{Probe: known, Suspect: true, Doubt: "The user's name was refused otherwise than two made-up names. " +
			"It is a number, and those are not, so the login may only be checking a name's form."}, nil
	}
	return attempt, nil
}

// compare judges the failed logins of three names, of which only the second has an account.
func compare(names []string, first, known, last check.Exchange) check.Attempt {
	before, mine, after := messageOf(first.Reply, names), messageOf(known.Reply, names), messageOf(last.Reply, names)
	noise := diff.NoiseBetween(before, after)
	onlyKnown, onlyUnknown := mine.Minus(before).Minus(after), before.Intersect(after).Minus(mine)
	differences := append(onlyKnown.Without(noise).InOrder(), onlyUnknown.Without(noise).InOrder()...)
	if len(differences) == 0 {
		return check.Attempt{Probe: known, Fixed: true}
	}
	return check.Attempt{
		Shown: true, Probe: known, Control: &last, Evidence: differences[0].Text, CurlLimit: authn.BodyLeftOut,
		Detail: "With a wrong password, " + known.Request.Method + " " + check.Page(known.Request.URL).Path() +
			" refused the user's name otherwise than two made-up names of the same form.",
	}
}

func localPart(name string) string {
	local, _, _ := strings.Cut(name, "@")
	return local
}

// unknownName keeps the form of own and an address's domain, which a site may check before it looks for the account.
// It has too many consonants in a row to be anyone's. Another number could be, so a number gets a marker.
func unknownName(env check.Env, own string) string {
	const consonants, fewestLetters = "bcdfghjklmnpqrstvwxz", 5
	local, letters := localPart(own), 0
	consonant := func() rune {
		letters++
		return rune(consonants[rand.IntN(len(consonants))])
	}
	name := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsUpper(r):
			return unicode.ToUpper(consonant())
		case unicode.IsLetter(r):
			return consonant()
		default:
			return r
		}
	}, local)
	if letters == 0 {
		return env.FreshMarker() + own[len(local):]
	}
	for letters < fewestLetters {
		name = string(consonant()) + name
	}
	return name + own[len(local):]
}

// failLogin gives the request that submitted name, with the reply in which that attempt ended.
func failLogin(ctx context.Context, env check.Env, name string) (check.Exchange, error) {
	auth, wrong := *env.User.Authentication, "Aa1-"+env.FreshMarker()
	auth.Username, auth.Password, auth.TOTPSecret = name, wrong, ""
	if t, isJSON := authn.JSONLogin(env); isJSON {
		nameField, passwordField, found := authn.LoginFields(t)
		if !found {
			return check.Exchange{}, check.Skipped("The login's body has no members for a name and a password.")
		}
		auth.Body = json.RawMessage(t.Set(nameField, name).Set(passwordField, wrong).Body)
	}
	attempt, err := signin.Try(ctx, env.User.Gate, auth, env.Target, nil, signin.Variation{Probing: true})
	if err != nil && !authn.IsRejection(err) {
		return check.Exchange{}, err
	}
	step, sent := attempt.Submitted(signin.Password)
	if !sent {
		step, sent = attempt.Submitted(signin.Name)
	}
	if !sent {
		return check.Exchange{}, check.Skipped("The login's form could not be filled in with another name.")
	}
	if auth.Type == spec.AuthOAuth2 {
		step.Request.Header.Del("Authorization")
	}
	step.Reply = attempt.Steps[len(attempt.Steps)-1].Reply
	return authn.WithoutBody(step), nil
}

// measurement matches a time or a size. Two replies may agree in one by chance, so it does not show as noise.
var measurement = regexp.MustCompile(`\d\s*(?:[mµun]?s|sec\w*|[KMG]i?B)\b|\d[.:]\d|\d{9}`)

// messageOf gives a reply's status and words, without the names that it may echo.
func messageOf(reply *endpoint.Response, names []string) diff.Content {
	var echoes []string
	for _, name := range []string{names[0], names[2], names[1]} {
		echoes = append(echoes, name, strings.ToLower(name), html.EscapeString(name), url.QueryEscape(name))
	}
	content := diff.ContentOf(reply, echoes...)
	// Attributes hold tokens and echoes, and say nothing to a reader.
	maps.DeleteFunc(content, func(f diff.Fragment, _ int) bool {
		return (reply.IsHTML() && strings.Contains(f.Text, "=")) || measurement.MatchString(f.Text)
	})
	return content
}
