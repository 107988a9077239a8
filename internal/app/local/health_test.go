package local_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/platform"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// readOnlyTable counts writes, and refuses them when told to.
type readOnlyTable struct {
	table.Table
	refuses atomic.Bool
	writes  atomic.Int32
}

func (r *readOnlyTable) Write(ctx context.Context, ops ...table.Op) error {
	if r.writes.Add(1); r.refuses.Load() {
		return errors.New("attempt to write a readonly database")
	}
	return r.Table.Write(ctx, ops...)
}

func TestHealthFollowsWhetherTheStoreCanBeWritten(t *testing.T) {
	t.Parallel()
	var rows readOnlyTable
	var clock atomic.Int64
	l := harness.OpenLocal(t, func(c *local.Config) {
		c.Clock = func() time.Time { return time.Unix(1_800_000_000+clock.Load(), 0) }
		c.Wrap = func(ports platform.Ports) platform.Ports {
			rows.Table, ports.Table = ports.Table, &rows
			return ports
		}
	})
	user := harness.User{T: t, URL: l.URL, HTTP: harness.HTTPClient(t)}
	for range 5 {
		user.Health().Is(200)
	}
	if writes := rows.writes.Load(); writes != 1 {
		t.Errorf("five requests in one second made %d writes", writes)
	}

	move := func(from, to string) { porttest.OK(t, os.Rename(filepath.Join(l.Dir, from), filepath.Join(l.Dir, to))) }
	for name, state := range map[string]struct{ spoil, mend func() }{
		"a read-only table":       {func() { rows.refuses.Store(true) }, func() { rows.refuses.Store(false) }},
		"a database that is gone": {func() { move("assay.db", "away") }, func() { move("away", "assay.db") }},
		"blobs that cannot be written": {func() {
			move("blobs", "away")
			porttest.OK(t, os.WriteFile(filepath.Join(l.Dir, "blobs"), nil, 0o600))
		}, func() {
			porttest.OK(t, os.Remove(filepath.Join(l.Dir, "blobs")))
			move("away", "blobs")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			state.spoil()
			clock.Add(1)
			user.In(t).Health().Refused(500, problem.Internal)
			state.mend()
			clock.Add(1)
			user.In(t).Health().Is(200)
		})
	}
}
