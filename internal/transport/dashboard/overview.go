package dashboard

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/scanmodel/spec"
)

func overviewRoutes() []route { return []route{{pattern: "GET /{$}", serve: showOverview}} }

const (
	// recentScans bounds what the overview and the pickers of scans read.
	recentScans     = 200
	overviewTargets = 6
	overviewWorst   = 8
	// overviewCandidates are read of each scan, so that some can be passed over.
	overviewCandidates = 3 * overviewWorst
)

type overview struct {
	Stats     finding.Stats
	Open      int
	TimeToFix string
	Active    []scan.Scan
	Standings []standing
	Worst     []finding.Finding
	Trend     trend
	HasScans  bool
	// NeedsReview is set only for an owner.
	NeedsReview bool
}

// standing is a target's latest completed scan, and how many of its findings are open.
type standing struct {
	Scan scan.Scan
	Open int
	// Gravest is empty when none is open.
	Gravest finding.Severity
}

func showOverview(c *call) (reply, error) {
	scans, err := c.Scans.List(c.ctx, c.caller, scan.Filter{}, first(recentScans))
	if err != nil {
		return nil, err
	}
	o := overview{HasScans: slices.ContainsFunc(scans.Items, func(s scan.Scan) bool { return !s.DryRun }) ||
		scans.Total > len(scans.Items), TimeToFix: "None yet", Trend: trendOf(scans.Items, c.Now())}
	if o.Stats, err = c.Findings.Stats(c.ctx, c.caller, finding.StatsFilter{}); err != nil {
		return nil, err
	}
	if o.Open = o.Stats.ByStatus[finding.Open]; o.Stats.MeanTimeToFix != nil {
		o.TimeToFix = span(*o.Stats.MeanTimeToFix)
	}
	o.Active = slices.DeleteFunc(slices.Clone(scans.Items), func(s scan.Scan) bool { return s.Status.Ended() })
	latest := latestOfEachTarget(scans.Items, c.Now().Add(time.Second))
	for _, s := range latest[:min(len(latest), overviewTargets)] {
		open, err := c.Findings.List(c.ctx, c.caller, finding.Filter{ScanID: s.ID, Status: finding.Open}, first(overviewCandidates))
		if err != nil {
			return nil, err
		}
		row := standing{Scan: s, Open: open.Total}
		if len(open.Items) > 0 {
			row.Gravest = open.Items[0].Severity()
		}
		o.Standings = append(o.Standings, row)
		for _, found := range open.Items {
			if !found.Triage.Muted && !slices.ContainsFunc(o.Worst, func(f finding.Finding) bool { return f.Fingerprint == found.Fingerprint }) {
				o.Worst = append(o.Worst, found)
			}
		}
	}
	slices.SortStableFunc(o.Worst, func(a, b finding.Finding) int { return cmp.Compare(b.Score, a.Score) })
	o.Worst = o.Worst[:min(len(o.Worst), overviewWorst)]
	if c.session.User.IsOwner() {
		o.NeedsReview, err = c.Grants.NeedReview(c.ctx, c.caller)
	}
	return show("overview", "Overview", o), err
}

// latestOfEachTarget takes scans newest first, and keeps of each target and type the last that had completed before a time.
// A full scan replaces those of every type.
func latestOfEachTarget(scans []scan.Scan, before time.Time) (latest []scan.Scan) {
	seen := map[[2]string]bool{}
	for _, s := range scans {
		target := strings.TrimSuffix(s.Target, "/")
		key, inFull := [2]string{target, string(s.Type)}, [2]string{target, string(spec.Full)}
		if s.HasResult() && s.EndedAt.Before(before) && !seen[key] && !seen[inFull] {
			seen[key], latest = true, append(latest, s)
		}
	}
	return latest
}
