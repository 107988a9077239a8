package xss

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
)

// storable gives a probe whose record still shows the scan's marker if the application strips its tags.
func storable(env check.Env, pattern, marker string) string {
	if strings.HasPrefix(pattern, "<") {
		return env.Marker + fill(pattern, marker)
	}
	return fill(pattern, marker)
}

func tryStored(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	if len(claim.Related) != 1 || claim.Related[0].Method != http.MethodGet {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	attempt, others, err := store(ctx, env, claim)
	if err != nil || attempt.Shown {
		return attempt, err
	}
	// A fix that stops only the recorded probe is none.
	others = slices.DeleteFunc(others, func(name string) bool { return name == claim.Technique })
	for _, claim.Technique = range others[:min(len(others), maxStoredProbes)] {
		if other, _, err := store(ctx, env, claim); err != nil || other.Shown {
			return other, err
		}
	}
	shows, err := showsWord(ctx, env, claim)
	if !shows {
		attempt.Doubt = "The page no longer shows even a plain word that is stored, so what it makes of a probe is unknown."
	}
	return attempt, err
}

// storeFrom has attacker store the claim's probe in one record. A page may show it only to its author, or to all but its author.
func storeFrom(ctx context.Context, env, attacker check.Env, claim check.Claim) (check.Attempt, error) {
	pattern, _ := patternOf(claim.Technique)
	marker := env.FreshMarker()
	word, payload := marker, fill(pattern, marker)
	if strings.Contains(pattern, "<") {
		// A sanitiser drops a tag whole, and leaves the word before it.
		word = env.FreshMarker()
		payload = word + payload
	}
	probe, err := attacker.Send(ctx, claim.Probe(payload))
	if err != nil {
		return check.Attempt{}, err
	}
	attempt := check.Attempt{Probe: probe}
	for _, reader := range []check.Env{env, attacker} {
		page, err := reader.SendProbe(ctx, claim.Related[0])
		if err != nil || runsIn(page.Reply, marker) != "" {
			return check.Attempt{Shown: err == nil, Probe: probe}, err
		}
		attempt.Fixed = attempt.Fixed || mentions(page.Reply.Text(), word)
	}
	return attempt, nil
}

func showsWord(ctx context.Context, env check.Env, claim check.Claim) (bool, error) {
	word := env.FreshMarker()
	if _, err := env.Send(ctx, claim.Probe(word)); err != nil {
		return false, err
	}
	page, err := env.SendProbe(ctx, claim.Related[0])
	return err == nil && mentions(page.Reply.Text(), word), err
}

// store sends one probe and reads the claim's page. If the page shows the
// probe harmlessly, it also names the techniques that fit there.
func store(ctx context.Context, env check.Env, claim check.Claim) (_ check.Attempt, others []string, _ error) {
	pattern, known := patternOf(claim.Technique)
	if !known {
		return check.Attempt{}, nil, claim.UnknownTechnique()
	}
	marker, page := env.FreshMarker(), claim.Related[0]
	payload := storable(env, pattern, marker)
	read := page.Request()
	read.Probe = true
	seen, err := env.SendAll(ctx, read, claim.Probe(payload), read)
	if err != nil {
		return check.Attempt{}, nil, err
	}
	before, probe, after := seen[0], seen[1], seen[2]
	attempt := check.Attempt{Probe: probe}
	place := runsIn(after.Reply, marker)
	if place == "" {
		if after.Reply.Status >= http.StatusMultipleChoices {
			attempt.Doubt = "The page that showed the stored value could not be read."
		}
		return attempt, techniquesFor(after.Reply.Text(), marker), nil
	}
	attempt.Shown, attempt.Control = true, &before
	attempt.Evidence, attempt.CurlLimit = echoOf(after.Reply.Text(), payload, marker), "it only stores the probe: then open "+page.URL
	attempt.Detail = "After the probe was stored, a plain GET of " + page.URL + " served it as " + place +
		"." + confirm(ctx, env, after.Request, marker)
	return attempt, nil, nil
}

// asStored gives the stored finding's candidate for a probe that outlived its
// request, if a plain GET serves it, and otherwise the candidate that it was given.
func asStored(ctx context.Context, env check.Env, claim check.Claim, suspect check.Candidate) (check.Candidate, error) {
	claim.Related = []endpoint.Template{check.Page(claim.Template.URL)}
	attempt, _, err := store(ctx, env, claim)
	if attempt.Shown {
		return check.NewCandidate(storedID, storedKind, claim), nil
	}
	return suspect, err
}

// replacedKind is the proof for a value that replaces the one before it. Its request names the page that shows it.
func replacedKind() check.Kind {
	return check.Kind{Name: "stored-xss-replaced", Version: 1, Costly: true,
		Try: func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
			attempt, err := try(ctx, env, claim)
			if err == nil && !attempt.Shown {
				// A fix that stops only the recorded probe is none.
				s, err := check.Screen(ctx, env, claim.Template, claim.Input)
				if err != nil {
					return check.Attempt{}, err
				}
				if found, _ := search(ctx, env, s); len(found) > 0 {
					claim = found[0].Claim()
				} else if !s.Reflected {
					attempt.Doubt = "The page no longer shows even a plain word that is stored, so what it makes of a probe is unknown."
					return attempt, nil
				}
				if attempt, err = try(ctx, env, claim); err != nil {
					return check.Attempt{}, err
				}
			}
			attempt.Variant = ""
			return attempt, err
		}}
}
