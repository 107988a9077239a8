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
// Errors about a value's type are left out: bound parameters cause them too.
var syntaxError = check.MustCompileAny("(?i)", errorSignatures)

// syntaxErrorIn gives the database's whole message, or "" if the reply has none.
func syntaxErrorIn(reply *endpoint.Response) string { return oracle.MessageIn(reply, syntaxError) }

func errorKind() check.Kind { return check.Kind{Name: "sql-error", Version: 1, Try: trySyntaxError} }

func trySyntaxError(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	marker := env.FreshMarker()
	var valid, how string
	switch claim.Technique {
	case insideQuotes:
		valid, how = `''""`+marker, "doubled"
	case outsideQuotes:
		valid, how = "/*"+check.Quotes+marker+"*/", "inside an SQL comment"
	default:
		return check.Attempt{}, claim.UnknownTechnique()
	}

	attempt, err := oracle.Differential{
		Probe: claim.Value() + check.Quotes + marker, InProbe: syntaxErrorIn,
		Control: claim.Value() + valid, InControl: syntaxErrorIn,
		Doubt: "The database reports a syntax error for the control as well as for the probe.",
	}.Try(ctx, env, claim)
	attempt.Excerpt = check.AroundEvidence
	attempt.Detail = "The probe adds stray quotes to the value, and its reply holds the database's syntax error. " +
		"The control adds the same quotes " + how + ", which SQL accepts, and its reply holds none."
	return attempt, err
}
