// Package sqli finds SQL injection, by a syntax error, by a true and a false
// condition, or by a delay. Every probe keeps the statement whole: none ends it,
// comments out its remainder, selects from a table, or makes a write match more rows.
package sqli

import (
	"context"
	"embed"
	"regexp"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
	"assay/internal/scanner/lexicon"
)

//go:embed advice
var advice embed.FS

const id = "sql-injection"

// Injection finds inputs that become part of an SQL statement. It gives at most
// one candidate for an input, however many techniques would show the flaw.
func Injection() check.Check {
	return check.Check{ID: id, Class: "sql_injection", Advice: advice, Quotes: true, Frugal: true, Input: check.ReadsReplies(search),
		Waits: delays.Waits, YieldsTo: []string{oracle.Shell},
		Kinds: []check.Kind{syntaxError.Kind(), conditions.Kind(), delays.Kind(), efforts.Kind()}}
}

func search(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	byError := func() ([]check.Candidate, error) {
		if syntaxError.In(s.Quoted) == "" {
			return nil, nil
		}
		return syntaxError.Search(ctx, env, id, s, insideQuotes, outsideQuotes)
	}
	if s.Capped {
		return byError()
	}
	byConditions := func() ([]check.Candidate, error) {
		if s.Claim.Template.SignIn {
			return conditions.SearchLogin(ctx, env, id, s, "string-order")
		}
		return conditions.Search(ctx, env, id, s, oracle.SignIf(mayBeBare(s), "bare"))
	}
	return check.FirstProved(ctx, byError, byConditions, func() ([]check.Candidate, error) {
		if err := oracle.Obstacle(s); err != nil {
			return nil, err
		}
		return check.FirstProved(ctx,
			func() ([]check.Candidate, error) { return delays.Search(ctx, env, id, s) },
			func() ([]check.Candidate, error) { return efforts.Search(ctx, env, id, s) })
	})
}

// columns matches a value that could name columns, or their direction.
var columns = regexp.MustCompile(`^[-+]?[\pL\w.,: ]*$`)

var (
	ordering      = lexicon.MustPattern("checks", "order_parameter")
	unknownColumn = lexicon.MustPattern("checks", "unknown_column")
)

// mayBeBare reports whether a made-up word fares as a quote does, since outside quotes both break the statement.
// A page that repeats the word under its usual status has more likely looked it up, so there it takes a hint.
func mayBeBare(s *check.Screening) bool {
	value := s.Claim.Value()
	looksUp := s.Reflected && s.Marked.Status == s.Baseline.Status && !oracle.IsNumber(value) && !s.Quoting.Refused
	hinted := unknownColumn.Match(s.Marked.Body) || ordering.MatchString(s.Claim.Input.Name+"="+value)
	return s.ValueMatters && columns.MatchString(value) && (hinted || (!looksUp && (!s.Quoting.Single || s.Quoting.Double)))
}
