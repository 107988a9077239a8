package memory

import (
	"context"
	"math"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"time"
)

const (
	// heapLimit leaves room under 512 MB for the program's own pages, and for the database's.
	heapLimit = 350 << 20
	// crowded is the live heap from which the limit rises.
	crowded = 290 << 20
)

// LimitGarbage has the collector keep the process small until ctx ends: by itself it lets garbage grow as large as what is live.
// The limit rises with a heap that stays full, as that of many large scans does, so the collector never runs without pause.
// A limit that is already set, as by GOMEMLIMIT, is left alone.
func LimitGarbage(ctx context.Context) {
	if debug.SetMemoryLimit(-1) != math.MaxInt64 {
		return
	}
	defer debug.SetMemoryLimit(math.MaxInt64)
	ticker := time.NewTicker(500 * time.Millisecond)
	defer ticker.Stop()
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	var recent [10]int64
	for i := 0; ; i = (i + 1) % len(recent) {
		metrics.Read(live)
		recent[i] = int64(live[0].Value.Uint64())
		debug.SetMemoryLimit(limitFor(slices.Min(recent[:])))
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

func limitFor(live int64) int64 { return heapLimit + 2*max(0, live-crowded) }
