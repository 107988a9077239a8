//go:build !race

package simulation_test

import (
	"slices"

	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
)

var slotsKey = table.Key{Partition: "service", Sort: "slots"}

// slots is the stored row of what runs.
type slots struct {
	Running []struct {
		ScanID string `json:"scan_id"`
	}
	Line []string
}

func value[T any](w *world, key table.Key) T {
	return porttest.Must(table.LoadOrNew[T](w.Context(), w.rows, key)).Value
}

func values[T any](w *world, partition string) []T {
	return porttest.Must(table.Values[T](w.Context(), w.rows, table.Query{Partition: partition}))
}

// checkSlotsAfter checks the slots at every write that changes a scan's status, and not only when all is over.
func (w *world) checkSlotsAfter(ops []table.Op) {
	for _, c := range w.customers {
		if slices.ContainsFunc(ops, func(op table.Op) bool { return op.Row.Partition == c.AccountID+"#scans" || op.Row.Key == slotsKey }) {
			w.checkSlots()
			return
		}
	}
}

// checkSlots requires that the queues hold just the queued scans, and the slots just the running ones, within every limit.
func (w *world) checkSlots() {
	var running, held []string
	for _, c := range w.customers {
		ids := map[scan.Status][]string{}
		for _, s := range w.scans(c) {
			ids[s.Status] = append(ids[s.Status], s.ID)
		}
		if queue := value[[]string](w, table.Key{Partition: c.AccountID, Sort: "queue"}); !sameItems(queue, ids[scan.Queued]) {
			w.Errorf("the queue holds %q, and %q are queued", queue, ids[scan.Queued])
		}
		if len(ids[scan.Running]) > c.concurrency {
			w.Errorf("%d scans run on a plan for %d", len(ids[scan.Running]), c.concurrency)
		}
		running = append(running, ids[scan.Running]...)
	}
	for _, slot := range value[slots](w, slotsKey).Running {
		held = append(held, slot.ScanID)
	}
	if !sameItems(held, running) || len(held) > maxRunning {
		w.Errorf("%q hold the %d slots, and %q run", held, maxRunning, running)
	}
}

func sameItems(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}
