// Package ssti finds inputs that the server evaluates as a template or as
// an expression of its own language. Its probes multiply two numbers.
package ssti

import (
	"cmp"
	"context"
	"embed"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
)

//go:embed advice
var advice embed.FS

const id = "template-injection"

// Injection finds template and expression injection.
func Injection() check.Check {
	return check.Check{ID: id, Class: "template_injection", Advice: advice, Input: search, Frugal: true, Kinds: []check.Kind{kind()}}
}

func kind() check.Kind { return check.Kind{Name: id, Version: 1, Try: try} }

// place is where a value must land for a syntax to work.
type place int

const (
	inTemplate place = iota
	inString
	asCode
)

type syntax struct {
	name, pattern string
	place         place
}

// Those of templates come first. No pattern is valid in SQL or a shell, or is
// plain arithmetic, which a calculator may do by design.
var syntaxes = []syntax{
	{"double-braces", `{{LEFT*RIGHT}}`, inTemplate},
	{"dollar", `${LEFT*RIGHT}`, inTemplate},
	{"scriptlet", `<%=LEFT*RIGHT%>`, inTemplate},
	{"hash", `#{LEFT*RIGHT}`, inTemplate},
	{"percent", `%{LEFT*RIGHT}`, inTemplate},
	{"razor", ` @(LEFT*RIGHT)`, inTemplate},
	{"braces", `{LEFT*RIGHT}`, inTemplate},
	{"inlined", `[[${LEFT*RIGHT}]]`, inTemplate},
	{"velocity", `#set($n=LEFT*RIGHT)${n}`, inTemplate},
	{"go", `{{print 0xHEX}}`, inTemplate},
	{"django", `{% widthratio LEFT 1 RIGHT %}`, inTemplate},
	{"javascript-string", `'+[LEFT*RIGHT][0]+'`, inString},
	{"javascript-double-quoted", `"+[LEFT*RIGHT][0]+"`, inString},
	{"python-string", `'+repr(LEFT*RIGHT)+'`, inString},
	{"php-string", `'.[LEFT*RIGHT][0].'`, inString},
	{"code", `[LEFT*RIGHT][0]`, asCode},
	{"java-code", `T(java.lang.Math).abs(LEFT*RIGHT)`, asCode},
}

func namesAt(where place) []string {
	var names []string
	for _, s := range syntaxes {
		if s.place == where {
			names = append(names, s.name)
		}
	}
	return names
}

func search(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	if s.Capped {
		return searchCapped(ctx, env, s)
	}
	if oracle.Spared(s, env.Mode) || (s.Inert() && env.Mode != spec.Deep) {
		return nil, nil
	}
	names, failure := likelyTemplates(ctx, env, s)
	if check.IsFatal(ctx, failure) {
		return nil, failure
	}
	if quoteBreaksEcho(s) || env.Mode == spec.Deep {
		names = append(names, namesAt(inString)...)
	}
	if env.Mode != spec.Quick && (s.ValueMatters || s.QuoteMatters) {
		names = append(names, namesAt(asCode)...)
	}
	found, err := check.FirstShown(ctx, env, id, kind(), s.Claim, names)
	if len(found) > 0 {
		return found, nil
	}
	return nil, cmp.Or(err, failure)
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

func quoteBreaksEcho(s *check.Screening) bool {
	return s.Reflected && (s.Quoted.Status != s.Marked.Status || !strings.Contains(strings.ToLower(s.Quoted.Text()), s.Marker))
}

// likelyTemplates sends every syntax at once. An engine may fail on another's,
// so they are all worth trying alone if the value then no longer comes back as a word does.
func likelyTemplates(ctx context.Context, env check.Env, s *check.Screening) ([]string, error) {
	names := namesAt(inTemplate)
	marker := env.FreshMarker()
	value, products := marker, make([]oracle.Calculation, len(names))
	for i := range names {
		products[i] = oracle.NewProduct()
		value += products[i].In(syntaxes[i].pattern)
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
	echoed := strings.Contains(strings.ToLower(probe.Reply.Text()), marker)
	if s.Reflected && (!echoed || probe.Reply.Status != s.Marked.Status) {
		return names, nil
	}
	return nil, nil
}

func try(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	i := slices.IndexFunc(syntaxes, func(s syntax) bool { return s.name == claim.Technique })
	if i < 0 {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	s, lead := syntaxes[i], env.FreshMarker()
	if s.place == asCode {
		lead = ""
	}
	attempt, err := oracle.Computed(ctx, env, claim, oracle.NewProduct,
		func(c oracle.Calculation) string { return lead + c.In(s.pattern) },
		func(c oracle.Calculation) string { return env.Marker + c.In(" LEFT*RIGHT 0xHEX") })
	if s.place != inTemplate {
		attempt.Variant = "expression"
	}
	attempt.Detail = "The probe writes a calculation as code, and its reply holds the result. " +
		"The control writes one as plain text, and its reply holds no result."
	return attempt, err
}
