package local_test

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
)

// The writer does what a scan's step does: it stores a new snapshot, points its row at it, and deletes the old one.
func TestABackupHasEveryBlobThatItsRowsName(t *testing.T) {
	t.Parallel()
	dir, ctx, key := t.TempDir(), t.Context(), table.Key{Partition: "acct", Sort: "scan"}
	server := open(t, dir, time.Now)
	save := func(n int) {
		name := fmt.Sprintf("acct/%d/checkpoint", n)
		porttest.OK(t, server.Blobs.Put(ctx, name, porttest.Must(server.Sealer.Seal(ctx, "acct", []byte(name)))))
		porttest.OK(t, server.Table.Write(ctx, table.NewRecord(key, name).Overwrite()))
		porttest.OK(t, server.Blobs.Delete(ctx, fmt.Sprintf("acct/%d", n-1)))
	}
	save(1)
	writing, stop := context.WithCancel(ctx)
	var writer sync.WaitGroup
	defer writer.Wait()
	defer stop()
	writer.Go(func() {
		for n := 2; writing.Err() == nil; n++ {
			save(n)
		}
	})

	operator := open(t, dir, time.Now)
	for range 5 {
		made := porttest.Must(operator.BackUp(ctx, filepath.Join(t.TempDir(), "backup")))
		restored := open(t, made.Folder, time.Now)
		name := porttest.Must(table.Load[string](ctx, restored.Table, key)).Value
		sealed, err := restored.Blobs.Get(ctx, name)
		if err != nil || string(porttest.Must(restored.Sealer.Open(ctx, "acct", sealed))) != name || made.Blobs > 2 {
			t.Fatalf("of %s, in %+v: %v", name, made, err)
		}
	}
}
