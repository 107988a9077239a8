package dashboard

import (
	"fmt"
	"slices"

	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
)

// scanChoices names scans for a picker.
func scanChoices(c *call, scans []scan.Scan) []Option {
	options := make([]Option, len(scans))
	for i, s := range scans {
		options[i] = Option{s.ID, fmt.Sprintf("%.60s · %s", short(titleOf(s)), c.moment(s.CreatedAt))}
		if s.DryRun {
			options[i].Text += " · dry run"
		}
		if s.Status != scan.Completed {
			options[i].Text += " · " + string(s.Status)
		}
	}
	return options
}

// compareScans compares with the application's previous complete scan, unless another is asked for.
func compareScans(c *call) (reply, error) {
	later, err := c.Scans.Get(c.ctx, c.caller, c.path("id"))
	if err != nil {
		return nil, err
	}
	called, err := c.Scans.ApplicationNames(c.ctx, c.caller.AccountID)
	if err != nil {
		return nil, err
	}
	recent, err := c.Scans.List(c.ctx, c.caller, scan.Filter{Application: called.Of(later.GroupKey())}, first(recentScans))
	if err != nil {
		return nil, err
	}
	earlier := slices.DeleteFunc(recent.Items, func(s scan.Scan) bool { return s.ID >= later.ID || !s.Status.Ended() || s.DryRun })
	data := struct {
		Choices  []Option
		Baseline string
		finding.Comparison[finding.Sighting]
	}{Baseline: c.query("baseline")}
	if data.Baseline == "" {
		previous, found, err := c.Scans.PreviousComplete(c.ctx, later)
		if err != nil {
			return nil, err
		}
		if found && !slices.ContainsFunc(earlier, func(s scan.Scan) bool { return s.ID == previous.ID }) {
			earlier = append(earlier, previous)
		}
		data.Baseline = previous.ID
	}
	data.Choices = scanChoices(c, earlier)
	if data.Baseline != "" && later.Status.Ended() && !later.DryRun {
		data.Comparison, err = c.Findings.CompareScans(c.ctx, c.caller, data.Baseline, later.ID)
	}
	return show("compare", "Comparison of "+titleOf(later), tabOf(later, data)), err
}
