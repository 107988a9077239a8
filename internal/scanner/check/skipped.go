package check

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

// Skipped is the error of a check that could not have seen its flaw, or found nothing to test.
// It is a whole sentence, with the remedy.
type Skipped string

func (s Skipped) Error() string { return string(s) }

// CutOff is for a flaw that may show in the part of a reply that was not read.
const CutOff Skipped = "A reply was cut off, and the flaw could show in the rest. Give the route values that make its reply shorter."

// IsSkipped reports whether err is a Skipped.
func IsSkipped(err error) bool {
	_, skipped := errors.AsType[Skipped](err)
	return skipped
}

// Gravest gives the first error that is a failure, or else the first Skipped.
func Gravest(errs ...error) error {
	if failure, failed := Find(errs, func(err error) bool { return err != nil && !IsSkipped(err) }); failed {
		return failure
	}
	skipped, _ := Find(errs, IsSkipped)
	return skipped
}

// Inapplicable is what an Endpoint check returns for a template that cannot have its flaw. That leaves
// nothing untested, so it is nil, unless the check applies to no route of the scan at all.
// Each test of routes has a message of its own, and is run once.
func (e Env) Inapplicable(applies func(crawl.Route) bool, nowhere Skipped) error {
	if e.Surface == nil {
		return nil
	}
	remembered, _ := e.Surface.applies.Load(nowhere)
	somewhere, known := remembered.(bool)
	if !known {
		somewhere = slices.ContainsFunc(e.Surface.Routes, func(r crawl.Route) bool { return r.NotTested == "" && applies(r) })
		e.Surface.applies.Store(nowhere, somewhere)
	}
	if somewhere {
		return nil
	}
	return nowhere
}

// SkippedInDoubt gives the kind for a search in which an attempt that cannot tell either way is no test.
// The remedy is empty if the doubt names it.
func (k Kind) SkippedInDoubt(remedy string) Kind {
	try := k.Try
	k.Try = func(ctx context.Context, env Env, claim Claim) (Attempt, error) {
		attempt, err := try(ctx, env, claim)
		if err == nil && !attempt.Shown && !attempt.Suspect && attempt.Doubt != "" {
			err = Skipped(strings.TrimSpace(attempt.Doubt + " " + remedy))
		}
		return attempt, err
	}
	return k
}

// InputFunc is a Check.Input.
type InputFunc = func(ctx context.Context, env Env, screening *Screening) ([]Candidate, error)

// ReadsReplies is for a search that looks for its flaw in the bodies of replies. If it finds
// nothing, it is Skipped when a reply was cut off, or a filter turned one of its probes away.
func ReadsReplies(search InputFunc) InputFunc {
	return func(ctx context.Context, env Env, s *Screening) ([]Candidate, error) {
		watch := &replyWatch{next: env.Sender, screening: s}
		if s.Baseline.Truncated || s.Marked.Truncated || s.Quoted.Truncated {
			watch.skipped = CutOff
		}
		env.Sender = watch
		found, err := search(ctx, env, s)
		if len(found) > 0 || s.Capped {
			return found, err
		}
		return nil, Gravest(err, watch.skipped)
	}
}

// Filtered is Skipped if a filter turned away the probe that got this reply, and nil if a plain word fares no better.
func (s *Screening) Filtered(reply *endpoint.Response) error {
	if status := reply.Status; status != s.Marked.Status && (status == http.StatusForbidden || status == http.StatusNotAcceptable) {
		return Skipped(fmt.Sprintf("A probe was turned away with status %d and a plain word was not, as a filter would do. "+
			"Let the scanner through the filter, or give the header that it requires in headers.", status))
	}
	return nil
}

type replyWatch struct {
	next      gate.Sender
	screening *Screening
	skipped   error
}

func (w *replyWatch) Send(ctx context.Context, req endpoint.Request) (*endpoint.Response, error) {
	reply, err := w.next.Send(ctx, req)
	switch {
	case err != nil || w.skipped != nil:
	case reply.Truncated:
		w.skipped = CutOff
	default:
		w.skipped = w.screening.Filtered(reply)
	}
	return reply, err
}
