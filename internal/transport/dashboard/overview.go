package dashboard

import (
	"errors"
	"slices"

	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/platform/table"
)

func overviewRoutes() []route { return []route{{pattern: "GET /{$}", serve: showOverview}} }

// The lengths of the overview's two excerpts, each of which links to its whole list.
const overviewScans, overviewWorst = 5, 8

type overview struct {
	finding.Backlog
	Stats        finding.Stats
	TimeToFix    string
	Active       []scan.Scan
	Latest       []scan.Scan
	Applications table.List[finding.Backlog]
	Worst        table.List[finding.Finding]
	Trend        trend
	HasScans     bool
	// Indexing is set, and nothing is counted, while an earlier version's flaws are being gathered.
	Indexing bool
	// NeedsReview is set only for an owner.
	NeedsReview bool
}

func showOverview(c *call) (reply, error) {
	counted, err := c.Findings.Overview(c.ctx, c.caller)
	if errors.Is(err, finding.ErrIndexing) {
		return show("overview", "Overview", overview{HasScans: true, Indexing: true}), nil
	} else if err != nil {
		return nil, err
	}
	o := overview{Backlog: counted.Backlog, Trend: trendOf(counted.Weeks), TimeToFix: "None yet"}
	o.Applications = table.Slice(counted.Applications, c.window())
	if address, past := c.lastPageFor(o.Applications.Total); past {
		return address, nil
	}
	if o.Worst, err = counted.Flaws.List(c.ctx, finding.CurrentFilter{Muted: "false"}, first(overviewWorst)); err != nil {
		return nil, err
	}
	if o.Stats, err = c.Findings.Stats(c.ctx, c.caller, finding.StatsFilter{}); err != nil {
		return nil, err
	}
	if o.Stats.MeanTimeToFix != nil {
		o.TimeToFix = span(*o.Stats.MeanTimeToFix)
	}
	if err := o.readScans(c); err != nil {
		return nil, err
	}
	if c.session.User.IsOwner() {
		o.NeedsReview, err = c.Grants.NeedReview(c.ctx, c.caller)
	}
	return show("overview", "Overview", o), err
}

func (o *overview) readScans(c *call) error {
	latest, err := c.Scans.List(c.ctx, c.caller, scan.Filter{}, first(overviewScans))
	if err != nil {
		return err
	}
	o.HasScans = o.Applications.Total > 0 || latest.Total > len(latest.Items) ||
		slices.ContainsFunc(latest.Items, func(s scan.Scan) bool { return !s.DryRun })
	o.Latest = slices.DeleteFunc(latest.Items, func(s scan.Scan) bool { return !s.Status.Ended() || s.DryRun })
	o.Active, err = c.Scans.Active(c.ctx, c.caller.AccountID)
	return err
}
