package oracle

import (
	"context"
	"regexp"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/prefilter"
)

// MessageIn gives the whole message in which pattern matches, or "" if the reply has none.
// The pattern must be a package's variable.
func MessageIn(reply *endpoint.Response, pattern *regexp.Regexp) string {
	text := reply.Text()
	if !prefilter.MayMatch(pattern, text) {
		return ""
	}
	at := pattern.FindStringIndex(text)
	if at == nil {
		return ""
	}
	return messageAround(text, at[0], at[1], strings.Contains(reply.MediaType(), "json"))
}

// SyntaxError is the proof that a value reaches a parser, by the parser's own error.
type SyntaxError struct {
	// Name is that of its kind.
	Name, Language string
	Message        *regexp.Regexp
	// Endings are by technique.
	Endings map[string]Ending
}

// Ending is a text that breaks the syntax when it follows a value, and a text
// with the same special characters that does not.
type Ending struct{ Broken, Valid string }

// Kind gives the kind of proof.
func (c SyntaxError) Kind() check.Kind { return check.Kind{Name: c.Name, Version: 1, Try: c.try} }

func (c SyntaxError) try(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	ending, known := c.Endings[claim.Technique]
	if !known {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	start := claim.Value() + env.FreshMarker()
	message := func(reply *endpoint.Response) string { return MessageIn(reply, c.Message) }
	attempt, err := Differential{
		Probe: start + ending.Broken, InProbe: message,
		Control: start + ending.Valid, InControl: message,
		Doubt: "The syntax error shows for the control as well as for the probe.",
	}.Try(ctx, env, claim)
	attempt.Detail = "The probe ends the value with " + ending.Broken + " and its reply holds a syntax error of " + c.Language +
		". The control ends it with " + ending.Valid + " which is valid there, and its reply holds none."
	return attempt, err
}
