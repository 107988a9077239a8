// Package xpath finds inputs that become part of an XPath expression.
package xpath

import (
	"cmp"
	"context"
	"embed"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
)

//go:embed errors.txt
var errorSignatures string

//go:embed advice
var advice embed.FS

const id = "xpath-injection"

// Injection finds XPath injection by a syntax error, or by true and false conditions.
func Injection() check.Check {
	return check.Check{ID: id, Class: "xpath_injection", Advice: advice, Quotes: true, Frugal: true, Input: search,
		Kinds: []check.Kind{syntaxError.Kind(), conditions.Kind()}}
}

var syntaxError = oracle.SyntaxError{
	Name: "xpath-error", Language: "XPath",
	Message: check.MustCompileAny("", errorSignatures),
	Endings: map[string]oracle.Ending{
		"string":        {Broken: `'`, Valid: `' and 'a'='a`},
		"double-quoted": {Broken: `"`, Valid: `" and "a"="a`},
	},
}

// technique appends a condition, TEST, to a value.
type technique struct {
	Name, Suffix    string
	Numeric, Widens bool
	// Rare techniques are tried only where a quote changes the reply.
	Rare bool
}

//go:embed payloads.yaml
var payloadFile []byte

var techniques = check.MustDecode[[]technique](payloadFile)

func search(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	var failure error
	if oracle.MessageIn(s.Quoted, syntaxError.Message) != "" {
		found, err := check.FirstShown(ctx, env, id, syntaxError.Kind(), s.Claim, []string{"string", "double-quoted"})
		if len(found) > 0 || check.IsFatal(ctx, err) {
			return found, err
		}
		failure = err
	}
	if s.Capped || oracle.SkipRareChecks(s, env.Mode) || env.Mode == spec.Quick {
		return nil, failure
	}
	// Where a word and a quote both only find nothing, the quote has shown no more than the word.
	quoteBreaks := s.Quoted.Status != s.Marked.Status || (s.QuoteMatters && !s.ValueMatters) || env.Mode == spec.Deep
	var names []string
	for _, t := range techniques {
		switch {
		case t.Widens == s.ValueMatters, t.Widens && !oracle.MayWiden(s.Claim.Template):
		case t.Numeric && !oracle.IsNumber(s.Claim.Value()), t.Rare && !quoteBreaks:
		default:
			names = append(names, t.Name)
		}
	}
	found, err := conditions.Search(ctx, env, id, s, names)
	if len(found) > 0 {
		return found, nil
	}
	return nil, cmp.Or(err, failure)
}

var conditions = oracle.Conditions{Name: "xpath-boolean", For: comparison}

func comparison(_ check.Env, claim check.Claim) (oracle.Comparison, bool) {
	t, known := check.Find(techniques, func(t technique) bool { return t.Name == claim.Technique })
	return oracle.Comparison{Language: "XPath", Widens: t.Widens, Build: func(holds bool) oracle.Condition {
		c := oracle.NewSubtraction(holds)
		// true() is a syntax error in SQL, which would accept the rest.
		test := "true() and " + c.String()
		value := claim.Value() + strings.Replace(t.Suffix, "TEST", test, 1)
		return oracle.Condition{Request: claim.Probe(value), Value: value, Text: test, Fresh: c[:]}
	}}, known
}
