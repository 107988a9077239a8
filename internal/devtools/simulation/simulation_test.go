//go:build !race

package simulation_test

import (
	"flag"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/domain/scan"
)

var (
	first = flag.Uint64("first", 0, "the first seed")
	seeds = flag.Uint64("seeds", 40, "how many seeds to run; a single one that fails prints its moves")
)

const (
	moves = 350
	// realEvery is how often a seed has scans that run the scanner.
	realEvery = 8
	// batch bounds memory: a parallel test, and so its world, is kept until its parent ends.
	batch = 20
)

func simulate(t *testing.T, seed uint64) *world {
	w := newWorld(t, seed)
	defer func() {
		if t.Failed() && *seeds == 1 {
			t.Log("\n" + strings.Join(w.trace, "\n"))
		} else if t.Failed() {
			t.Logf("for its moves: make faults FIRST=%d SEEDS=1", seed)
		}
	}()
	w.storm(moves)
	w.drain()
	w.check()
	return w
}

func TestNothingIsLostDoubledOrLeakedUnderFaults(t *testing.T) {
	slow.Test(t)
	debug.SetGCPercent(400) // the heap is small, and all garbage
	var mu sync.Mutex
	var total tally
	t.Cleanup(func() {
		fmt.Printf("%d seeds: %s\n", *seeds, total.summary())
		if *seeds >= 40 && !t.Failed() && slices.ContainsFunc(total.figures(), func(f figure) bool { return *f.count == 0 }) {
			t.Error("some kind of move or outcome never came about, so it was not tested")
		}
	})
	for from, end := *first, *first+*seeds; from < end; from += batch {
		t.Run(fmt.Sprint("from=", from), func(t *testing.T) {
			for seed := from; seed < min(from+batch, end); seed++ {
				t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
					t.Parallel()
					w := simulate(t, seed)
					mu.Lock()
					defer mu.Unlock()
					total.add(w.tally)
				})
			}
		})
	}
}

// In these, a press of Rescan runs again after its scan was deleted. They hold only while the moves stay as they are.
func TestSeedsThatOnceFailed(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	for _, seed := range []uint64{241, 917} {
		simulate(t, seed)
	}
}

func TestASeedReplays(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	once, again := simulate(t, 1).trace, simulate(t, 1).trace
	for i := range min(len(once), len(again)) {
		if once[i] != again[i] {
			t.Fatalf("after\n%s\none run went on with %q, and the other with %q", strings.Join(once[max(0, i-10):i], "\n"), once[i], again[i])
		}
	}
}

// tally counts what a run did, and what it checked.
type tally struct {
	moves, requests, jobs, steps, realSteps                         int
	faults, deaths, pauses                                          int
	repeatedRequests, repeatedJobs, repeatedSteps                   int
	completed, stopped                                              int
	reports, scheduledRuns, tickets, deliveries, repeatedDeliveries int
}

type figure struct {
	name  string
	count *int
}

func (t *tally) figures() []figure {
	return []figure{
		{"requests", &t.requests}, {"jobs", &t.jobs}, {"steps", &t.steps}, {"steps of the pipeline itself", &t.realSteps},
		{"faults", &t.faults}, {"deaths", &t.deaths}, {"interruptions", &t.pauses},
		{"repeated requests", &t.repeatedRequests}, {"repeated jobs", &t.repeatedJobs}, {"repeated steps", &t.repeatedSteps},
		{"scans completed", &t.completed}, {"scans cancelled or failed", &t.stopped}, {"reports", &t.reports},
		{"scheduled runs", &t.scheduledRuns},
		{"tickets", &t.tickets}, {"deliveries", &t.deliveries}, {"repeated deliveries", &t.repeatedDeliveries},
	}
}

func (t *tally) count(status scan.Status) {
	if status == scan.Completed {
		t.completed++
	} else {
		t.stopped++
	}
}

func (t *tally) add(other tally) {
	for i, f := range other.figures() {
		*t.figures()[i].count += *f.count
	}
}

func (t *tally) summary() string {
	var parts []string
	for _, f := range t.figures() {
		parts = append(parts, fmt.Sprint(*f.count, " ", f.name))
	}
	return strings.Join(parts, ", ")
}
