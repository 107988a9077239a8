// Package xpath finds inputs that become part of an XPath expression.
package xpath

import (
	"context"
	"embed"
	"strings"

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
		YieldsTo: []string{oracle.Shell}, Kinds: []check.Kind{syntaxError.Kind(), conditions.Kind()}}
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

//go:embed payloads.yaml
var payloadFile []byte

var conditions = oracle.Conditions{Name: "xpath-boolean", Language: "XPath", Payloads: check.MustDecode[oracle.Payloads](payloadFile)}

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
	if s.Claim.Template.SignIn {
		found, err := conditions.SearchLogin(ctx, env, id, s, "string-order")
		if len(found) == 0 && err == nil {
			err = oracle.OnLogin
		}
		return found, err
	}
	if err := oracle.Obstacle(s); err != nil {
		return nil, err
	}
	found, err := conditions.Search(ctx, env, id, s)
	if len(found) == 0 && err == nil {
		err = oracle.Unmatched(s, env.Mode)
	}
	return found, err
}
