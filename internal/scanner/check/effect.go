package check

import (
	"bytes"
	"html"
	"slices"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/errorpage"
)

// answerShare allows for results that have partly changed.
const answerShare = 1.0 / 3

// Effect is what an input did to the reply when its flaw was found. A route
// whose work has stopped hides the flaw just as a fix does, but loses this too.
type Effect struct {
	// Selects is set when another value changed the reply by more than an echo,
	// and Echoes when another value came back.
	Selects bool `json:"selects,omitempty"`
	Echoes  bool `json:"echoes,omitempty"`
	// Answer samples what the baseline value showed and another did not.
	Answer Digest `json:"answer,omitempty"`
	// ErrorPhrases holds the errorpage.Phrases that the working route showed.
	ErrorPhrases []string `json:"trouble,omitempty"`
}

// effectOf takes the second reply to the baseline request, to leave out what changes by itself.
func effectOf(s *Screening, again *endpoint.Response) Effect {
	effect := Effect{Selects: s.ValueMatters, Echoes: s.Reflected, ErrorPhrases: errorpage.Phrases(s.Baseline)}
	if !effect.Selects && !effect.Echoes {
		return effect
	}
	digest := func(reply *endpoint.Response) Digest { return DigestOf(reply, s.Claim.Template.URL, "") }
	answer := digest(s.Baseline).Minus(digest(s.Marked))
	answer = answer.Minus(answer.Minus(digest(again)))
	if effect.Selects {
		// An echo of the value outlasts the results beside it, so it must not vouch for them.
		for _, value := range slices.Compact([]string{s.Claim.Value(), html.EscapeString(s.Claim.Value())}) {
			body := bytes.ReplaceAll(s.Marked.Body, []byte(s.Marker), []byte(value))
			answer = answer.Minus(digest(&endpoint.Response{Status: s.Marked.Status, Header: s.Marked.Header, Body: body}))
		}
	}
	effect.Answer = answer.Sample()
	return effect
}

// KeepsEffect reports whether the input still does what it did for an earlier
// claim, or the baseline value at least shows what it showed.
func (s *Screening) KeepsEffect(earlier Claim) bool {
	was, now := earlier.Effect, DigestOf(s.Baseline, earlier.Template.URL, "")
	switch {
	case s.ValueMatters || was.Answer.ShareIn(now) >= answerShare:
		return true
	case was.Selects:
		return false
	default:
		// Dropping an echo is a fix, if nothing has come in its place.
		return !was.Echoes || s.Reflected || now.Minus(earlier.Digest).Len() == 0
	}
}
