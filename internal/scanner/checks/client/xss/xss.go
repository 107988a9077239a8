// Package xss finds reflected and stored cross-site scripting. A probe calls a
// function that does not exist, named by a marker, and counts only if parsing the reply
// puts that call where a browser would run it.
package xss

import (
	"context"
	"embed"
	"regexp"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

//go:embed advice
var advice embed.FS

const id = "reflected-xss"

// The details of a claim: the probe follows the baseline value, and stray quotes too, and it calls its function without brackets.
const keepsValue, afterQuotes, tagged = "keeps_value", "after_quotes", "tagged"

// maxProbes bounds the probes for one input, except in a deep scan.
var maxProbes = map[spec.Mode]int{spec.Quick: 5, spec.Standard: 8}

// Reflected finds inputs that a page echoes as code.
func Reflected() check.Check {
	return check.Check{ID: id, Class: "reflected_xss", Advice: advice, Input: check.ReadsReplies(search), Frugal: true,
		InEchoes: true, Kinds: []check.Kind{kind()}}
}

func kind() check.Kind { return check.Kind{Name: id, Version: 1, Try: try} }

func search(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	page, claim := s.Marked, s.Claim
	switch {
	case s.Reflected && rendered(s.Marked):
	case s.Capped || claim.Value() == "":
		return nil, nil
	case (rendered(s.Quoted) && mentions(s.Quoted.Text(), s.Marker)) || (s.ValueMatters && echoesValue(s)):
		// The value may come back only when it keeps its own beginning.
		longer, err := env.Send(ctx, claim.Probe(claim.Value()+s.Marker))
		if err != nil || !rendered(longer.Reply) {
			return nil, err
		}
		page, claim.Details = longer.Reply, map[string]string{keepsValue: "true"}
		if !mentions(page.Text(), s.Marker) && rendered(s.Quoted) {
			// Or only in the message about a stray quote.
			page, claim.Details[afterQuotes] = s.Quoted, "true"
		}
	default:
		return nil, nil
	}
	names := techniquesFor(page.Text(), s.Marker)
	if env.Mode != spec.Deep {
		names = names[:min(len(names), maxProbes[env.Mode])]
	}
	if embedder(strings.ReplaceAll(page.Text(), s.Marker, "//"+check.OffSiteHost(s.Marker)+"/"), s.Marker) != "" {
		names = append(names, "script-source")
	}
	if s.Capped {
		names = names[:min(len(names), 1)]
	}
	// The watcher learns whether the search ended on a probe that was stored.
	var suspect *check.Claim
	losesBrackets := false
	watcher := kind()
	watcher.Try = func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
		attempt, err := try(ctx, env, claim)
		if attempt.Suspect {
			suspect = &claim
		}
		losesBrackets = losesBrackets || (err == nil && callWithoutBrackets.MatchString(attempt.Probe.Reply.Text()))
		return attempt, err
	}
	found, err := check.FirstShown(ctx, env, id, watcher, claim, names)
	if len(found) == 0 && err == nil && losesBrackets && !s.Capped && env.Mode != spec.Quick {
		claim.Details = map[string]string{tagged: "true", keepsValue: claim.Details[keepsValue], afterQuotes: claim.Details[afterQuotes]}
		found, err = check.FirstShown(ctx, env, id, watcher, claim, names[:min(len(names), maxProbes[spec.Quick])])
	}
	if len(found) > 0 && claim.Template.UsedAt != "" {
		return []check.Candidate{check.NewCandidate(storedID, replacedKind(), found[0].Claim())}, nil
	}
	if suspect != nil && s.Capped {
		// The check for stored scripts proves it with fewer records.
		return nil, err
	}
	if suspect != nil && len(found) > 0 {
		found[0], err = asStored(ctx, env, *suspect, found[0])
	}
	return found, err
}

// callWithoutBrackets matches what is left of a probe's call when its brackets are removed.
var callWithoutBrackets = regexp.MustCompile(`(?i)` + gate.MarkerPrefix + `[0-9a-f]{14}1\b`)

// echoesValue reports whether the page has the baseline value more often than it does for a made-up word.
func echoesValue(s *check.Screening) bool {
	return strings.Count(s.Baseline.Text(), s.Claim.Value()) > strings.Count(s.Marked.Text(), s.Claim.Value())
}

func try(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	pattern, known := patternOf(claim.Technique)
	if !known {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	marker := env.FreshMarker()
	if claim.Details[tagged] != "" {
		pattern = strings.ReplaceAll(pattern, "CALL", marker+"`1`")
	}
	lead := ""
	if claim.Details[keepsValue] != "" {
		lead = claim.Value()
	}
	if claim.Details[afterQuotes] != "" {
		lead += check.Quotes
	}
	payload := lead + fill(pattern, marker)
	probe, err := env.Send(ctx, claim.Probe(payload))
	if err != nil {
		return check.Attempt{}, err
	}
	attempt := check.Attempt{Probe: probe, Excerpt: check.AroundEvidence}
	place := runsIn(probe.Reply, marker)
	if place == "" {
		if element := embedder(probe.Reply.Text(), marker); element != "" && rendered(probe.Reply) {
			attempt.Shown, attempt.Variant, attempt.Evidence = true, "embedded", check.OffSiteHost(marker)
			attempt.Detail = "The probe chose the host from which " + element + " is loaded. No script ran."
		}
		return attempt, nil
	}
	control, err := env.Send(ctx, claim.Probe(lead+marker))
	if err != nil {
		return check.Attempt{}, err
	}
	if runsIn(control.Reply, marker) != "" {
		attempt.Suspect = true
		attempt.Doubt = "The probe came back as code in a later reply too, which points to stored cross-site scripting."
		return attempt, nil
	}
	attempt.Control, attempt.Shown = &control, true
	attempt.Detail = "The probe came back as " + place + "; a plain word in its place did not." + confirm(ctx, env, probe.Request, marker)
	attempt.Evidence = echoOf(probe.Reply.Text(), payload, marker)
	switch claim.Input.In {
	case endpoint.Header, endpoint.Cookie, endpoint.JSON, endpoint.XML, endpoint.GraphQL:
		attempt.Variant = "indirect"
	}
	return attempt, nil
}

func runsIn(reply *endpoint.Response, marker string) string {
	if !rendered(reply) {
		return ""
	}
	return placeOfCall(reply.Text(), marker)
}

// rendered reports whether a browser would show the reply's body as a page.
func rendered(reply *endpoint.Response) bool {
	disposition := strings.ToLower(strings.TrimSpace(reply.Header.Get("Content-Disposition")))
	return reply.IsHTML() && !reply.IsRedirect() && !strings.HasPrefix(disposition, "attachment")
}

// echoOf gives as much of the payload as the page holds unchanged.
func echoOf(page, payload, marker string) string {
	for _, text := range []string{payload, marker + "(1)", marker} {
		if echo := anyCase(text).FindString(page); echo != "" {
			return echo
		}
	}
	return payload
}

func anyCase(text string) *regexp.Regexp { return regexp.MustCompile("(?i)" + regexp.QuoteMeta(text)) }
