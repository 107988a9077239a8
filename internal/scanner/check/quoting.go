package check

import (
	"context"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/diff"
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
	quoted := []*endpoint.Response{s.Quoted}
	upsets := func(quotes string) bool {
		var reply *endpoint.Response
		if failure == nil {
			reply, failure = env.Sender.Send(ctx, s.Claim.Probe(value+quotes+s.Marker))
		}
		quoted = append(quoted, reply)
		return failure == nil && s.Upsets(reply, value+quotes+s.Marker)
	}
	q := Quoting{Breaks: true, Single: upsets(`'`), Double: upsets(`"`)}
	if q.Single && q.Double && upsets(`''""`) && differAlways(quoted, []*endpoint.Response{s.Baseline, s.Marked, s.Again}) {
		q = Quoting{Breaks: true, Refused: true}
	}
	return q, failure
}

// differAlways reports whether all replies of one group hold something that none of the other does, which content at random seldom will.
func differAlways(a, b []*endpoint.Response) bool {
	only := func(own, others []*endpoint.Response) bool {
		common := diff.ContentOf(own[0])
		for _, reply := range own[1:] {
			common = common.Intersect(diff.ContentOf(reply))
		}
		for _, reply := range others {
			common = common.Minus(diff.ContentOf(reply))
		}
		return len(common) > 0
	}
	return only(a, b) || only(b, a)
}
