package ticket

import (
	"context"
	"errors"
	"fmt"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/platform/jobs"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// fileJob files the ticket of the fingerprint that is its subject. Its payload is the round.
const fileJob jobs.Kind = "ticket.file"

const (
	fileTimeout = 30 * time.Second
	// maxSetbacks, with pauses that double from a second up to maxPause, lasts over two hours.
	maxSetbacks = 14
	maxPause    = time.Hour
)

// Handlers returns the jobs that file tickets.
func (s Service) Handlers() map[jobs.Kind]jobs.Handler {
	return map[jobs.Kind]jobs.Handler{fileJob: jobs.WithPayload(s.file)}
}

// filing is one run of the job.
type filing struct {
	Service
	accountID string
	record    table.Record[stored]
}

func (s Service) file(ctx context.Context, job jobs.Job, round string) error {
	record, err := s.ticket(ctx, job.AccountID, job.Subject)
	if err != nil || record.Value.Status != Pending || record.Value.Round != round {
		return err
	}
	f := &filing{s, job.AccountID, record}
	if job.Attempts >= jobs.MaxAttempts { // or the ticket would be pending for good
		return f.fail(ctx, "this service kept failing; its operator's log says why")
	}
	link, err := f.attempt(ctx)
	if setback, ok := errors.AsType[*trackerError](err); ok && ctx.Err() == nil {
		return f.suffer(ctx, setback)
	} else if err != nil {
		return err
	}
	return f.succeed(ctx, link)
}

// attempt gives the link of the issue that it found or made. Neither tracker
// takes an idempotency key, so the doubt is stored before the issue is sent.
func (f *filing) attempt(ctx context.Context) (none finding.TicketLink, _ error) {
	ticket, caller := &f.record.Value, account.Operator(f.accountID)
	tracker, err := f.Tracker(ctx, caller, ticket.TrackerID)
	if err != nil {
		return none, ifDeleted(err, "its tracker")
	} else if tracker.Waiting != "" {
		return none, &trackerError{reason: "its tracker waits for an owner, because " + tracker.Waiting}
	}
	token, err := f.Sealer.Open(ctx, f.accountID, tracker.SealedToken)
	if err != nil {
		return none, err
	}
	remote := f.connect(tracker.Settings, string(token), fileTimeout)
	if err := remote.check(ctx); err != nil {
		return none, err
	}

	earlier := ticket.Doubt
	raised := uncertainSpan{First: f.Now()}
	if earlier != nil {
		// Taken before the look, which says nothing of what shows up while it runs.
		waited := f.Now().Sub(earlier.Last)
		if link, err := remote.find(ctx, ticket.Marker, earlier.First); err != nil || link != none {
			return link, err
		}
		if left := remote.lag() - waited; left > 0 {
			return none, f.postpone(ctx, min(max(waited, time.Second), left))
		}
		raised.First = earlier.First
	}

	detail, err := f.Findings.Get(ctx, caller, ticket.FindingID)
	if err != nil {
		return none, ifDeleted(err, "the finding's scan")
	}
	raised.Last, ticket.Doubt = f.Now(), &raised
	if err := f.save(ctx); err != nil {
		return none, err
	}
	link, err := remote.create(ctx, issueOf(detail, ticket.Marker, f.PublicURL))
	if setback, ok := errors.AsType[*trackerError](err); ok && !setback.uncertain {
		ticket.Doubt = earlier
	}
	return link, err
}

func ifDeleted(err error, what string) error {
	if problem.CodeOf(err) == problem.NotFound {
		return &trackerError{reason: what + " was deleted before the ticket was filed"}
	}
	return err
}

func (f *filing) save(ctx context.Context) error {
	put := f.record.Save()
	f.record = f.record.After(put)
	return f.Table.Write(ctx, put)
}

// suffer puts the ticket off, or fails it when waiting cannot help.
func (f *filing) suffer(ctx context.Context, setback *trackerError) error {
	ticket := &f.record.Value
	if !setback.temporary {
		return f.fail(ctx, setback.reason)
	}
	if ticket.Setbacks++; ticket.Setbacks == maxSetbacks {
		return f.fail(ctx, fmt.Sprintf("%s; that was the last of %d attempts", setback.reason, maxSetbacks))
	}
	ticket.DelayReason = setback.reason
	return f.postpone(ctx, max(setback.wait, min(time.Second<<(ticket.Setbacks-1), maxPause)))
}

func (f *filing) postpone(ctx context.Context, pause time.Duration) error {
	f.record.Value.NextAttemptAt = new(f.Now().Add(pause))
	return problem.First(f.save(ctx), jobs.Snooze(pause))
}

func (f *filing) fail(ctx context.Context, reason string) error {
	ticket := &f.record.Value
	ticket.Status, ticket.FailureReason, ticket.DelayReason, ticket.NextAttemptAt = Failed, reason, "", nil
	return f.save(ctx)
}

// succeed overwrites the row: once the issue exists, that is so whatever was stored meanwhile.
func (f *filing) succeed(ctx context.Context, link finding.TicketLink) error {
	ticket := &f.record.Value
	ticket.Status, ticket.Key, ticket.URL, ticket.DelayReason, ticket.Doubt = Created, link.Key, link.URL, "", nil
	ticket.NextAttemptAt = nil
	return table.Retry(ctx, func() error {
		ops := append(account.Itself(f.accountID).Did(f.Now(), account.TicketFiled, ticket.FindingID, link.Key), f.record.Overwrite())
		return f.Findings.SetTicket(ctx, f.accountID, ticket.Fingerprint, ticket.RequestedBy, &link, ops...)
	})
}
