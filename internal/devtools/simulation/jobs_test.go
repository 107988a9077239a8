//go:build !race

package simulation_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"assay/internal/platform/jobs"
	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
)

// followJobs keeps a decoded copy of the jobs' rows, which every move looks through.
func (w *world) followJobs(ops []table.Op) {
	for _, op := range ops {
		if op.Action == table.Delete {
			delete(w.waiting, op.Row.Key)
		} else if strings.HasPrefix(op.Row.Partition, jobs.PartitionPrefix) {
			w.waiting[op.Row.Key] = porttest.Must(table.Decode[jobs.Job](op.Row))
		}
	}
}

// allJobs gives them in order of creation.
func (w *world) allJobs() []table.Record[jobs.Job] {
	return slices.SortedFunc(maps.Values(w.waiting), func(a, b table.Record[jobs.Job]) int { return cmp.Compare(a.Value.ID, b.Value.ID) })
}

func (w *world) dueJobs() []table.Record[jobs.Job] {
	now := w.now()
	return slices.DeleteFunc(w.allJobs(), func(job table.Record[jobs.Job]) bool { return !jobs.IsDue(job.Key, now) })
}

func (w *world) runJob(job table.Record[jobs.Job]) {
	w.tally.jobs++
	if job.Value.Kind == "chat.await" { // which would otherwise spend its first ten seconds in real time
		w.pass(11 * time.Second)
	}
	w.act("job "+string(job.Value.Kind), job.Value.Subject, func() {
		_ = w.worker.Run(w.Context(), job.Key) // its row stays, or its lease runs out
	})
	w.pastJobs = append(w.pastJobs, job.Value)
}

// repeatJob is a worker that took a job's lease, and comes to the work only after another has done it.
func (w *world) repeatJob(job jobs.Job) {
	w.tally.repeatedJobs++
	job.Attempts, job.Leased = job.Attempts+1, true
	w.act("job again "+string(job.Kind), job.Subject, func() {
		_ = w.worker.Handlers[job.Kind](w.Context(), job) // it has no lease, so its result counts for nothing
	})
}

// standing are the jobs that wait for a date, and so are still there when all work is done.
var standing = []jobs.Kind{"chat.weekly", "schedule.due", "report.purge"}

// drain runs jobs and steps, and moves the clock, until none is left but the standing ones.
func (w *world) drain() {
	for range 3000 {
		if due := w.dueJobs(); len(due) > 0 {
			w.runJob(pick(w, due))
		} else if len(w.workflow.running) > 0 {
			w.step(pick(w, w.workflow.running))
		} else if !w.awaitNextJob() {
			return
		}
	}
	w.Fatalf("the work does not end: %+v", w.allJobs())
}

func (w *world) awaitNextJob() (found bool) {
	waiting := slices.DeleteFunc(w.allJobs(), func(job table.Record[jobs.Job]) bool {
		return job.Value.Attempts == 0 && slices.Contains(standing, job.Value.Kind)
	})
	if len(waiting) == 0 {
		return false
	}
	var due int64
	porttest.Must(fmt.Sscanf(slices.MinFunc(waiting,
		func(a, b table.Record[jobs.Job]) int { return cmp.Compare(a.Key.Sort, b.Key.Sort) }).Key.Sort, "%d", &due))
	w.pass(time.UnixMilli(due).Sub(w.now()))
	return true
}
