//go:build !race

package simulation_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"assay/internal/devtools/faulty"
	"assay/internal/platform/jobs"
)

// weather is how hard a run is on the service. The zero value is calm.
type weather struct {
	// faultRate, deathRate and pauseRate are shares of the port calls.
	faultRate, deathRate, pauseRate float64
	// actors holds the one that is running last, and before it those that it has interrupted.
	actors []*actor
}

// actor is one request, one run of a job, or one step.
type actor struct {
	// random is its own, so that how many calls it makes changes nothing for the others.
	random *rand.Rand
	// subject is the id of the record that it works on, if that is known.
	subject string
	// dead fails every further call: the process is gone, with whatever it held.
	dead bool
	// alone is set where calls come from a server's goroutine, which must not take others' turns.
	alone bool
}

func (w *world) actor() *actor { return w.actors[len(w.actors)-1] }

func (w *world) note(format string, args ...any) {
	w.trace = append(w.trace, strings.Repeat("    ", len(w.actors))+fmt.Sprintf(format, args...))
}

// act runs do as an actor.
func (w *world) act(what, subject string, do func()) {
	w.note("%s %s", w.now().Format("15:04:05"), what)
	w.actors = append(w.actors, &actor{subject: subject, random: rand.New(rand.NewPCG(w.random.Uint64(), 2))})
	do()
	w.actors = w.actors[:len(w.actors)-1]
}

func (w *world) chooseFault(call string) faulty.Fault {
	a := w.actor()
	if a.dead {
		return faulty.Before
	}
	fault := faulty.Before + faulty.Fault(a.random.IntN(2))
	switch draw := a.random.Float64(); {
	case draw < w.deathRate:
		a.dead = true
		w.tally.deaths++
		w.note("dies %s %s", fault, call)
	case draw < w.deathRate+w.faultRate:
		w.tally.faults++
		w.note("fails %s %s", fault, call)
	default:
		return faulty.None
	}
	return fault
}

// meanwhile may hold an actor up while others move, now and then for longer than its lease.
func (w *world) meanwhile(call string) {
	const deepest = 3
	if call == "table.Query" || call == "blobs.Get" { // reports and exports make these from several goroutines
		return
	}
	a, rate := w.actor(), w.pauseRate
	if call == "table.Get" { // most races lie between a read and its write
		rate /= 4
	}
	if a.dead || a.alone || len(w.actors) == deepest || a.random.Float64() >= rate {
		return
	}
	w.tally.pauses++
	w.note("waits before %s", call)
	turns := 1 + w.random.IntN(4)
	if w.chance(0.15) {
		w.pullAway(a.subject)
		turns += 8
	}
	if w.chance(0.1) {
		w.pass(jobs.Lease + time.Second)
		turns += 12
	}
	for range turns {
		w.move()
	}
}

// storm makes moves with faults, and then ends the faults.
func (w *world) storm(moves int) {
	w.faultRate, w.deathRate, w.pauseRate = pick(w, []float64{0.005, 0.02, 0.05, 0.1}), pick(w,
		[]float64{0, 0.002, 0.01}), pick(w, []float64{0, 0.02, 0.08})
	w.faults.Use(w.chooseFault)
	for w.tally.moves < moves {
		w.move()
	}
	w.faults.Use(nil)
	w.weather = weather{}
	w.receiverDown.Store(false)
}

func (w *world) move() {
	w.tally.moves++
	w.pass(time.Duration(w.random.IntN(1500)) * time.Millisecond)
	w.receiverDown.Store(w.chance(0.1))
	due := w.dueJobs()
	switch draw := w.random.IntN(100); {
	case draw < 5 && len(w.pastJobs) > 0:
		w.repeatJob(pick(w, w.pastJobs))
	case draw < 8 && len(w.workflow.past) > 0:
		w.repeatStep(pick(w, w.workflow.past))
	case draw < 9:
		w.pass(time.Duration(w.random.IntN(240)) * time.Second)
	case draw < 30 && len(w.workflow.running) > 0:
		w.step(pick(w, w.workflow.running))
	case draw < 83 && len(due) > 0:
		job := pick(w, due)
		if w.runJob(job); w.chance(0.08) {
			w.repeatJob(job.Value)
		}
	default:
		w.operate(pick(w, w.customers))
	}
}

func (w *world) pass(d time.Duration) {
	w.elapsed.Add(int64(d))
	w.excuseLateRequests()
}
