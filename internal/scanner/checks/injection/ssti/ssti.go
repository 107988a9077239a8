// Package ssti finds inputs that the server evaluates as a template. Its probes multiply two numbers, or wait for a moment.
package ssti

import (
	"context"
	"embed"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
	"assay/internal/scanner/checks/injection/code"
)

//go:embed payloads.yaml
var payloadFile []byte

//go:embed advice
var advice embed.FS

const id = "template-injection"

// insideBraces is the one condition for a value that takes no punctuation.
const insideBraces = "inside-braces"

// Injection finds template injection. A string of the server's own language may fill in a template's syntax too.
func Injection() check.Check {
	return check.Check{ID: id, Class: "template_injection", Advice: advice, Input: check.ReadsReplies(search), Frugal: true,
		InEchoes: true, YieldsTo: []string{oracle.Shell, code.ID},
		Kinds: []check.Kind{{Name: id, Version: 1, Try: try}, conditions.Kind(), delays.Kind()}}
}

var (
	payloads = check.MustDecode[struct {
		Products, Conditions, Delays oracle.Payloads
		Malformed                    string
	}](payloadFile)

	products = oracle.Echoes{
		Name: id, Fresh: oracle.NewProduct, Payloads: afterMarker(payloads.Products), Control: "WORD LEFT*RIGHT 0xHEX",
		Detail: "The probe writes a calculation as code, and its reply holds the result. " +
			"The control writes one as plain text, and its reply holds no result.",
	}
	conditions = oracle.Conditions{Name: "template-syntax", Language: "a template", Payloads: payloads.Conditions}
	delays     = oracle.Delays{Name: "template-timing", Interpreter: "template engine", Payloads: payloads.Delays}
)

// afterMarker lets a record that a probe creates be known as the scan's.
func afterMarker(all oracle.Payloads) (marked oracle.Payloads) {
	for _, p := range all {
		p.Pattern = "WORD" + p.Pattern
		marked = append(marked, p)
	}
	return marked
}

func try(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	if !code.WasExpression(id, claim) {
		return products.Kind().Try(ctx, env, claim)
	}
	attempt, err := code.TryExpression(ctx, env, claim)
	attempt.Variant = "expression"
	return attempt, err
}

const noResult check.Skipped = "The reply shows nothing of the value, so a result could not show either. " +
	"If the value goes into a mail, a document or another page, review that template by hand."

func search(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	if s.Capped {
		return searchCapped(ctx, env, s)
	}
	if err := oracle.Obstacle(s); err != nil || s.Covered {
		return nil, err
	}
	return check.FirstProved(ctx,
		func() ([]check.Candidate, error) { return searchProducts(ctx, env, s) },
		func() ([]check.Candidate, error) { return searchConditions(ctx, env, s) },
		func() ([]check.Candidate, error) { return delays.Search(ctx, env, id, s) },
		func() ([]check.Candidate, error) {
			if s.Inert() && !oracle.IsAmbient(s.Claim.Input) {
				return nil, noResult
			}
			return nil, nil
		})
}

func searchProducts(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	if s.Inert() {
		return nil, nil
	}
	names, err := likelyTemplates(ctx, env, s)
	if err != nil {
		return nil, err
	}
	return check.FirstShown(ctx, env, id, products.Kind(), s.Claim, names)
}

// searchConditions tries each syntax only if a value that is malformed in all of them fails, and not as any punctuation does.
func searchConditions(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	value := s.Claim.Value() + payloads.Malformed
	probe, err := env.Send(ctx, s.Claim.Probe(value))
	if err != nil || !s.Upsets(probe.Reply, value) {
		return nil, err
	}
	if s.IsValidated(probe.Reply, value) {
		return conditions.SearchWith(ctx, env, id, s, insideBraces)
	}
	// It has now shown that it is read.
	read := *s
	read.QuoteMatters = true
	return conditions.Search(ctx, env, id, &read)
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
	return []check.Candidate{check.NewCandidate(id, products.Kind(), claim)}, nil
}

// likelyTemplates sends every syntax at once. An engine may fail on another's,
// so they are all worth trying alone if the value then no longer comes back as a word does.
func likelyTemplates(ctx context.Context, env check.Env, s *check.Screening) ([]string, error) {
	marker := env.FreshMarker()
	value, names, results := marker, []string{}, []oracle.Calculation{}
	for _, p := range payloads.Products {
		product := oracle.NewProduct()
		value, names, results = value+product.In(p.Pattern), append(names, p.Name), append(results, product)
	}
	probe, err := env.Send(ctx, s.Claim.Probe(value))
	if err != nil {
		return nil, err
	}
	for i, product := range results {
		if product.ResultIn(probe.Reply) != "" {
			return names[i : i+1], nil
		}
	}
	// A form that is shown again still holds the value, although the rendered copy has gone.
	echoed := strings.Count(strings.ToLower(probe.Reply.Text()), marker) >= strings.Count(strings.ToLower(s.Marked.Text()), s.Marker)
	if s.Reflected && !s.IsValidated(probe.Reply, value) && (!echoed || probe.Reply.Status != s.Marked.Status) {
		return names, nil
	}
	return nil, nil
}
