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

// Withheld is the attempt of a proof whose probe may not be sent. A replay goes on to
// the check's other techniques, and is inconclusive if none of them shows the flaw.
func Withheld(ctx context.Context, env check.Env, claim check.Claim, why string) (check.Attempt, error) {
	exchange, err := env.SendProbe(ctx, claim.Template)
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
	return &gate.RefusedError{Rule: gate.RuleWrites,
		Reason: "a system file is named only to an input that is shown to read and not to write, and " + why}
}

// SeemsUnread reports whether an input is one that every request has, a header or a
// parameter's name, and shows no sign of being read. Only a deep scan probes those.
func SeemsUnread(s *check.Screening, mode spec.Mode) bool {
	in := s.Claim.Input
	return (in.In == endpoint.Header || in.IsName()) && s.Inert() && mode != spec.Deep
}

// SkipRareChecks reports whether an input gets no search for the rarer kinds of
// injection: it SeemsUnread, or is a cookie that is as idle, part of a login, or behind a firewall.
func SkipRareChecks(s *check.Screening, mode spec.Mode) bool {
	unreadCookie := s.Claim.Input.In == endpoint.Cookie && s.Inert() && mode != spec.Deep
	return s.Claim.Template.SignIn || behindFirewall(s) || SeemsUnread(s, mode) || unreadCookie
}

// behindFirewall reports whether quotes were rejected and a plain word was not. To try
// one syntax after another would then be a search for a way round the defence.
func behindFirewall(s *check.Screening) bool {
	status := s.Quoted.Status
	return (status == http.StatusForbidden || status == http.StatusNotAcceptable) && s.Marked.Status != status
}

var number = regexp.MustCompile(`^-?\d+(\.\d+)?$`)

// IsNumber reports whether a value could stand in code without quotes.
func IsNumber(value string) bool { return number.MatchString(value) }

// Differential shows a flaw when the reply to a probe holds some evidence, and the reply to its control does not.
type Differential struct {
	// Probe and Control are values for the claim's input.
	Probe, Control string
	// InProbe and InControl give the evidence that a reply holds, or "".
	InProbe, InControl func(*endpoint.Response) string
	// Doubt is for when both hold it.
	Doubt string
}

// Try sends the control only if the probe's reply holds the evidence. The caller adds a Detail.
func (d Differential) Try(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	probe, err := env.Send(ctx, claim.Probe(d.Probe))
	if err != nil {
		return check.Attempt{}, err
	}
	attempt := check.Attempt{Probe: probe, Evidence: d.InProbe(probe.Reply), Excerpt: check.EvidenceOnly}
	if attempt.Evidence == "" {
		return attempt, nil
	}
	control, err := env.Send(ctx, claim.Probe(d.Control))
	if err != nil {
		return check.Attempt{}, err
	}
	attempt.Control, attempt.Shown = &control, d.InControl(control.Reply) == ""
	if !attempt.Shown {
		attempt.Doubt = d.Doubt
	}
	return attempt, nil
}
