package jobs_test

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"assay/internal/devtools/faulty"
	"assay/internal/platform"
	"assay/internal/platform/jobs"
	"assay/internal/platform/local"
	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
)

type rig struct {
	*testing.T
	clock  porttest.Clock
	faults faulty.Injector
	worker jobs.Worker
	runs   atomic.Int32
}

// newRig enqueues one job, whose nth run ends as result says.
func newRig(t *testing.T, result func(n int32) error) *rig {
	r := &rig{T: t}
	store := porttest.Must(local.Open(t.Context(), t.TempDir(), r.clock.Now))
	t.Cleanup(func() { porttest.OK(t, store.Close()) })
	r.worker = jobs.Worker{
		Table: r.faults.Wrap(platform.Ports{Table: store.Table}).Table, Clock: r.clock.Now, Logger: slog.New(slog.DiscardHandler),
		Handlers: map[jobs.Kind]jobs.Handler{"test": func(context.Context, jobs.Job) error { return result(r.runs.Add(1)) }},
	}
	porttest.OK(t, store.Table.Write(t.Context(), jobs.Enqueue("test", "acct", "subject", r.clock.Now())))
	return r
}

func (r *rig) due() []table.Key {
	return porttest.Must(jobs.Due(r.Context(), r.worker.Table, r.clock.Now()))
}

// drain runs what is due, hour after hour, until nothing is.
func (r *rig) drain() {
	for keys := r.due(); len(keys) > 0; keys = r.due() {
		porttest.OK(r, r.worker.Run(r.Context(), keys[0]))
		r.clock.Advance(time.Hour)
	}
}

func succeed(int32) error { return nil }

func TestOneOfManyWorkersRunsAJob(t *testing.T) {
	r := newRig(t, succeed)
	key := r.due()[0]
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if err := r.worker.Run(t.Context(), key); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	r.clock.Advance(time.Hour)
	if r.runs.Load() != 1 || len(r.due()) != 0 {
		t.Fatalf("%d runs, and %d jobs left", r.runs.Load(), len(r.due()))
	}
}

func TestAPoisonedJobIsSetAside(t *testing.T) {
	r := newRig(t, func(n int32) error {
		if n%2 == 0 {
			panic("poison")
		}
		return errors.New("poison")
	})
	r.drain()
	abandoned := porttest.Must(table.Values[jobs.Job](t.Context(), r.worker.Table, table.Query{Partition: jobs.AbandonedPartition("acct")}))
	if r.runs.Load() != jobs.MaxAttempts || len(abandoned) != 1 {
		t.Fatalf("%d runs, abandoned %v", r.runs.Load(), abandoned)
	}
}

func TestSnoozingUsesNoAttempts(t *testing.T) {
	const snoozes = 2 * jobs.MaxAttempts
	r := newRig(t, func(n int32) error {
		if n <= snoozes {
			return jobs.Snooze(time.Minute)
		}
		return nil
	})
	if r.drain(); r.runs.Load() != snoozes+1 {
		t.Fatalf("%d runs", r.runs.Load())
	}
}

func TestAJobSurvivesAFaultAtAnyCall(t *testing.T) {
	for _, fault := range []faulty.Fault{faulty.Before, faulty.After} {
		for n, hit := 1, true; hit; n++ {
			r := newRig(t, succeed)
			key := r.due()[0]
			hit = false
			r.faults.Use(faulty.Nth(n, fault, &hit))
			err := r.worker.Run(t.Context(), key)
			r.faults.Use(nil)
			r.clock.Advance(jobs.Lease)
			if r.drain(); r.runs.Load() == 0 || (err != nil) != hit {
				t.Errorf("fault %s call %d: %d runs, error %v", fault, n, r.runs.Load(), err)
			}
		}
	}
}

func TestBreakLeasesFreesTheJobOfADeadWorker(t *testing.T) {
	r := newRig(t, succeed)
	key := r.due()[0]
	var hit bool
	r.faults.Use(faulty.Nth(2, faulty.After, &hit)) // the worker takes the lease, and never learns it
	if err := r.worker.Run(t.Context(), key); err == nil || len(r.due()) != 0 {
		t.Fatalf("Run = %v, and the job is not held", err)
	}
	porttest.OK(t, r.worker.BreakLeases(t.Context()))
	if len(r.due()) != 1 {
		t.Fatal("the job is still held")
	}
}
