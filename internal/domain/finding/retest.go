package finding

import (
	"cmp"
	"context"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/jobs"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
)

// RetestJob replays the proof of the finding that is its subject, and ends in FinishRetest.
const RetestJob jobs.Kind = "finding.retest"

// RetestRequest is what a retest does differently from its finding's scan.
type RetestRequest struct {
	AllowWrites []string `json:"allow_writes,omitempty" doc:"Up to 20 routes to allow besides the scan's, for this retest only. The target's ceiling for writes must be all."`
}

// RetestRequestOf reads a RetestJob's. That of an earlier version has none.
func RetestRequestOf(job jobs.Job) (RetestRequest, error) {
	if job.Payload == nil {
		return RetestRequest{}, nil
	}
	return jobs.PayloadOf[RetestRequest](job)
}

// Retest has a finding's proof replayed, with its scan's scope and its application's login,
// under today's permission. It waits a little for the result: if that has not
// come, the finding's RetestAsked is still set.
func (s Service) Retest(ctx context.Context, caller account.Caller, id string, request RetestRequest) (_ Finding, err error) {
	const patience = 8 * time.Second
	if err := caller.May(ctx, s.Table, account.FindingRetested); err != nil {
		return Finding{}, err
	}
	if request.AllowWrites, err = scan.RetestRoutes(request.AllowWrites); err != nil {
		return Finding{}, err
	}
	found, err := s.One(ctx, caller, id)
	if err != nil {
		return Finding{}, err
	}
	owner, err := s.ScanOf(ctx, caller, found.Sighting)
	if err != nil {
		return Finding{}, err
	}
	authorised, err := s.Scans.AuthoriseRetest(ctx, owner, request.AllowWrites)
	if err == nil && len(request.AllowWrites) > 0 {
		err = authorised.CheckAllowWrites()
	}
	if err != nil {
		return Finding{}, err
	}
	if err := s.askRetest(ctx, caller, found, request); err != nil {
		return Finding{}, err
	}
	for began, pause := time.Now(), 50*time.Millisecond; ; pause = min(pause*3/2, time.Second) {
		select {
		case <-ctx.Done():
			return Finding{}, ctx.Err()
		case <-time.After(pause):
		}
		if found, err = s.One(ctx, caller, id); err != nil || found.Triage.RetestAsked == nil || time.Since(began) > patience {
			return found, err
		}
	}
}

func (s Service) askRetest(ctx context.Context, caller account.Caller, found Finding, request RetestRequest) error {
	return s.amend(ctx, caller.AccountID, []string{found.Fingerprint}, func(ledger *ledger) ([]table.Op, error) {
		ledger.triage(found.Fingerprint).RetestAsked = new(s.Now())
		return append(caller.Did(s.Now(), account.FindingRetested, found.ID(), strings.Join(request.AllowWrites, ", ")),
			jobs.EnqueueWith(RetestJob, caller.AccountID, found.ID(), request, s.Now())), nil
	})
}

// FinishRetest stores a retest's result. Vulnerable reopens a fixed finding, and Fixed closes an open one.
func (s Service) FinishRetest(ctx context.Context, accountID string, found Finding, result outcome.Retest) error {
	const by = "retest"
	owner, err := s.ScanOrNone(ctx, account.Operator(accountID), found.Sighting)
	if problem.UnlessMissing(err) != nil {
		return err
	}
	onTarget, err := s.Scans.IsOfSavedTarget(ctx, owner)
	if err != nil {
		return err
	}
	scanID := cmp.Or(found.ScanID, owner.ID)
	return s.amend(ctx, accountID, []string{found.Fingerprint}, func(ledger *ledger) ([]table.Op, error) {
		triage, now := ledger.triage(found.Fingerprint), s.Now()
		triage.RetestAsked, triage.LastRetest = nil, &Retest{Result: result.Result, At: now, Origin: found.Origin, Reason: result.Reason}
		triage.noteFix(*triage.LastRetest, scanID)
		event := triage.tested(*triage.LastRetest, by)
		if onTarget {
			event = cmp.Or(event, triage.testedOnTarget(*triage.LastRetest, by))
		}
		if event == nil {
			event = &Event{At: now, By: by, Action: Retested, To: triage.StatusOn(found.Origin, now), Origin: found.Origin,
				Notes: string(result.Result)}
		}
		ledger.note(found.Fingerprint, event)
		opened := Opened{At: now}
		opened.noteRelapse(found.ID(), event)
		return opened.announce(accountID, scanID), nil
	})
}

// DropRetest withdraws the retest of a finding whose scan was deleted meanwhile.
func (s Service) DropRetest(ctx context.Context, accountID, findingID string) error {
	_, fingerprint, _ := parseID(findingID)
	return s.amend(ctx, accountID, []string{fingerprint}, func(ledger *ledger) ([]table.Op, error) {
		ledger.triage(fingerprint).RetestAsked = nil
		return nil, nil
	})
}
