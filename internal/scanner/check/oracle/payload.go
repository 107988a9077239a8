package oracle

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
)

// Payload is one probe of an oracle. Its name is a claim's Technique, so it never changes.
type Payload struct {
	Name string
	// Pattern is the whole value. VALUE stands for the baseline value and WORD for the scan's marker; each oracle has further capitals.
	Pattern, Control string
	// From is the shallowest mode that sends it, if that is not quick.
	From spec.Mode
	// Needs are signs that must all hold. When lists cases, of which one must hold unless the scan is deep: each is signs with spaces between.
	Needs []Sign
	When  []string
	// Unread is set when an input that SeemsUnread gets it too.
	Unread bool

	// Widens, Adds, Equals and Wording are those of a Comparison, and Echo that of its Conditions.
	Widens, Adds, Equals bool
	Wording, Echo        string
}

// Payloads are in the order in which they are tried.
type Payloads []Payload

// Sign is something that a screening shows of an input. With no- before it, it is its absence.
type Sign string

// Hinted is for a check that finds an input's name or value telling.
const Hinted Sign = "hinted"

// SignIf gives the sign if it holds, and else one that no payload names.
func SignIf(holds bool, sign Sign) Sign {
	if holds {
		return sign
	}
	return ""
}

// identifiers matches a value that could name columns or variables.
var identifiers = regexp.MustCompile(`^[-+]?[\pL\w.,: ]+$`)

// numbers matches one that needs no quotes: a number, a list of them, or a date, which reads as a subtraction.
var numbers = regexp.MustCompile(`^-?\d+(\.\d+)?([-,]\d+)*$`)

func signsOf(env check.Env, s *check.Screening) []Sign {
	value := s.Claim.Value()
	return []Sign{
		SignIf(numbers.MatchString(value), "number"),
		SignIf(identifiers.MatchString(value) && !numbers.MatchString(value) && !strings.Contains(value, env.Marker), "identifier"),
		SignIf(strings.Contains(value, "/"), "path"),
		SignIf(OnlyReads(s.Claim.Template), "reads"),
		SignIf(s.Capped, "capped"),
		SignIf(SeemsUnread(s, env.Mode), "unread"),
		SignIf(s.Reflected, "reflected"),
		SignIf(s.ValueMatters, "selects"),
		SignIf(!s.ValueMatters && !s.Quoting.Breaks, "blind"),
		SignIf(s.Unsteady, "unsteady"),
		SignIf(s.Quoting.Breaks, "breaks"),
		SignIf(s.Quoting.Single, "single"),
		SignIf(s.Quoting.Double, "double"),
		SignIf(s.Quoting.Refused, "refuses-quotes"),
	}
}

func allHold(wanted, signs []Sign) bool {
	return !slices.ContainsFunc(wanted, func(sign Sign) bool {
		name, absent := strings.CutPrefix(string(sign), "no-")
		return slices.Contains(signs, Sign(name)) == absent
	})
}

func (p Payload) suits(signs []Sign) bool {
	return len(p.When) == 0 || slices.ContainsFunc(p.When, func(when string) bool {
		var wanted []Sign
		for sign := range strings.FieldsSeq(when) {
			wanted = append(wanted, Sign(sign))
		}
		return allHold(wanted, signs)
	})
}

// For names the payloads that a screening calls for. Its error is InQuick if the mode leaves one out.
func (all Payloads) For(env check.Env, s *check.Screening, more ...Sign) (names []string, leftOut error) {
	signs, unread := append(signsOf(env, s), more...), SeemsUnread(s, env.Mode)
	// On a page that changes by itself, only a status rules out that the refusal was chance.
	takesNoQuotes := s.Quoting.Refused && (len(s.Noise) == 0 || s.Quoted.Status != s.Baseline.Status)
	for _, p := range all {
		switch {
		case !allHold(p.Needs, signs), unread && (s.Covered || !p.Unread), s.Capped && !slices.Contains(p.When, "capped"):
		case env.Mode == spec.Deep:
			names = append(names, p.Name)
		case p.From == spec.Deep, !p.suits(signs), takesNoQuotes && strings.ContainsAny(p.Pattern, check.Quotes):
		case env.Mode == spec.Quick && unread:
		case env.Mode == spec.Quick && p.From == spec.Standard:
			leftOut = InQuick
		default:
			names = append(names, p.Name)
		}
	}
	return names, leftOut
}

func (all Payloads) search(ctx context.Context, env check.Env, checkID string, kind check.Kind, s *check.Screening,
	signs []Sign) ([]check.Candidate, error) {
	names, leftOut := all.For(env, s, signs...)
	found, err := check.FirstShown(ctx, env, checkID, kind, s.Claim, names)
	if len(found) > 0 {
		return found, nil
	}
	return nil, check.Gravest(err, leftOut)
}

// Find gives the payload with this name.
func (all Payloads) Find(name string) (Payload, bool) {
	return check.Find(all, func(p Payload) bool { return p.Name == name })
}

// Fill writes the claim's value and the scan's marker into a pattern. It comes last, so that the value stays as it is.
func Fill(pattern string, env check.Env, claim check.Claim) string {
	return strings.NewReplacer("VALUE", claim.Value(), "WORD", env.Marker).Replace(pattern)
}
