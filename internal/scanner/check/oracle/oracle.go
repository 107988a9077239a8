// Package oracle holds what the checks for injection share: which inputs and requests may get which
// probes, and the proofs by a parser's error, by true and false conditions, by a computed echo, by a
// delay and by a callback. A check gives each its Payloads.
package oracle

import (
	"context"
	_ "embed"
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

// Shell is the check for commands. Once it has found its flaw, another language's signs could name or overwrite files.
const Shell = "command-injection"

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

// SystemFiles are by platform: unix, linux, windows and java.
var SystemFiles = check.MustDecode[map[string]SystemFile](systemFiles)

// NoSystemFile is the error of a check that left out its probes for a system file. why is a clause.
func NoSystemFile(why string) error {
	return &gate.RefusedError{Rule: gate.RuleWrites,
		Reason: "a system file is named only to an input that is shown to read and not to write, and " + why}
}

// IsAmbient reports whether an input goes with a request whether or not the route reads it:
// a common header, a cookie or a parameter's name.
func IsAmbient(in endpoint.Input) bool {
	return in.IsCommonHeader() || in.In == endpoint.Cookie || in.IsName()
}

// SeemsUnread reports whether an input IsAmbient and shows no sign of being read. Only a deep scan probes those in full.
func SeemsUnread(s *check.Screening, mode spec.Mode) bool {
	return IsAmbient(s.Claim.Input) && s.Inert() && mode != spec.Deep
}

// What keeps a check from seeing its flaw.
const (
	OnLogin check.Skipped = "A form with a password gets few probes, so that no account is locked. Review by hand how its fields are used."
	InQuick check.Skipped = "A quick scan leaves out techniques that the flaw may need: use mode standard."
	NoMatch check.Skipped = "The value selects nothing, and no probe may select other records through this request. " +
		"If the input is looked up, give a value that matches a record as test data in the instructions."
)

// Obstacle is a check.Skipped if an input gets no search for the rarer kinds of injection: it is part of a login, or
// a filter rejects quotes. To try one syntax after another would then be a search for a way round the defence.
func Obstacle(s *check.Screening) error {
	if s.Claim.Template.SignIn {
		return OnLogin
	}
	return s.Filtered(s.Quoted)
}

// Unmatched is NoMatch if only a condition that widens could show a flaw, and the request may get none.
func Unmatched(s *check.Screening, mode spec.Mode) error {
	if s.ValueMatters || OnlyReads(s.Claim.Template) || SeemsUnread(s, mode) {
		return nil
	}
	return NoMatch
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
