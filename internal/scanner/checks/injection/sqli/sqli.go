// Package sqli finds SQL injection, by a syntax error, by a true and a false
// condition, or by a delay. Every probe keeps the statement whole: none ends it,
// comments out its remainder, selects from a table, or makes a write match more rows.
package sqli

import (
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
	return check.Check{ID: id, Class: "sql_injection", Advice: advice, Quotes: true, Frugal: true, Input: check.ReadsReplies(search),
		Kinds: []check.Kind{syntaxError.Kind(), conditions.Kind(), delays.Kind()}}
}

func search(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	byError := func() ([]check.Candidate, error) {
		if syntaxError.In(s.Quoted) == "" {
			return nil, nil
		}
		return syntaxError.Search(ctx, env, id, s, insideQuotes, outsideQuotes)
	}
	byConditions := func() ([]check.Candidate, error) {
		// A login can spare no attempts for conditions.
		if s.Claim.Template.SignIn || oracle.SeemsUnread(s, env.Mode) {
			return nil, nil
		}
		return conditions.Search(ctx, env, id, s, techniquesFor(s, env.Mode))
	}
	if s.Capped {
		return byError()
	}
	return check.FirstProved(ctx, byError, byConditions, func() ([]check.Candidate, error) { return searchDelays(ctx, env, s) })
}
