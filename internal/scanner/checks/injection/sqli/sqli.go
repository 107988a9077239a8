// Package sqli finds SQL injection, by a syntax error, by a true and a false
// condition, or by a delay. Every probe keeps the statement whole: none ends it,
// comments out its remainder, selects from a table, or makes a write match more rows.
package sqli

import (
	"cmp"
	"context"
	"embed"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
)

//go:embed advice
var advice embed.FS

const id = "sql-injection"

// Injection finds inputs that become part of an SQL statement. It gives at most
// one candidate for an input, however many techniques would show the flaw.
func Injection() check.Check {
	return check.Check{ID: id, Class: "sql_injection", Advice: advice, Quotes: true, Frugal: true, Input: search,
		Kinds: []check.Kind{errorKind(), conditions.Kind(), delays.Kind()}}
}

func search(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	var failure error
	if syntaxErrorIn(s.Quoted) != "" {
		found, err := check.FirstShown(ctx, env, id, errorKind(), s.Claim, []string{insideQuotes, outsideQuotes})
		if len(found) > 0 || check.IsFatal(ctx, err) {
			return found, err
		}
		failure = err
	}
	// A login can spare no attempts for conditions.
	if s.Claim.Template.SignIn || s.Capped || oracle.SeemsUnread(s, env.Mode) {
		return nil, failure
	}
	found, err := conditions.Search(ctx, env, id, s, techniquesFor(s, env.Mode))
	if len(found) > 0 || check.IsFatal(ctx, err) {
		return found, err
	}
	failure = cmp.Or(err, failure)
	if found, err = delays.Search(ctx, env, id, s, sleepsFor(s, env.Mode)); len(found) > 0 {
		return found, nil
	}
	return nil, cmp.Or(err, failure)
}
