package porttest

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"assay/internal/platform/table"
)

// MemoryTable is the table port with no disk to wait for.
type MemoryTable struct {
	clock func() time.Time
	// Wrote, if it is set, sees each write that took effect.
	Wrote func([]table.Op)

	mu         sync.Mutex
	partitions map[string]map[string]table.Row
}

// NewMemoryTable makes an empty one.
func NewMemoryTable(clock func() time.Time) *MemoryTable {
	return &MemoryTable{clock: clock, partitions: map[string]map[string]table.Row{}}
}

func (m *MemoryTable) live(key table.Key) (table.Row, bool) {
	row, found := m.partitions[key.Partition][key.Sort]
	if !found || !row.ExpiresAt.IsZero() && row.ExpiresAt.Unix() <= m.clock().Unix() {
		return table.Row{Key: key}, false
	}
	return row, true
}

// Get implements table.Table.
func (m *MemoryTable) Get(_ context.Context, keys ...table.Key) ([]table.Row, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	rows := make([]table.Row, len(keys))
	for i, key := range keys {
		rows[i], _ = m.live(key)
	}
	return rows, table.CheckKeys(keys...)
}

// Query implements table.Table.
func (m *MemoryTable) Query(_ context.Context, query table.Query) (page table.Page, _ error) {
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

// Write implements table.Table.
func (m *MemoryTable) Write(_ context.Context, ops ...table.Op) error {
	err := table.CheckWrite(ops)
	if err == nil {
		err = m.apply(ops)
	}
	if err == nil && m.Wrote != nil {
		m.Wrote(ops)
	}
	return err
}

func (m *MemoryTable) apply(ops []table.Op) error {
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

// Under gives, in no order, the live rows of every partition that begins with prefix.
func (m *MemoryTable) Under(prefix string) (all []table.Row) {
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
