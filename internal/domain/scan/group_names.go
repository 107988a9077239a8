package scan

import (
	"cmp"
	"context"
	"maps"

	"assay/internal/platform/ids"
	"assay/internal/platform/table"
)

// Names holds, by key, the names of those groups that are not called by their keys.
type Names map[string]string

// Of gives what a group is called.
func (n Names) Of(key string) string { return cmp.Or(n[key], key) }

// namesKey spreads the names over up to 32 rows, so that a page can read them all.
func namesKey(accountID, groupKey string) table.Key {
	return table.Key{Partition: accountID + "#application-labels", Sort: ids.Digest(groupKey)[:1]}
}

// ApplicationNames reads those of an account.
func (s Service) ApplicationNames(ctx context.Context, accountID string) (Names, error) {
	rows, err := table.Values[Names](ctx, s.Table, table.Query{Partition: namesKey(accountID, "").Partition})
	all := Names{}
	for _, row := range rows {
		maps.Copy(all, row)
	}
	return all, err
}

// ShowAs gives the operations that have a group's flaws shown under a name, in place of a former one.
// A further origin that another application has keeps that one's name.
func (s Service) ShowAs(ctx context.Context, accountID string, g Group, former, name string) (ops []table.Op, _ error) {
	saved, err := s.SavedAs(ctx, accountID, g.Keys()...)
	if err != nil {
		return nil, err
	}
	rows := map[table.Key]table.Record[Names]{}
	for _, key := range g.Keys() {
		row, read := rows[namesKey(accountID, key)]
		if !read {
			if row, err = table.LoadOrNew[Names](ctx, s.Table, namesKey(accountID, key)); err != nil {
				return nil, err
			}
		}
		was := row.Value[key]
		if row.Value.Of(key) == name || key != g.Key && (saved[key].ID != "" || was != "" && was != former) {
			continue
		}
		if row.Value == nil {
			row.Value = Names{}
		}
		row.Value[key] = name
		rows[row.Key] = row
	}
	for _, row := range rows {
		ops = append(ops, row.Save())
	}
	return ops, nil
}
