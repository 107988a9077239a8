package application

import (
	"context"
	"strings"

	"assay/internal/domain/scan"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

func (s Service) savedAs(ctx context.Context, accountID, groupKey string) (table.Record[scan.Saved], error) {
	return table.LoadOrNew[scan.Saved](ctx, s.Table, scan.SavedKey(accountID, groupKey))
}

// saved is what its scans and flaws need to know of an application.
func (a Application) saved(lastScanID string) scan.Saved {
	return scan.Saved{ID: a.ID, Name: a.Name, Origin: a.Origin, Configuration: a.blob(), SourceID: a.SourceID, LastScanID: lastScanID}
}

// standing is what there is of a group.
type standing struct {
	scan.Group
	saved table.Record[scan.Saved]
	// newest has no id if the group has no scan.
	newest scan.Scan
	// hasFlaws is set for one whose flaws have outlived its scans.
	hasFlaws bool
}

func (g standing) isUnsaved() bool { return !g.saved.Exists() && (g.newest.ID != "" || g.hasFlaws) }

func (s Service) standingOf(ctx context.Context, accountID string, group scan.Group) (g standing, err error) {
	g.Group = group
	if g.saved, err = s.savedAs(ctx, accountID, group.Key); err == nil && !g.saved.Exists() {
		g.newest, _, err = s.Scans.NewestOf(ctx, accountID, group.Key)
		if err == nil && g.newest.ID == "" {
			g.hasFlaws, err = s.Findings.HasFlaws(ctx, accountID, group.Key)
		}
	}
	return g, err
}

// naming is a name's row, and the group that the name stands for so far.
type naming struct {
	row table.Record[scan.Group]
	standing
}

func (s Service) lookUp(ctx context.Context, accountID, name string) (n naming, err error) {
	if name == "" {
		return n, problem.Invalid("name", "is required")
	}
	if err := problem.CheckLabel("name", name, 200); err != nil {
		return n, err
	}
	if n.row, err = table.LoadOrNew[scan.Group](ctx, s.Table, scan.NameKey(accountID, name)); err != nil {
		return n, err
	}
	if !n.row.Exists() {
		n.row.Value.Key = name
	}
	n.standing, err = s.standingOf(ctx, accountID, n.row.Value)
	return n, err
}

// take gives a name to an application, unless that would part other scans from their triage.
func (n naming) take(a Application) (table.Op, error) {
	var err error
	switch own := n.Key == a.Group.Key; {
	case n.saved.Value.Name == a.Name && n.saved.Value.ID != a.ID:
		err = problem.Invalid("name", "is that of another application")
	case !own && n.isUnsaved():
		err = problem.Invalid("name", "is the application of other scans, which have their own triage: choose another")
	case !own && strings.Contains(a.Name, "://"):
		err = problem.Invalid("name", "is an address, and stands for the scans of that which name no application: choose another")
	}
	n.row.Value = a.Group
	return n.row.Save(), err
}

// chooseGroup finds the scans that a new application takes over: those of its source, of its name, or else of its origin.
func (s Service) chooseGroup(ctx context.Context, a Application, named naming, source scan.Scan, origin string,
	further []string) (chosen standing, err error) {
	if source.ID != "" {
		if chosen, err = s.standingOf(ctx, a.AccountID, scan.Group{Key: source.GroupKey()}); err != nil {
			return chosen, err
		}
	}
	if !chosen.isUnsaved() || chosen.Key == named.Key {
		chosen = named.standing
	}
	if !chosen.isUnsaved() {
		if chosen, err = s.standingOf(ctx, a.AccountID, scan.Group{Key: origin}); err != nil {
			return chosen, err
		}
	}
	switch {
	case chosen.isUnsaved():
		if chosen.newest.Application == "" || source.ID != "" && source.Application == "" {
			chosen.Origins = lists.Distinct(append(chosen.Origins, further...))
		}
		return chosen, nil
	case named.Key == a.Name && !named.saved.Exists():
		return named.standing, nil
	default: // the name was another application's, whose fingerprints may hold it
		return s.standingOf(ctx, a.AccountID, scan.Group{Key: a.ID})
	}
}
