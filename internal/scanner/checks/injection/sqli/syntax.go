package sqli

import (
	"context"
	_ "embed"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
	"assay/internal/scanner/endpoint"
)

//go:embed errors.txt
var errorSignatures string

// The techniques differ in how the control makes the probe's quotes harmless.
const (
	insideQuotes  = "inside-quotes"
	outsideQuotes = "outside-quotes"
)

// syntaxError matches what a database says when it cannot parse a statement.
// Complaints about a value's type are left out: bound parameters cause them too.
var syntaxError = check.MustCompileAny("(?i)", errorSignatures)

// syntaxErrorIn gives the database's whole message, or "" if the reply has none.
func syntaxErrorIn(reply *endpoint.Response) string { return oracle.MessageIn(reply, syntaxError) }

func errorKind() check.Kind { return check.Kind{Name: "sql-error", Version: 1, Try: trySyntaxError} }

func trySyntaxError(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	marker := env.FreshMarker()
	var mended, how string
	switch claim.Technique {
	case insideQuotes:
		mended, how = `''""`+marker, "doubled"
	case outsideQuotes:
		mended, how = "/*"+check.Quotes+marker+"*/", "inside an SQL comment"
	default:
		return check.Attempt{}, claim.UnknownTechnique()
	}

	probe, err := env.Send(ctx, claim.Probe(claim.Value()+check.Quotes+marker))
	if err != nil {
		return check.Attempt{}, err
	}
	attempt := check.Attempt{Probe: probe, Evidence: syntaxErrorIn(probe.Reply), Excerpt: check.AroundEvidence}
	if attempt.Evidence == "" {
		return attempt, nil
	}
	control, err := env.Send(ctx, claim.Probe(claim.Value()+mended))
	if err != nil {
		return check.Attempt{}, err
	}
	attempt.Control, attempt.Shown = &control, syntaxErrorIn(control.Reply) == ""
	attempt.Detail = "The probe adds stray quotes to the value, and its reply holds the database's syntax error. " +
		"The control adds the same quotes " + how + ", which SQL accepts, and its reply holds none."
	if !attempt.Shown {
		attempt.Doubt = "The database reports a syntax error for the control as well as for the probe."
	}
	return attempt, nil
}
