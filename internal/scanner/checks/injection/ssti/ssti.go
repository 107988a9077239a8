// Package ssti finds inputs that the server evaluates as a template or as
// an expression of its own language. Its probes multiply two numbers.
package ssti

import (
	"context"
	"embed"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
)

//go:embed payloads.yaml
var payloadFile []byte

//go:embed advice
var advice embed.FS

const id = "template-injection"

// Injection finds template and expression injection.
func Injection() check.Check {
	return check.Check{ID: id, Class: "template_injection", Advice: advice, Input: check.ReadsReplies(search), Frugal: true,
		Kinds: []check.Kind{kind()}}
}

func kind() check.Kind { return check.Kind{Name: id, Version: 1, Try: try} }

// syntaxes are by where a value must land for them to work.
var syntaxes = check.MustDecode[struct{ Template, String, Code check.Payloads }](payloadFile)

const noResult check.Skipped = "The reply shows nothing of the value, so a result could not show either. " +
	"If the value goes into a mail, a document or another page, review that template by hand."

func search(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	if s.Capped {
		return searchCapped(ctx, env, s)
	}
	switch skip, err := oracle.SkipRareChecks(s, env.Mode); {
	case skip:
		return nil, err
	case s.Inert() && env.Mode != spec.Deep:
		return nil, noResult
	}
	names, failure := likelyTemplates(ctx, env, s)
	if check.IsFatal(ctx, failure) {
		return nil, failure
	}
	breaks := oracle.QuoteBreaks(s)
	if (breaks && s.Reflected) || env.Mode == spec.Deep {
		names = append(names, syntaxes.String.Names()...)
	}
	switch mayBeCode := s.ValueMatters || s.QuoteMatters || breaks; {
	case mayBeCode && env.Mode == spec.Quick:
		failure = check.Gravest(failure, oracle.InQuick)
	case mayBeCode:
		names = append(names, syntaxes.Code.Names()...)
	case s.Inert() && !oracle.IsAmbient(s.Claim.Input):
		failure = check.Gravest(failure, noResult)
	}
	found, err := check.FirstShown(ctx, env, id, kind(), s.Claim, names)
	if len(found) > 0 {
		return found, nil
	}
	return nil, check.Gravest(err, failure)
}

// searchCapped sends every template's syntax at once, and follows up only a result.
func searchCapped(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	if !s.Reflected {
		return nil, nil
	}
	names, err := likelyTemplates(ctx, env, s)
	if len(names) != 1 {
		return nil, err
	}
	claim := s.Claim
	claim.Technique = names[0]
	return []check.Candidate{check.NewCandidate(id, kind(), claim)}, nil
}

// likelyTemplates sends every syntax at once. An engine may fail on another's,
// so they are all worth trying alone if the value then no longer comes back as a word does.
func likelyTemplates(ctx context.Context, env check.Env, s *check.Screening) ([]string, error) {
	names := syntaxes.Template.Names()
	marker := env.FreshMarker()
	value, products := marker, make([]oracle.Calculation, len(names))
	for i := range names {
		products[i] = oracle.NewProduct()
		value += products[i].In(syntaxes.Template[i].Pattern)
	}
	probe, err := env.Send(ctx, s.Claim.Probe(value))
	if err != nil {
		return nil, err
	}
	for i, product := range products {
		if product.ResultIn(probe.Reply) != "" {
			return names[i : i+1], nil
		}
	}
	// A form that is shown again still holds the value, although the rendered copy has gone.
	echoed := strings.Count(strings.ToLower(probe.Reply.Text()), marker) >= strings.Count(strings.ToLower(s.Marked.Text()), s.Marker)
	if s.Reflected && (!echoed || probe.Reply.Status != s.Marked.Status) {
		return names, nil
	}
	return nil, nil
}

func try(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	s, known := slices.Concat(syntaxes.Template, syntaxes.String, syntaxes.Code).Find(claim.Technique)
	if !known {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	lead := env.FreshMarker()
	if slices.Contains(syntaxes.Code, s) {
		lead = ""
	}
	attempt, err := oracle.Computed(oracle.NewProduct,
		func(c oracle.Calculation) string { return lead + c.In(s.Pattern) },
		func(c oracle.Calculation) string { return env.Marker + c.In(" LEFT*RIGHT 0xHEX") },
	).Try(ctx, env, claim)
	if !slices.Contains(syntaxes.Template, s) {
		attempt.Variant = "expression"
	}
	attempt.Detail = "The probe writes a calculation as code, and its reply holds the result. " +
		"The control writes one as plain text, and its reply holds no result."
	return attempt, err
}
