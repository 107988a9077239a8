package dashboard

import (
	"cmp"
	"maps"
	"net/url"
	"slices"

	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/report/names"
	"assay/internal/domain/scan"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

func findingRoutes() []route {
	return []route{
		{pattern: "GET /findings", serve: listFindings},
		{pattern: "POST /findings", serve: orAgain(triageMany, listFindings)},
		{pattern: "GET /findings/{id}", serve: showFinding},
		{pattern: "POST /findings/{id}/triage", serve: orAgain(triageFinding, showFinding)},
		{pattern: "POST /findings/{id}/retest", serve: orAgain(retestFinding, showFinding)},
	}
}

type findingList struct {
	table.List[finding.Finding]
	// Scan is empty in an account that has none.
	Scan              scan.Scan
	Scans, Categories []Option
	// Address keeps the filters, and Ticked the choice of a refused form.
	Address string
	Ticked  map[string]bool
}

// listAddress is that of the list with its filters and its page.
func listAddress(c *call, scanID string) string {
	query := url.Values{"scan_id": {scanID}}
	for _, name := range []string{"severity", "status", "category", "page"} {
		if value := c.query(name); value != "" {
			query.Set(name, value)
		}
	}
	return "/findings?" + query.Encode()
}

// listFindings shows the latest completed scan's, unless another is asked for.
func listFindings(c *call) (reply, error) {
	recent, err := c.Scans.List(c.ctx, c.caller, scan.Filter{}, first(recentScans))
	if err != nil || recent.Total == 0 {
		return show("findings", "Findings", findingList{}), err
	}
	latest := recent.Items[max(0, slices.IndexFunc(recent.Items, scan.Scan.HasResult))]
	data := findingList{Ticked: map[string]bool{}}
	if data.Scan, err = c.Scans.Get(c.ctx, c.caller, cmp.Or(c.query("scan_id"), latest.ID)); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(recent.Items, func(s scan.Scan) bool { return s.ID == data.Scan.ID }) {
		recent.Items = append(recent.Items, data.Scan)
	}
	data.Scans, data.Address = scanChoices(recent.Items), listAddress(c, data.Scan.ID)
	for _, id := range c.request.PostForm["finding_ids"] {
		data.Ticked[id] = true
	}
	stats, err := c.Findings.Stats(c.ctx, c.caller, finding.StatsFilter{ScanID: data.Scan.ID})
	if err != nil {
		return nil, err
	}
	data.Categories = lists.Map(slices.Sorted(maps.Keys(stats.ByCategory)), func(id string) Option { return Option{id, names.Of(id)} })
	data.List, err = c.Findings.List(c.ctx, c.caller, finding.Filter{
		ScanID: data.Scan.ID, Severity: finding.Severity(c.query("severity")), Status: finding.Status(c.query("status")),
		Category: c.query("category"),
	}, c.window())
	return show("findings", "Findings", data), err
}

func triageMany(c *call) (reply, error) {
	bulk := finding.BulkChange{FindingIDs: c.request.PostForm["finding_ids"]}
	if len(bulk.FindingIDs) == 0 {
		return nil, problem.New(problem.Validation, "tick at least one finding")
	}
	switch change := c.posted("change"); change {
	case "muted", "unmuted":
		bulk.Muted = new(change == "muted")
	case "reviewed":
		bulk.Reviewed = new(true)
	default:
		bulk.Status = finding.Status(change)
	}
	if notes := c.posted("notes"); notes != "" {
		bulk.Notes = &notes
	}
	if bulk.Status != "" || bulk.Notes != nil {
		if err := checkUnchanged(c, bulk.FindingIDs); err != nil {
			return nil, err
		}
	}
	_, missing, err := c.Findings.UpdateMany(c.ctx, c.caller, bulk)
	if len(missing) > 0 {
		return done(listAddress(c, c.query("scan_id")), "some"), err
	}
	return done(listAddress(c, c.query("scan_id")), "triaged"), err
}

// checkUnchanged refuses to overwrite a verdict or a note that came after the list was drawn.
func checkUnchanged(c *call, ids []string) error {
	current, err := c.Findings.Several(c.ctx, c.caller, ids[:min(len(ids), finding.MaxBulk)]...)
	for _, f := range current {
		err = problem.First(err, account.Caller{Shown: c.posted(shownField + "." + f.ID())}.Saw(f.Version()))
	}
	return err
}
