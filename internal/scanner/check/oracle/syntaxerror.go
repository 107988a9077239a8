package oracle

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/prefilter"
)

// SyntaxError is the proof that a value reaches the parser of one language. The parser's
// message only shows that a value was refused, since several parsers word theirs alike.
type SyntaxError struct {
	// Name is that of its kind.
	Name, Language string
	Message        *regexp.Regexp
	Techniques     map[string]StraySyntax
	Excerpt        check.Excerpt
}

// StraySyntax is a technique of a SyntaxError.
type StraySyntax struct {
	// Stray has special characters that break the syntax, and the same made harmless. Mended says how.
	Stray  Ending
	Mended string
	// Grammar rules out the other parsers that those characters break: any but the language's own
	// accepts both texts of an ending, or neither. One must fit the place where the value lands.
	Grammar []Ending
}

// Ending is a text that breaks the syntax when it follows a value, and a like text that does not.
// WORD stands for a marker.
type Ending struct{ Broken, Valid string }

// Kind gives the kind of proof.
func (c SyntaxError) Kind() check.Kind { return c.kind(true) }

// Search tries the techniques in turn, since the control of one that does not fit may only fail with another message.
// Where each request creates a record, it leaves the grammar to validation.
func (c SyntaxError) Search(ctx context.Context, env check.Env, checkID string, s *check.Screening,
	techniques ...string) ([]check.Candidate, error) {
	var searches []func() ([]check.Candidate, error)
	for _, technique := range techniques {
		searches = append(searches, func() ([]check.Candidate, error) {
			return check.FirstShown(ctx, env, checkID, c.kind(!s.Capped), s.Claim, []string{technique})
		})
	}
	return check.FirstProved(ctx, searches...)
}

// In gives the parser's whole message, or "" if the reply has none.
func (c SyntaxError) In(reply *endpoint.Response) string {
	text := reply.Text()
	if !prefilter.MayMatch(c.Message, text) {
		return ""
	}
	at := c.Message.FindStringIndex(text)
	if at == nil {
		return ""
	}
	return messageAround(text, at[0], at[1], strings.Contains(reply.MediaType(), "json"))
}

func (c SyntaxError) kind(withGrammar bool) check.Kind {
	return check.Kind{Name: c.Name, Version: 1, Try: func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
		t, known := c.Techniques[claim.Technique]
		if !known {
			return check.Attempt{}, claim.UnknownTechnique()
		}
		attempt, err := c.compare(ctx, env, claim, t.Stray.with(env.FreshMarker()))
		if err != nil || !attempt.Shown || !withGrammar {
			return attempt, err
		}
		for _, ending := range t.Grammar {
			ending = ending.with(env.Marker)
			if grammar, err := c.compare(ctx, env, claim, ending); err != nil {
				return check.Attempt{}, err
			} else if grammar.Shown {
				attempt.Excerpt = c.Excerpt
				attempt.Detail = fmt.Sprintf("The probe ends the value with stray characters, and its reply holds a syntax error. "+
					"The control adds %s, and its reply holds none. The ending %s is accepted and %s is not, so the parser is that of %s.",
					t.Mended, strings.TrimSpace(ending.Valid), strings.TrimSpace(ending.Broken), c.Language)
				return attempt, nil
			}
		}
		return check.Attempt{Probe: attempt.Probe, Suspect: true, Doubt: "Stray characters cause a syntax error, but the replies did not " +
			"follow the grammar of " + c.Language + ", so the value may reach a shell or another interpreter."}, nil
	}}
}

func (e Ending) with(marker string) Ending {
	return Ending{strings.ReplaceAll(e.Broken, "WORD", marker), strings.ReplaceAll(e.Valid, "WORD", marker)}
}

func (c SyntaxError) compare(ctx context.Context, env check.Env, claim check.Claim, ending Ending) (check.Attempt, error) {
	return Differential{
		Probe: claim.Value() + ending.Broken, InProbe: c.In,
		Control: claim.Value() + ending.Valid, InControl: c.In,
		Doubt: "The syntax error shows for the control as well as for the probe.",
	}.Try(ctx, env, claim)
}
