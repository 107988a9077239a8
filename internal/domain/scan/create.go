package scan

import (
	"context"
	"slices"
	"sync"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform"
	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Create queues a scan. A request that is refused stores nothing.
func (s Service) Create(ctx context.Context, caller account.Caller, request Request) (Scan, error) {
	made, err := s.Submit(ctx, caller, request)
	return made.Scan, err
}

// Start is where a scan comes from, other than its request. Any of it may be empty.
type Start struct {
	// SourceID is the scan that it repeats, and whose webhooks it inherits unless it has its own.
	SourceID      string
	ApplicationID string
	// Until is the end of its time window.
	Until time.Time
	// Refusal is why it cannot run. It is then stored as failed, so that those who follow its scans hear of that.
	Refusal string
}

// isFirst reports whether the request was written for this scan, and so is refused where a repeated one would run lower.
func (s Start) isFirst() bool { return s.SourceID == "" && s.ApplicationID == "" }

// Created is a new scan and its webhooks.
type Created struct {
	Scan
	Webhooks []ShownWebhook
	// sweep is the job that removes the sealed request, unless the scan's row follows it.
	sweep table.Op
}

// Submit is Create for a caller that can show the secrets that were chosen for webhooks.
func (s Service) Submit(ctx context.Context, caller account.Caller, request Request) (Created, error) {
	return s.create(ctx, caller, Start{}, func() (stored, error) {
		return stored{Request: request, OwnWebhooks: true}, request.checkUsedByType()
	})
}

// Rescan queues a scan with the request and the webhooks of an earlier one. Where
// a ceiling has fallen since, it runs lower and says so.
func (s Service) Rescan(ctx context.Context, caller account.Caller, sourceID string, overrides Overrides) (Scan, error) {
	made, err := s.create(ctx, caller, Start{SourceID: sourceID}, func() (stored, error) {
		source, err := s.ConfigurationOf(ctx, caller, sourceID)
		if err != nil {
			return stored{}, err
		}
		return source.request.overriddenBy(s.Scanner, overrides)
	})
	return made.Scan, err
}

func (s Service) create(ctx context.Context, caller account.Caller, start Start, read func() (stored, error)) (Created, error) {
	var drafted Created
	// Contention for the queue repeats the transaction, and not the requests to the target.
	draft := sync.OnceValue(func() error {
		request, err := read()
		if err == nil {
			drafted, err = s.draft(ctx, caller, start, request)
		}
		return err
	})
	load := func(id string) (Created, error) {
		earlier, err := s.Get(ctx, caller, id)
		if err != nil {
			return Created{}, err
		}
		webhooks, err := s.Webhooks(ctx, caller, id, table.Window{Page: 1, Limit: MaxWebhooks})
		slices.Reverse(webhooks.Items)
		return Created{Scan: earlier, Webhooks: webhooks.Items}, err
	}
	made, err := account.CreateOnce(ctx, s.Table, caller, account.ScanCreated, load, func() (Created, error) {
		if err := draft(); err != nil {
			return Created{}, err
		}
		return drafted, s.enqueue(ctx, caller, drafted)
	})
	// After an internal fault the row may exist all the same, and then needs its request.
	unused := err == nil && made.ID != drafted.ID || err != nil && problem.CodeOf(err) != problem.Internal
	if drafted.ID != "" && unused {
		if err := s.Blobs.Delete(ctx, Folder(caller.AccountID, drafted.ID)); err != nil {
			s.Logger.WarnContext(ctx, "the sealed request of a scan that was not created stays until its sweep", "scan_id", drafted.ID, "error", err)
		}
	}
	return made, err
}

// draft keeps webhooks out of the sealed request, so that a deleted one leaves nothing behind.
func (s Service) draft(ctx context.Context, caller account.Caller, start Start, request stored) (drafted Created, err error) {
	if request.OwnWebhooks {
		drafted.Webhooks, err = s.draftWebhooks(ctx, caller, request.Webhooks)
	} else {
		drafted.Webhooks, err = s.inheritWebhooks(ctx, caller, start.SourceID)
	}
	if err != nil {
		return drafted, err
	}
	request.Webhooks, request.OwnWebhooks = nil, false
	if drafted.Scan, err = s.draftScan(ctx, caller, start, &request); err != nil {
		return drafted, err
	}
	for i := range drafted.Webhooks {
		drafted.Webhooks[i].ScanID = drafted.ID
	}
	// The job comes first, so that no credentials stay behind if the row is never written.
	drafted.sweep = s.sweepLater(drafted.Scan, Deletion{})
	if err := s.Table.Write(ctx, drafted.sweep); err != nil {
		return drafted, err
	}
	if len(request.uploaded) > 0 {
		if err := platform.PutDocument(ctx, s.Blobs, baselineBlob(drafted.Scan), request.uploaded); err != nil {
			return drafted, err
		}
	}
	return drafted, platform.PutDocument(ctx, s.SealedBlobs(caller.AccountID), requestBlob(drafted.Scan), request)
}

// draftScan checks a request, puts it in the form to be sealed, and returns the row to go with it.
func (s Service) draftScan(ctx context.Context, caller account.Caller, start Start, request *stored) (_ Scan, err error) {
	if err := request.normalise(); err != nil {
		return Scan{}, err
	}
	group, err := s.GroupNamed(ctx, caller.AccountID, request.Application)
	if err != nil {
		return Scan{}, err
	}
	if request.uploaded, err = s.checkBaseline(ctx, caller, request.Request, group); err != nil {
		return Scan{}, err
	}
	id := ids.New(IDPrefix)
	authorised := request.unauthorised()
	if start.Refusal == "" {
		if authorised, err = s.chooseAddress(ctx, caller.AccountID, id, *request, start.isFirst()); err != nil {
			return Scan{}, err
		}
	}
	request.Target, request.Scope.Origins = authorised.Spec.Target, authorised.Spec.Scope.Origins
	hide, origin := request.redactor(s.Scanner), authorised.Start.Origin()
	request.Name = hide(request.Name)
	drafted := Scan{
		ID: id, AccountID: caller.AccountID, ParentID: start.SourceID, CreatedBy: caller.Actor, CreatedAt: s.Now(),
		Target: origin + hide(authorised.Start.Rest), Origin: origin, Servers: serversOf(authorised.Origins()...),
		Mode: request.Mode, Type: request.Type, DryRun: request.DryRun,
		Name: request.Name, Application: group.applicationOn(origin), ApplicationID: start.ApplicationID, Project: request.Project,
		Writes: authorised.Spec.Writes, Limits: authorised.Spec.Limits, Warnings: authorised.Warnings(), Status: Queued,
	}
	if drafted.Application != request.Application {
		drafted.ApplicationName = request.Application
	}
	if start.Refusal != "" {
		drafted.Status, drafted.FailureReason, drafted.StartedAt, drafted.EndedAt = Failed, start.Refusal, new(s.Now()), new(s.Now())
	} else if !start.Until.IsZero() {
		drafted.Window = &Window{EndsAt: start.Until}
	}
	return drafted, nil
}

func (s Service) enqueue(ctx context.Context, caller account.Caller, drafted Created) error {
	scan := drafted.Scan
	following, err := s.follow(ctx, scan)
	if err != nil {
		return err
	}
	hooked := lists.Map(drafted.Webhooks, func(w ShownWebhook) account.Change {
		return account.Change{Action: account.WebhookCreated, Subject: w.ID, Detail: w.destination()}
	})
	ops := caller.DidAll(s.Now(), account.Change{Action: account.ScanCreated, Subject: scan.ID, Detail: scan.Target}, hooked...)
	if len(drafted.Webhooks) > 0 {
		webhooks := lists.Map(drafted.Webhooks, func(shown ShownWebhook) Webhook { return shown.Webhook })
		ops = append(ops, table.NewRecord(webhooksKey(scan.AccountID, scan.ID), Webhooks(webhooks)).Save())
	}
	if scan.Window != nil {
		ops = append(ops, jobs.Enqueue(windowJob, scan.AccountID, scan.ID, scan.Window.EndsAt))
	}
	latest, err := s.noteLatest(ctx, scan)
	if err != nil {
		return err
	}
	return s.Table.Write(ctx, append(slices.Concat(ops, latest, following),
		table.NewRecord(scanKey(scan.AccountID, scan.ID), scan).Save(),
		scan.summary().Overwrite(),
		table.Increment(totalKey(scan.AccountID), 1),
		jobs.Withdraw(drafted.sweep))...)
}

// follow gives the operations that put a new scan in the queue, or announce that it has failed already.
func (s Service) follow(ctx context.Context, scan Scan) ([]table.Op, error) {
	if scan.Status.Ended() {
		return []table.Op{jobs.Enqueue(EndedJob, scan.AccountID, scan.ID, s.Now())}, nil
	}
	waiting, err := table.LoadOrNew[queue](ctx, s.Table, queueKey(scan.AccountID))
	if err != nil {
		return nil, err
	}
	if len(waiting.Value) >= maxWaiting {
		return nil, problem.New(problem.RateLimited, "%d scans are already waiting: let some finish, or cancel them", maxWaiting)
	}
	waiting.Value = append(waiting.Value, scan.ID)
	return []table.Op{waiting.Save(), jobs.Enqueue(admitJob, scan.AccountID, "", s.Now())}, nil
}
