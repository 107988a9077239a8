package simulation_test

import (
	"context"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"assay/internal/devtools/slow"
	"assay/internal/platform"
	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
)

func TestTheMemoryPortsMeetTheContracts(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	var clock porttest.Clock
	porttest.Table(t, newMemoryTable(clock.Now), &clock)
	porttest.Blobs(t, newMemoryBlobs())
}

// memoryTable is the table port with no disk to wait for.
type memoryTable struct {
	clock func() time.Time
	// wrote, if it is set, sees each write that took effect.
	wrote func([]table.Op)

	mu         sync.Mutex
	partitions map[string]map[string]table.Row
}

func newMemoryTable(clock func() time.Time) *memoryTable {
	return &memoryTable{clock: clock, partitions: map[string]map[string]table.Row{}}
}

func (m *memoryTable) live(key table.Key) (table.Row, bool) {
	row, found := m.partitions[key.Partition][key.Sort]
	if !found || !row.ExpiresAt.IsZero() && row.ExpiresAt.Unix() <= m.clock().Unix() {
		return table.Row{Key: key}, false
	}
	return row, true
}

func (m *memoryTable) Get(_ context.Context, keys ...table.Key) ([]table.Row, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	rows := make([]table.Row, len(keys))
	for i, key := range keys {
		rows[i], _ = m.live(key)
	}
	return rows, table.CheckKeys(keys...)
}

func (m *memoryTable) Query(_ context.Context, query table.Query) (page table.Page, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	sorts, onward, size := slices.Sorted(maps.Keys(m.partitions[query.Partition])), 1, 0
	if query.Descending {
		slices.Reverse(sorts)
		onward = -1
	}
	for _, sort := range sorts {
		row, found := m.live(table.Key{Partition: query.Partition, Sort: sort})
		if !found || sort < query.From || query.To != "" && sort > query.To || query.Cursor != "" &&
			strings.Compare(sort, query.Cursor) != onward {
			continue
		}
		page.Rows = append(page.Rows, row)
		if size += row.Size(); size >= table.MaxPageBytes || len(page.Rows) == query.Limit {
			page.Next = sort
			break
		}
	}
	return page, table.CheckQuery(query)
}

func (m *memoryTable) Write(_ context.Context, ops ...table.Op) error {
	err := table.CheckWrite(ops)
	if err == nil {
		err = m.apply(ops)
	}
	if err == nil && m.wrote != nil {
		m.wrote(ops)
	}
	return err
}

func (m *memoryTable) apply(ops []table.Op) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, op := range ops {
		if current, _ := m.live(op.Row.Key); op.Conditional && current.Version != op.IfVersion {
			return table.ErrConflict
		}
	}
	for _, op := range ops {
		row := op.Row
		if m.partitions[row.Partition] == nil {
			m.partitions[row.Partition] = map[string]table.Row{}
		}
		switch rows := m.partitions[row.Partition]; op.Action {
		case table.Put:
			row.ExpiresAt = row.ExpiresAt.Truncate(time.Second).UTC()
			rows[row.Sort] = row
		case table.Add:
			row.Count += rows[row.Sort].Count
			rows[row.Sort] = row
		case table.Delete:
			delete(rows, row.Sort)
		case table.Check:
		}
	}
	return nil
}

// under gives, in no order, the live rows of every partition that begins with prefix.
func (m *memoryTable) under(prefix string) (all []table.Row) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for name, rows := range m.partitions {
		if !strings.HasPrefix(name, prefix) {
			continue
		}
		for _, row := range rows {
			if _, found := m.live(row.Key); found {
				all = append(all, row)
			}
		}
	}
	return all
}

type memoryBlobs struct {
	mu    sync.Mutex
	blobs map[string][]byte
}

func newMemoryBlobs() *memoryBlobs { return &memoryBlobs{blobs: map[string][]byte{}} }

func (m *memoryBlobs) Put(_ context.Context, name string, data []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.blobs[name] = slices.Clone(data)
	return nil
}

func (m *memoryBlobs) PutStream(ctx context.Context, name string, content io.ReadSeeker) error {
	data, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	return m.Put(ctx, name, data)
}

func (m *memoryBlobs) Link(_ context.Context, name string, _ platform.Download, _ time.Duration) (string, error) {
	return platform.LinkPath + name, nil
}

func (m *memoryBlobs) Get(_ context.Context, name string) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if data, found := m.blobs[name]; found {
		return slices.Clone(data), nil
	}
	return nil, platform.ErrNoBlob
}

func (m *memoryBlobs) Delete(_ context.Context, folder string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	maps.DeleteFunc(m.blobs, func(name string, _ []byte) bool { return strings.HasPrefix(name, folder+"/") })
	return nil
}
