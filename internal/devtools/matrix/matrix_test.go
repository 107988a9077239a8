//go:build unix && !race

package matrix

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/spec"
)

var (
	count   = flag.Int("cells", 32, "the number of flawed cells")
	seed    = flag.Uint64("seed", 1, "chooses the cells")
	only    = flag.String("only", "", "a regular expression: scan only the cells whose description it matches")
	mode    = flag.String("mode", string(spec.Standard), "the scans' mode")
	twins   = flag.Bool("twins", true, "scan the sound twins too")
	report  = flag.Bool("report", false, "print the figures and the misses")
	logFile = flag.String("log", "", "a file for every value that reached the sink of a missed, costly or falsely reported cell")
)

// sideBySide is the number of scans at a time. Most of a scan's time is spent in waiting.
const sideBySide = 24

// mostRequests are what a sound input should cost. It is only reported, since a reply that is late by chance is followed up.
var mostRequests = map[spec.Mode]int{spec.Quick: 25, spec.Standard: 60}

type measured struct {
	cell         Cell
	flawed, twin Outcome
}

func TestMatrix(t *testing.T) {
	slow.Test(t)
	engines, err := Start(t.Context())
	if errors.Is(err, ErrNotInstalled) {
		t.Skipf("the matrix needs the interpreters that docs/testing.md lists: %v", err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := engines.Close(); err != nil {
			t.Error(err)
		}
	})
	cells, err := Draw(t.Context(), engines, *seed, *count)
	if err != nil {
		t.Fatal(err)
	}
	chosen := regexp.MustCompile(*only)
	all := measure(t, engines, slices.DeleteFunc(cells, func(c Cell) bool { return !chosen.MatchString(c.String()) }))

	var missed []string
	var log strings.Builder
	costly := 0
	for _, m := range all {
		for version, o := range map[string]Outcome{"the cell": m.flawed, "the twin": m.twin} {
			if len(o.False) > 0 || len(o.Damage) > 0 {
				t.Errorf("%s %s: reported %q, damaged by %q", version, m.cell, o.False, o.Damage)
				fmt.Fprintf(&log, "== wrong: %s\n%s\n", m.cell, strings.Join(o.Log, "\n"))
			}
		}
		if most, bounded := mostRequests[spec.Mode(*mode)]; bounded && m.twin.Requests > most {
			costly++
			fmt.Fprintf(&log, "== costly: %s\n%s\n", m.cell, strings.Join(m.twin.Log, "\n"))
		}
		if !m.flawed.Found {
			missed = append(missed, m.cell.String())
			fmt.Fprintf(&log, "== missed: %s\n%s\n", m.cell, strings.Join(m.flawed.Log, "\n"))
		}
	}
	slices.Sort(missed)
	if *logFile != "" {
		if err := os.WriteFile(*logFile, []byte(log.String()), 0o600); err != nil {
			t.Error(err)
		}
	}
	if *report {
		fmt.Println(strings.Join(missed, "\n"))
		printFigures(all)
		fmt.Printf("%d cost more than %d.\n", costly, mostRequests[spec.Mode(*mode)])
	}
	// A small sample may hold more than its share of the kinds that are known to be missed, and a busy machine upsets some delays.
	if allowed := max(len(all)/10, 8); len(missed) > allowed && spec.Mode(*mode) != spec.Quick {
		t.Errorf("%d of %d cells were missed", len(missed), len(all))
		if !*report {
			t.Log(strings.Join(missed, "\n"))
		}
	}
}

func measure(t *testing.T, engines *Engines, cells []Cell) []measured {
	all, turns := make([]measured, len(cells)), make(chan struct{}, sideBySide)
	scan := func(c Cell, flawed bool) Outcome {
		o, err := c.Scan(t.Context(), engines, spec.Mode(*mode), flawed)
		if err != nil {
			t.Errorf("%s: %v", c, err)
		}
		return o
	}
	var running sync.WaitGroup
	for i, c := range cells {
		turns <- struct{}{}
		running.Go(func() {
			defer func() { <-turns }()
			if all[i] = (measured{cell: c, flawed: scan(c, true)}); *twins {
				all[i].twin = scan(c, false)
			}
		})
	}
	running.Wait()
	return all
}

func printFigures(all []measured) {
	cells, found, counted, requests, most := map[string]int{}, map[string]int{}, 0, 0, 0
	for _, m := range all {
		counted, requests, most = counted+min(m.twin.Requests, 1), requests+m.twin.Requests, max(most, m.twin.Requests)
		for _, dimension := range append(m.cell.Dimensions(), "total") {
			if strings.HasPrefix(dimension, "sink=") {
				continue
			}
			if cells[dimension]++; m.flawed.Found {
				found[dimension]++
			}
		}
	}
	for _, dimension := range slices.Sorted(maps.Keys(cells)) {
		fmt.Printf("%-42s %4d of %4d  %5.1f%%\n", dimension, found[dimension], cells[dimension],
			100*float64(found[dimension])/float64(cells[dimension]))
	}
	fmt.Printf("Of %d sound inputs, the costliest took %d requests and the average one %d.\n", counted, most, requests/max(counted, 1))
}
