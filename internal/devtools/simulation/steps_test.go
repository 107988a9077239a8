//go:build !race

package simulation_test

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/pipeline"
	"assay/internal/platform"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// workflow is the workflow port. It only remembers executions: the seed says when each takes a step.
type workflow struct {
	running []*execution
	// past holds where executions stood when they took a step.
	past []execution
}

type execution struct {
	platform.Execution
	phase, failures int
}

func (f *workflow) Start(_ context.Context, started platform.Execution) error {
	if !slices.ContainsFunc(f.running, func(e *execution) bool { return e.Execution == started }) {
		f.running = append(f.running, &execution{Execution: started})
	}
	return nil
}

func (f *workflow) Stop(_ context.Context, stopped platform.Execution) error {
	f.running = slices.DeleteFunc(f.running, func(e *execution) bool { return e.Execution == stopped })
	return nil
}

// step does for an execution what one turn of the state machine does.
func (w *world) step(e *execution) {
	const maxFailures = 6
	w.tally.steps++
	at := *e
	w.workflow.past = append(w.workflow.past, at)
	w.act("step "+string(spec.Phases[at.phase]), at.ScanID, func() {
		next, err := w.work(at)
		over := false
		switch {
		case w.actor().dead && w.chance(0.3): // and the execution with it, which only the watcher notices
			over = true
		case err != nil:
			if e.failures++; e.failures >= maxFailures {
				_ = w.troubled.Scans.Fail(w.Context(), e.Execution, scan.ReasonFor(spec.Phases[at.phase], err)) // or else the watcher ends it
				over = true
			}
		case next == pipeline.Stop, next == pipeline.Advance && at.phase == len(spec.Phases)-1:
			over = true
		case next == pipeline.Advance:
			e.phase, e.failures = max(e.phase, at.phase+1), 0
		}
		if over {
			w.workflow.running = slices.DeleteFunc(w.workflow.running, func(other *execution) bool { return other == e })
		}
	})
}

// repeatStep is a step that is delivered again, to which no workflow listens.
func (w *world) repeatStep(at execution) {
	w.tally.repeatedSteps++
	w.act("step again "+string(spec.Phases[at.phase]), at.ScanID, func() { _, _ = w.work(at) })
}

func (w *world) work(at execution) (next pipeline.Next, err error) {
	owner, _ := w.calm.Scans.Get(w.Context(), account.Operator(at.AccountID), at.ScanID) // a deleted one is the pipeline's to notice
	if owner.Origin != w.site {
		w.tally.realSteps++
		if next, err = w.pipeline.Step(w.Context(), at.Execution, spec.Phases[at.phase]); err != nil &&
			strings.HasPrefix(err.Error(), "panic: ") {
			w.Error(err)
		}
		return next, err
	}
	lease, err := w.troubled.Scans.Claim(w.Context(), at.Execution, spec.Phases[at.phase])
	switch {
	case errors.Is(err, scan.ErrLeaseLost):
		return pipeline.Stop, nil
	case errors.Is(err, scan.ErrPhaseOver):
		return pipeline.Advance, nil
	case err != nil:
		return "", err
	}
	if next, err = w.script(lease); errors.Is(err, scan.ErrLeaseLost) {
		return pipeline.Continue, nil
	}
	return next, err
}

// script makes the calls of a real step, with no scanner. Validation takes two steps, and the checkpoint says which is next.
func (w *world) script(lease scan.Lease) (pipeline.Next, error) {
	const halfway = "halfway"
	ctx, s := w.Context(), w.troubled
	checkpoint, err := lease.Checkpoint(ctx)
	if err != nil {
		return "", err
	}
	var snapshot scan.Snapshot
	var proved []outcome.Finding
	var retests []outcome.Retest
	if lease.Scan.Phase == spec.Validation {
		present, mended := flawsOf(lease.Scan)
		if proved = present; string(checkpoint) != halfway {
			proved, mended, snapshot.Checkpoint = present[:len(present)/2], nil, []byte(halfway)
		}
		for _, gone := range mended {
			retests = append(retests,
				outcome.Retest{Key: finding.Fingerprint(lease.Scan.Application, gone.Replayable()), Result: outcome.Fixed, Origin: gone.Origin})
		}
	}
	if err := s.Findings.Record(ctx, lease, proved); err != nil {
		return "", err
	}
	if err := s.Findings.RecordRetests(ctx, lease, []string{w.site}, retests); err != nil {
		return "", err
	}
	ended := func(current *scan.Scan) {
		current.Run.Unsaved, current.Run.Working, current.Run.Deaths = false, false, 0
	}
	if err := lease.Save(ctx, snapshot, ended); err != nil || snapshot.Checkpoint != nil {
		return pipeline.Continue, err
	}
	return pipeline.Advance, lease.FinishPhase(ctx)
}

// flawsOf gives what a scripted scan finds, and what it finds gone. Its name decides, so flaws come and go between scans.
func flawsOf(owner scan.Scan) (present, mended []outcome.Finding) {
	bits, count := crc32.ChecksumIEEE([]byte(owner.Name)), 3
	if bits>>28 == 1 { // more than one transaction holds
		count = 18
	}
	for i, flaw := range harness.Copies(harness.Advised(owner.Origin, outcome.ModelAdvice{}), count) {
		if flaw.Title = fmt.Sprint("Flaw ", i); bits>>i&3 == 0 {
			mended = append(mended, flaw)
		} else {
			present = append(present, flaw)
		}
	}
	return present, mended
}
