package check

import (
	"bytes"
	"html"
	"slices"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/errorpage"
)

const (
	// answerShare allows for results that have partly changed.
	answerShare = 1.0 / 3
	// maxTextHashes is enough for most pages whole, since a notice may be a single line.
	maxTextHashes = 256
)

// Effect is what an input did to the reply when its flaw was found. A route
// whose work has stopped hides the flaw just as a fix does, but loses this too.
type Effect struct {
	// Selects is set when another value changed the reply by more than an echo,
	// and Echoes when another value came back.
	Selects bool `json:"selects,omitempty"`
	Echoes  bool `json:"echoes,omitempty"`
	// Answer samples what the baseline value showed and another did not.
	Answer Digest `json:"answer,omitempty"`
	// Text is what a reader saw beside another value, kept if that selected nothing.
	Text Digest `json:"text,omitempty"`
	// Misses is set when another value was not found, and Miss is then that reply.
	Misses bool   `json:"misses,omitempty"`
	Miss   Digest `json:"miss,omitempty"`
	// ErrorPhrases holds the errorpage.Phrases that the working route showed.
	ErrorPhrases []string `json:"trouble,omitempty"`
}

// effectOf takes the second reply to the baseline request, to leave out what changes by itself.
func effectOf(s *Screening) Effect {
	effect := Effect{Selects: s.ValueMatters, Echoes: s.Reflected, ErrorPhrases: errorpage.Phrases(s.Baseline)}
	if address := s.Claim.Template.URL; !effect.Selects {
		effect.Text = TextDigestOf(s.Marked, address, "").first(maxTextHashes)
	} else if errorpage.IsNotFound(s.Marked.Status) {
		effect.Misses, effect.Miss = true, DigestOf(s.Marked, address, s.Marker).Sample()
	}
	if !effect.Selects && !effect.Echoes {
		return effect
	}
	digest := func(reply *endpoint.Response) Digest { return DigestOf(reply, s.Claim.Template.URL, "") }
	answer := digest(s.Baseline).Minus(digest(s.Marked))
	answer = answer.Minus(answer.Minus(digest(s.Again)))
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

// IsMiss reports whether a reply is the one that the working route gave for a record that does not exist.
func (e Effect) IsMiss(exchange Exchange) bool {
	now := DigestOf(exchange.Reply, exchange.Request.URL, "")
	// Where the reply repeats the value, that line was left out of the record.
	return e.Misses && errorpage.IsNotFound(exchange.Reply.Status) && e.Miss.Minus(now).Len() == 0 &&
		(e.Miss.Len() > 0 || now.Len() == 0)
}

// TextChange gives what the page said for an earlier claim, and what it says now besides. Both
// are empty if the input selects what is shown, which proves by itself that the route works.
func (s *Screening) TextChange(earlier Claim) (was, added Digest) {
	address := earlier.Template.URL
	switch {
	case s.ValueMatters || earlier.Effect.Selects || s.Capped:
		return nil, nil
	case earlier.Effect.Text.Len() > 0:
		return earlier.Effect.Text, TextDigestOf(s.Marked, address, "").newSince(earlier.Effect.Text, maxTextHashes)
	default:
		return earlier.Digest, TextDigestOf(s.Baseline, address, earlier.Value()).newSince(earlier.Digest, MaxHashes)
	}
}
