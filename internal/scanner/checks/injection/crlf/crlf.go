// Package crlf finds inputs whose line breaks add a header to the reply.
// The header has a made-up name, and no probe ends the reply's head.
package crlf

import (
	"context"
	"embed"
	"net/http"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
	"assay/internal/scanner/endpoint"
)

//go:embed advice
var advice embed.FS

const id = "header-injection"

// Check finds response header injection.
func Check() check.Check {
	return check.Check{ID: id, Class: "header_injection", Advice: advice, Input: search, Kinds: []check.Kind{kind()}}
}

func kind() check.Kind { return check.Kind{Name: id, Version: 1, Try: try} }

var lineBreaks = map[string]string{"crlf": "\r\n", "lf": "\n"}

func search(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	inHeader := holds(s.Marked.Header, s.Marker) || holds(s.Quoted.Header, s.Marker)
	if !inHeader && (env.Mode != spec.Deep || s.Claim.Template.SignIn) {
		return nil, nil
	}
	return check.FirstShown(ctx, env, id, kind(), s.Claim, []string{"crlf", "lf"})
}

func holds(header http.Header, marker string) bool {
	for _, values := range header {
		if strings.Contains(strings.ToLower(strings.Join(values, " ")), marker) {
			return true
		}
	}
	return false
}

func try(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	lineBreak, known := lineBreaks[claim.Technique]
	if !known {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	name := http.CanonicalHeaderKey("X-" + env.FreshMarker())
	line := name + ":" + env.Marker
	added := func(reply *endpoint.Response) string { return reply.Header.Get(name) }
	attempt, err := oracle.Differential{
		Probe: claim.Value() + lineBreak + line, InProbe: added,
		Control: claim.Value() + line, InControl: added,
	}.Try(ctx, env, claim)
	attempt.Evidence, attempt.Headers, attempt.Excerpt = name, []string{name}, check.NoBody
	attempt.Detail = "The probe adds a line break and a made-up header, and its reply has that header. " +
		"The control lacks the line break, and its reply lacks the header."
	return attempt, err
}
