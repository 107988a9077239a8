package finding

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"assay/internal/platform/ids"
	"assay/internal/platform/lists"
	"assay/internal/platform/table"
)

// placement is where the index has a flaw. It is a row apart from the triage, which a scan that began on 0.1.0 rewrites
// without the fields that it does not know.
type placement struct {
	Application string `json:"application"`
	Group       group  `json:"group"`
}

func placementKey(accountID, fingerprint string) table.Key {
	return table.Key{Partition: accountID + "#placements", Sort: fingerprint}
}

// entryKey locates a flaw's row in the index. A group's rows are adjacent.
func (p placement) entryKey(accountID, fingerprint string) table.Key {
	return table.Key{Partition: accountID + "#current#" + ids.Digest(p.Application), Sort: ids.Digest(p.Group.String()) + "#" + fingerprint}
}

// groupCounts is a row with the sizes of an application's groups. Past groupsPerRow it has further rows.
type groupCounts struct {
	Application string        `json:"application"`
	Groups      map[group]int `json:"groups"`
}

const groupsPerRow = 1000

func countsKey(accountID, application string, n int) table.Key {
	return table.Key{Partition: accountID + "#groups", Sort: fmt.Sprintf("%s#%04d", ids.Digest(application), n)}
}

// countsQuery selects an application's counts, or with "" those of all.
func countsQuery(accountID, application string) table.Query {
	first := countsKey(accountID, application, 0)
	if application == "" {
		return table.Query{Partition: first.Partition}
	}
	return table.Query{Partition: first.Partition, From: first.Sort, To: countsKey(accountID, application, 9999).Sort}
}

// sizedGroup is a group with its application and the number of its flaws.
type sizedGroup struct {
	placement
	size int
}

// groups reads those of an application, or with "" of the account.
func (s Service) groups(ctx context.Context, accountID, application string) (groups []sizedGroup, _ error) {
	rows, err := table.Values[groupCounts](ctx, s.Table, countsQuery(accountID, application))
	for _, row := range rows {
		for g, size := range row.Groups {
			groups = append(groups, sizedGroup{placement{row.Application, g}, size})
		}
	}
	return groups, err
}

// countsChange is an application's counts as they were read, and as they will be.
type countsChange struct {
	rows   []table.Record[groupCounts]
	groups map[group]int
}

func (c countsChange) add(g group) group {
	for c.groups[g] >= maxGroup {
		g.part++
	}
	c.groups[g]++
	return g
}

func (c countsChange) remove(g group) {
	if c.groups[g]--; c.groups[g] <= 0 {
		delete(c.groups, g)
	}
}

func (c countsChange) ops(accountID, application string) (ops []table.Op) {
	n := 0
	for chunk := range slices.Chunk(slices.SortedFunc(maps.Keys(c.groups), compareGroups), groupsPerRow) {
		row := table.NewRecord(countsKey(accountID, application, n), groupCounts{})
		if n < len(c.rows) {
			row = c.rows[n]
		}
		row.Value = groupCounts{application, map[group]int{}}
		for _, g := range chunk {
			row.Value.Groups[g] = c.groups[g]
		}
		ops, n = append(ops, row.Save()), n+1
	}
	return append(ops, lists.Map(c.rows[min(n, len(c.rows)):], table.Record[groupCounts].Delete)...)
}

// indexChange gathers what one transaction does to the index. Only a flaw that changes its group writes its application's counts.
type indexChange struct {
	Service
	accountID string
	counts    map[string]countsChange
	trend     trendChange
}

func (x indexChange) countsOf(ctx context.Context, application string) (countsChange, error) {
	if c, read := x.counts[application]; read {
		return c, nil
	}
	rows, err := lists.Collect(table.Records[groupCounts](ctx, x.Table, countsQuery(x.accountID, application)))
	c := countsChange{rows, map[group]int{}}
	for _, row := range rows {
		maps.Copy(c.groups, row.Value.Groups)
	}
	x.counts[application] = c
	return c, err
}

// move gives the operations that take a flaw from its placement to where its triage puts it. There are none if it is there.
func (x indexChange) move(ctx context.Context, placed table.Record[placement], before, after Triage) (ops []table.Op, _ error) {
	was, fingerprint, listed := placed.Value, placed.Key.Sort, after.Latest != nil
	switch {
	case !listed && (!placed.Exists() || after.counted()), listed && was.Group.withoutPart() == after.group():
		return nil, nil
	case listed:
		placed.Value.Application = after.Latest.Application
	}
	counts, err := x.countsOf(ctx, placed.Value.Application)
	if err != nil {
		return nil, err
	}
	if placed.Exists() {
		counts.remove(was.Group)
		x.trend.add(was.Group, x.Now(), -1)
		ops = append(ops, table.Remove(was.entryKey(x.accountID, fingerprint)))
	} else if before.counted() {
		x.trend.backdate(before, x.Now())
	}
	if !listed {
		return append(ops, placed.Delete()), nil
	}
	placed.Value.Group = counts.add(after.group())
	x.trend.add(placed.Value.Group, x.Now(), 1)
	return append(ops, placed.Save(), table.NewRecord(placed.Value.entryKey(x.accountID, fingerprint), struct{}{}).Overwrite()), nil
}

func (x indexChange) ops() []table.Op {
	ops := tally(x.trend).increments(trendPartition(x.accountID))
	for application, counts := range x.counts {
		ops = append(ops, counts.ops(x.accountID, application)...)
	}
	return ops
}
