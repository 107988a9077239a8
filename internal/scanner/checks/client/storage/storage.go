// Package storage finds secrets that an application keeps where any of its scripts can read them.
package storage

import (
	"context"
	"embed"
	"slices"
	"strings"

	"assay/internal/scanner/gate/session"

	"assay/internal/scanner/browser"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/redact"
)

//go:embed advice
var advice embed.FS

const (
	id = "client-side-storage"
	// Shorter secrets could match by chance.
	shortestPassword, shortestToken = 6, 16

	inLocal, inSession endpoint.Location = "localStorage", "sessionStorage"
)

// Check finds the user's password in any storage, and the session's token in localStorage.
func Check() check.Check {
	return check.Check{
		ID: id, Class: "client_side_storage", Advice: advice, Needs: check.Needs{Login: true, Browser: true}, AnyRequest: true,
		Parts: func(env check.Env) []string { return []string{env.Target} }, Part: search, Kinds: []check.Kind{kind()},
	}
}

func kind() check.Kind { return check.Kind{Name: id, Version: 1, Try: try, Costly: true} }

func search(ctx context.Context, env check.Env, address string) ([]check.Candidate, error) {
	visit, err := check.Fetch(ctx, env, check.Page(address))
	if err != nil {
		return nil, err
	}
	entries, loaded, err := read(ctx, env, address)
	if err == nil && !loaded {
		err = check.Skipped("The browser could not load the start page. Check that it opens in Chromium.")
	}
	var found []check.Candidate
	for _, entry := range entries {
		if claim := visit.Claim; secretIn(env, entry) != "" {
			claim.Input = inputOf(entry)
			found = append(found, check.NewCandidate(id, kind(), claim))
		}
	}
	return found, err
}

func try(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	if env.Browser == nil {
		return check.Attempt{}, check.Skipped("This proof needs a browser. Install Chromium and test again.")
	}
	visit, err := check.Fetch(ctx, env, claim.Template)
	if err != nil {
		return check.Attempt{}, err
	}
	entries, loaded, err := read(ctx, env, claim.Template.URL)
	attempt := check.Attempt{Probe: visit.Exchange}
	if !loaded {
		attempt.Doubt = "The browser could not load the page."
	}
	for _, entry := range entries {
		if secret := secretIn(env, entry); secret != "" && inputOf(entry) == claim.Input {
			attempt.Shown, attempt.Evidence = true, "The entry holds the "+secret+"."
			attempt.Detail = "After signing in, Chromium found the " + secret + " there. Its value is not kept."
			attempt.CurlLimit = "only a browser has that storage"
			if secret == password {
				attempt.Variant = password
			}
		}
	}
	return attempt, err
}

// read gives what the page's origin stores once the signed-in user has opened it.
func read(ctx context.Context, env check.Env, address string) (_ []session.Stored, loaded bool, _ error) {
	result, err := env.Browse(ctx, browser.Job{Marker: env.Marker, Actions: []browser.Action{{Open: &browser.Open{URL: address}}}})
	elsewhere := func(entry session.Stored) bool { return entry.Origin != check.Page(address).Origin() }
	return slices.DeleteFunc(result.Storage, elsewhere), len(result.Pages) > 0, err
}

func inputOf(entry session.Stored) endpoint.Input {
	if entry.PerTab {
		return endpoint.Input{In: inSession, Name: entry.Key}
	}
	return endpoint.Input{In: inLocal, Name: entry.Key}
}

const password = "password"

// secretIn names the secret that an entry holds, or gives "".
func secretIn(env check.Env, entry session.Stored) string {
	if auth := env.User.Authentication; auth != nil && len(auth.Password) >= shortestPassword && auth.Password != auth.Username {
		// A password such as "password" is also the name of a member.
		values := strings.ReplaceAll(entry.Value, `"`+auth.Password+`":`, "")
		if values == auth.Password || strings.Contains(values, `"`+auth.Password+`"`) {
			return password
		}
	}
	session := env.User.Gate.Session()
	tokens := []string{session.Bearer()}
	for _, cookie := range session.Cookies() {
		if redact.IsSessionName(cookie.Name) && cookie.IsSecret() {
			tokens = append(tokens, cookie.Value)
		}
	}
	inEntry := func(token string) bool { return len(token) >= shortestToken && strings.Contains(entry.Value, token) }
	if !entry.PerTab && slices.ContainsFunc(tokens, inEntry) {
		return "session's token"
	}
	return ""
}
