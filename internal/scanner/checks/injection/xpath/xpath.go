// Package xpath finds inputs that become part of an XPath expression.
package xpath

import (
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
	return check.Check{ID: id, Class: "xpath_injection", Advice: advice, Quotes: true, Frugal: true, Input: check.ReadsReplies(search),
		Kinds: []check.Kind{syntaxError.Kind(), conditions.Kind()}}
}

var syntaxError = oracle.SyntaxError{
	Name: "xpath-error", Language: "XPath",
	Message: check.MustCompileAny("", errorSignatures), Excerpt: check.EvidenceOnly,
	Techniques: map[string]oracle.StraySyntax{"string": strayQuote(`'`), "double-quoted": strayQuote(`"`)},
}

func strayQuote(quote string) oracle.StraySyntax {
	condition := func(test string) string { return strings.ReplaceAll("WORD' and "+test+"'a'='a", "'", quote) }
	return oracle.StraySyntax{
		Stray: oracle.Ending{Broken: "WORD" + quote, Valid: condition("")}, Mended: "a condition that balances the quote",
		Grammar: []oracle.Ending{{Broken: condition(")(true and "), Valid: condition("true() and ")}},
	}
}

// technique appends a condition, TEST, to a value.
type technique struct {
	Name, Suffix    string
	Numeric, Widens bool
	// Rare techniques are tried only where a quote breaks the reply, and those ForText also where one after a word shows.
	Rare    bool
	ForText bool `yaml:"for_text"`
}

//go:embed payloads.yaml
var payloadFile []byte

var techniques = check.MustDecode[[]technique](payloadFile)

func search(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	byError := func() ([]check.Candidate, error) {
		if syntaxError.In(s.Quoted) == "" {
			return nil, nil
		}
		return syntaxError.Search(ctx, env, id, s, "string", "double-quoted")
	}
	if s.Capped {
		return byError()
	}
	return check.FirstProved(ctx, byError, func() ([]check.Candidate, error) { return searchConditions(ctx, env, s) })
}

func searchConditions(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	switch skip, err := oracle.SkipRareChecks(s, env.Mode); {
	case skip:
		return nil, err
	case env.Mode == spec.Quick:
		return nil, oracle.InQuick
	case !s.ValueMatters && !oracle.MayWiden(s.Claim.Template):
		return nil, oracle.NoMatch
	}
	isNumber, rare := oracle.IsNumber(s.Claim.Value()), oracle.QuoteBreaks(s) || env.Mode == spec.Deep
	isText := rare || (!isNumber && oracle.QuoteShows(s))
	var names []string
	for _, t := range techniques {
		if t.Widens != s.ValueMatters && (!t.Numeric || isNumber) && (!t.Rare || rare) && (!t.ForText || isText) {
			names = append(names, t.Name)
		}
	}
	return conditions.Search(ctx, env, id, s, names)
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
