package dashboard

import (
	"reflect"

	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/transport/api/wire"
)

// changes is what changed with a scan, for templates.
type changes struct{ finding.Changes }

// changesOf gives nil for a scan that shows none: one under way, or a dry run.
func changesOf(c *call, s scan.Scan) (*changes, error) {
	if !s.Status.Ended() || s.DryRun {
		return nil, nil
	}
	found, err := c.Findings.Changes(c.ctx, c.caller, s.ID)
	return &changes{found}, err
}

// changeList is the start of one list of changes.
type changeList struct {
	Title        string
	Items        any
	Shown, Total int
}

// List gives nil for an empty list, and cuts a long one where the API does.
func (changes) List(title string, items any) *changeList {
	all := reflect.ValueOf(items)
	if all.Len() == 0 {
		return nil
	}
	shown := min(all.Len(), wire.MaxChanges)
	return &changeList{title, all.Slice(0, shown).Interface(), shown, all.Len()}
}

func showChanges(c *call) (reply, error) {
	s, err := c.Scans.Get(c.ctx, c.caller, c.path("id"))
	if err != nil {
		return nil, err
	}
	found, err := changesOf(c, s)
	return show("changes", "Changes in "+titleOf(s), tabOf(s, found)), err
}
