package pipeline

import (
	"context"
	"errors"
	"log/slog"
	"reflect"
	"slices"
	"sync"
	"time"

	"assay/internal/domain/scan"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner"
)

// errCeilingsChanged ends a step early, so that the next one works under the new ceilings.
var errCeilingsChanged = errors.New("the target's ceilings changed")

// savingTime bounds what a step stores after its work.
const savingTime = time.Minute

// step is one stretch of work under one lease.
type step struct {
	Pipeline
	lease      scan.Lease
	authorised scan.Authorisation
	scanner    *scanner.Scan
	log        *slog.Logger
	began      time.Time
	// confirmed and rejected are the rules that the application remembers.
	confirmed, rejected []spec.Rule

	// storing is held by whoever stores while the scanner works.
	storing sync.Mutex
	// recorded and retested count the scanner's results that are stored, and reported is the last progress stored.
	recorded, retested int
	reported           outcome.Progress
	// cleanedUp is set once the step has tried to remove the scan's records.
	cleanedUp bool
	// worked is set once the scanner has run for as long as it was meant to, and released once the scan's row says that the step is over.
	worked, released bool
}

// work runs the scanner until the phase is done or the step's time is up, and stores what it learned.
func (p Pipeline) work(ctx context.Context, lease scan.Lease) (done bool, err error) {
	s := &step{Pipeline: p, lease: lease, log: p.service.Logger.With("scan_id", lease.Scan.ID, "phase", lease.Scan.Phase)}
	defer s.release(ctx)
	if err := s.open(ctx); err != nil {
		return false, err
	}
	defer s.scanner.Close()

	done, err = s.run(ctx)
	s.worked = err == nil

	// Work that was interrupted is saved too, but must not hold up a shutdown for long.
	lasting := context.WithoutCancel(ctx)
	s.cleanUpIfCancelled(lasting)
	saving, cancel := context.WithTimeout(lasting, savingTime)
	defer cancel()
	recordErr := s.record(saving)
	if saveErr := problem.First(s.save(saving, true), recordErr); saveErr != nil {
		return false, saveErr
	}
	s.released = true
	if errors.Is(err, errCeilingsChanged) {
		return false, nil
	}
	return done, err
}

// release keeps a step that failed, or was interrupted before it had begun, from counting as one that died.
func (s *step) release(ctx context.Context) {
	if s.released {
		return
	}
	releasing, cancel := context.WithTimeout(context.WithoutCancel(ctx), savingTime)
	defer cancel()
	if err := s.lease.Release(releasing); err != nil && !errors.Is(err, scan.ErrLeaseLost) {
		s.log.WarnContext(ctx, "a step's end could not be stored", "error", err)
	}
}

func (s *step) open(ctx context.Context) (err error) {
	owner := s.lease.Scan
	if s.authorised, err = s.service.Scans.Authorise(ctx, owner); err != nil {
		return err
	}
	checkpoint, err := s.lease.Checkpoint(ctx)
	if err != nil {
		return err
	}
	sharing, err := s.lease.Check(ctx)
	if err != nil {
		return err
	}
	// The host's other scans slow down at their next poll, and only then is there room for this one.
	if sharing > 1 && checkpoint == nil && !pause(ctx, s.timing.Poll) {
		return ctx.Err()
	}
	var earlier []outcome.Earlier
	if owner.Phase == spec.Validation && !owner.DryRun {
		if earlier, err = s.service.Findings.Earlier(ctx, owner, s.authorised); err != nil {
			return err
		}
	}
	if s.components, err = s.suppliedComponents(ctx); err != nil {
		return err
	}
	if s.confirmed, s.rejected, err = s.service.Findings.DecidedRules(ctx, owner); err != nil {
		return err
	}
	if err := s.openScanner(checkpoint); err != nil {
		return err
	}
	if earlier != nil {
		s.scanner.Recall(earlier)
	}
	s.scanner.SharePace(sharing)
	return nil
}

func (s *step) openScanner(checkpoint []byte) (err error) {
	owner, env := s.lease.Scan, s.scannerEnv(s.authorised, s.log)
	env.Allowance = s.service.Accounts.Allowance(owner.AccountID)
	env.Save = s.saveNow
	spent := scanner.Spent{Requests: owner.Work.Requests, Elapsed: owner.Run.Elapsed, ModelTokens: owner.Work.ModelTokens}
	cfg := s.authorised.Spec
	cfg.Confirmed, cfg.Rejected = s.confirmed, s.rejected
	s.scanner, err = scanner.Open(cfg, env, checkpoint, spent)
	s.began = time.Now()
	return err
}

// run has the scanner work beside two helpers, either of which can stop it.
// They are apart so that a slow save cannot delay the news of a cancel.
func (s *step) run(ctx context.Context) (bool, error) {
	working, stop := context.WithCancelCause(ctx)
	var helpers sync.WaitGroup
	defer helpers.Wait()
	defer stop(nil)
	helpers.Go(func() { stop(s.watchLease(working)) })
	helpers.Go(func() { stop(s.keepRecords(working)) })

	done, err := s.scanner.Run(working, s.lease.Scan.Phase, s.began.Add(s.timing.Step))
	if cause := context.Cause(working); cause != nil {
		return false, cause
	}
	return done, err
}

// watchLease returns when the step must stop sending: its lease is lost, or can no longer be confirmed.
func (s *step) watchLease(ctx context.Context) error {
	const unconfirmedFor = 2 * time.Second
	for confirmed := time.Now(); pause(ctx, s.timing.Poll); {
		checking, cancel := context.WithTimeout(ctx, unconfirmedFor)
		sharing, err := s.lease.Check(checking)
		cancel()
		if err == nil {
			confirmed = time.Now()
			s.scanner.SharePace(sharing)
		} else if errors.Is(err, scan.ErrLeaseLost) || time.Since(confirmed) >= unconfirmedFor {
			return err
		}
	}
	return nil
}

// keepRecords stores findings and progress at every poll. At every checkpoint
// it also asks again whether the scan is permitted. A failed write waits for the next turn.
func (s *step) keepRecords(ctx context.Context) error {
	for saved := time.Now(); pause(ctx, s.timing.Poll); {
		s.storing.Lock()
		err := s.record(ctx)
		if err == nil && time.Since(saved) < s.timing.Save {
			err = s.report(ctx)
		} else if err == nil {
			if err = s.save(ctx, false); err == nil {
				saved, err = time.Now(), s.reauthorise(ctx)
			}
		}
		s.storing.Unlock()
		if errors.Is(err, scan.ErrLeaseLost) || errors.Is(err, errCeilingsChanged) || finalReason(err) != "" {
			return err
		}
		if err != nil && ctx.Err() == nil {
			s.log.WarnContext(ctx, "progress could not be stored", "error", err)
		}
	}
	return nil
}

// saveNow stores a checkpoint that the scanner cannot go on without.
func (s *step) saveNow(ctx context.Context) error {
	s.storing.Lock()
	defer s.storing.Unlock()
	if err := s.record(ctx); err != nil {
		return err
	}
	return s.save(ctx, false)
}

func (s *step) reauthorise(ctx context.Context) error {
	current, err := s.service.Scans.Authorise(ctx, s.lease.Scan)
	if err == nil && !reflect.DeepEqual(current.Spec, s.authorised.Spec) {
		return errCeilingsChanged
	}
	return err
}

func (s *step) record(ctx context.Context) error {
	retests := s.scanner.Retests() // first, so that the findings are no older
	found := s.scanner.Findings()
	if err := s.service.Findings.Record(ctx, s.lease, found[s.recorded:]); err != nil {
		return err
	}
	s.recorded = len(found)
	if err := s.service.Findings.RecordRetests(ctx, s.lease, s.authorised.Origins(), retests[s.retested:]); err != nil {
		return err
	}
	s.retested = len(retests)
	return nil
}

func (s *step) report(ctx context.Context) error {
	progress := s.scanner.Progress()
	if reflect.DeepEqual(progress, s.reported) {
		return nil
	}
	err := s.lease.Commit(ctx, func(current *scan.Scan) ([]table.Op, error) {
		s.stamp(current, progress)
		return nil, nil
	})
	if err == nil {
		s.reported = progress
	}
	return err
}

func (s *step) snapshot() (scan.Snapshot, error) {
	checkpoint, err := s.scanner.Checkpoint()
	coverage := s.scanner.Coverage()
	return scan.Snapshot{
		Checkpoint: checkpoint, Coverage: coverage, Ledger: scan.LedgerOf(coverage, s.scanner.Inputs()), Endpoints: s.scanner.Endpoints(),
		Transcript: s.scanner.Transcript(), Requests: s.scanner.RequestLog(), NeedsCleanUp: s.scanner.NeedsCleanUp() && !s.cleanedUp,
		Unconfirmed: s.scanner.Unconfirmed(),
	}, err
}

func (s *step) save(ctx context.Context, last bool) error {
	defer s.scanner.ReserveForSnapshot()()
	snapshot, err := s.snapshot()
	if err != nil {
		return err
	}
	return s.lease.Save(ctx, snapshot, func(current *scan.Scan) {
		s.stamp(current, s.scanner.Progress())
		if current.Run.Unsaved, current.Run.Working = !last, !last; s.worked {
			current.Run.Deaths = 0
		}
		current.Warnings = slices.Concat(s.authorised.Warnings(), snapshot.Coverage.Warnings)
		current.NoteNotApplied(snapshot.Coverage.NotApplied)
		current.Unconfirmed = lists.Map(snapshot.Unconfirmed, func(u outcome.Unconfirmed) string { return u.Rule.ID() })
	})
}

func (s *step) stamp(current *scan.Scan, progress outcome.Progress) {
	// Tokens fall when a call uses less than it reserved, but never below what earlier steps left on the row.
	progress.ModelTokens = max(progress.ModelTokens, s.lease.Scan.Work.ModelTokens)
	current.Advance(progress)
	current.Run.Elapsed = s.lease.Scan.Run.Elapsed + time.Since(s.began)
	current.Writes, current.Limits = s.authorised.Spec.Writes, s.authorised.Spec.Limits
	current.AllowsWrites = current.AllowsWrites || len(s.authorised.Spec.AllowWrites) > 0
}
