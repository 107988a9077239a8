// Package oracle holds what the checks for injection share: which inputs and
// requests may get which probes, and the proofs by a computed number, by a
// parser's error, by true and false conditions, and by a delay.
package oracle

import (
	"context"
	_ "embed"
	"net/http"
	"regexp"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

//go:embed systemfiles.yaml
var systemFiles []byte

// OnlyReads reports whether the gate takes a request for a read or a query, and it is no login.
func OnlyReads(t endpoint.Template) bool {
	effect := gate.Judge(t.Request()).Effect
	return !t.SignIn && (effect == outcome.Read || effect == outcome.Query)
}

// MayWiden reports whether a request may get a Comparison that Widens.
func MayWiden(t endpoint.Template) bool { return t.Method == http.MethodGet && OnlyReads(t) }

// Withheld is the trial of a proof whose probe may not be sent. A replay goes on to
// the check's other techniques, and is inconclusive if none of them shows the flaw.
func Withheld(ctx context.Context, env check.Env, claim check.Claim, why string) (check.Attempt, error) {
	ordinary := claim.Template.Request()
	ordinary.Probe = true
	exchange, err := env.Send(ctx, ordinary)
	return check.Attempt{Probe: exchange, Doubt: why}, err
}

// SystemFile is a well-known file whose first line proves that an input reads files.
type SystemFile struct {
	Folder, Name, URL string
	FirstLine         *regexp.Regexp `yaml:"first_line"`
}

// SystemFiles are by operating system: unix and windows.
var SystemFiles = check.MustDecode[map[string]SystemFile](systemFiles)

// NoSystemFile is the error of a check that left out its probes for a system file. why is a clause.
func NoSystemFile(why string) error {
	return &gate.RefusedError{Rule: gate.RuleWrites, Reason: "a system file is named only to an input that is shown to read and not to write, and " + why}
}

// Unread reports whether an input is one that every request has, a header or a
// parameter's name, and shows no sign of being read. Only a deep scan probes those.
func Unread(s *check.Screening, mode spec.Mode) bool {
	in := s.Claim.Input
	return (in.In == endpoint.Header || in.IsName()) && s.Inert() && mode != spec.Deep
}

// Spared reports whether an input gets no search for the rarer sorts of
// injection: it is Unread, a cookie that is as idle, part of a login, or behind a firewall.
func Spared(s *check.Screening, mode spec.Mode) bool {
	return s.Claim.Template.SignIn || walled(s) || Unread(s, mode) || (s.Claim.Input.In == endpoint.Cookie && s.Inert() && mode != spec.Deep)
}

// walled reports whether quotes were turned away and a plain word was not. To try
// one syntax after another would then be a search for a way round the defence.
func walled(s *check.Screening) bool {
	status := s.Quoted.Status
	return (status == http.StatusForbidden || status == http.StatusNotAcceptable) && s.Marked.Status != status
}

var number = regexp.MustCompile(`^-?\d+(\.\d+)?$`)

// IsNumber reports whether a value could stand in code without quotes.
func IsNumber(value string) bool { return number.MatchString(value) }
