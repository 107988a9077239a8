package check

import (
	"context"

	"assay/internal/scanner/endpoint"
)

// Quoting says which quotes upset an input's reply.
type Quoting struct {
	// Breaks is set when Quoted is answered neither as the baseline value nor as a made-up word is.
	Breaks bool
	// Single and Double are set when that quote does so alone.
	Single, Double bool
	// Refused is set instead when both do, in pairs too: the value is validated, or stands outside any quotes.
	Refused bool
}

// quotingOf costs up to three requests, and none unless the quotes broke the reply.
func quotingOf(ctx context.Context, env Env, s *Screening) (Quoting, error) {
	value := s.Claim.Value()
	if !s.Upsets(s.Quoted, value+Quotes+s.Marker) {
		return Quoting{}, nil
	}
	if s.Claim.Template.SignIn || s.Filtered(s.Quoted) != nil {
		return Quoting{Breaks: true}, nil
	}
	var failure error
	upsets := func(quotes string) bool {
		var reply *endpoint.Response
		if failure == nil {
			reply, failure = env.Sender.Send(ctx, s.Claim.Probe(value+quotes+s.Marker))
		}
		return failure == nil && s.Upsets(reply, value+quotes+s.Marker)
	}
	q := Quoting{Breaks: true, Single: upsets(`'`), Double: upsets(`"`)}
	if q.Single && q.Double && upsets(`''""`) {
		q = Quoting{Breaks: true, Refused: true}
	}
	return q, failure
}
