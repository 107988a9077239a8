package dashboard

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/report/names"
	"assay/internal/domain/scan"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

func findingRoutes() []route {
	return []route{
		{pattern: "GET /findings", serve: listFindings},
		{pattern: "POST /findings", serve: orAgain(triageMany, listFindings)},
		{pattern: "GET /findings/export", serve: exportCurrent},
		{pattern: "GET /findings/{id}", serve: showFinding},
		{pattern: "POST /findings/{id}/triage", serve: orAgain(triageFinding, showFinding)},
		{pattern: "POST /findings/{id}/retest", serve: orAgain(retestFinding, showFinding)},
	}
}

// triageList is a page of findings, with what the form below it needs.
type triageList struct {
	table.List[finding.Finding]
	Users []Option
	// Address keeps the filters, and Ticked the choice of a refused form.
	Address string
	Ticked  map[string]bool
}

func triageListOf(c *call, found table.List[finding.Finding]) (list triageList, err error) {
	list = triageList{List: found, Address: listAddress(c), Ticked: map[string]bool{}}
	for _, id := range c.request.PostForm["finding_ids"] {
		list.Ticked[id] = true
	}
	list.Users, err = assignable(c)
	return list, err
}

// listQuery has the list's filters and its page.
func listQuery(c *call) url.Values {
	query := url.Values{}
	for _, name := range []string{"scan_id", "application", "severity", "status", "category", "assignee", "overdue", "page"} {
		if value := c.query(name); value != "" {
			query.Set(name, value)
		}
	}
	return query
}

func listAddress(c *call) string { return strings.TrimSuffix("/findings?"+listQuery(c).Encode(), "?") }

type findingList struct {
	triageList
	Scan       scan.Scan
	Categories []Option
}

// listFindings shows the current flaws, unless a scan's findings are asked for.
func listFindings(c *call) (reply, error) {
	if c.query("scan_id") == "" {
		return listCurrent(c)
	}
	owner, err := c.Scans.Get(c.ctx, c.caller, c.query("scan_id"))
	if err != nil {
		return nil, err
	}
	found, err := c.Findings.List(c.ctx, c.caller, finding.Filter{
		ScanID: owner.ID, Severity: finding.Severity(c.query("severity")), Status: finding.Status(c.query("status")),
		Category: c.query("category"),
	}, c.window())
	if address, past := c.lastPageFor(found.Total); err != nil || past {
		return address, err
	}
	stats, err := c.Findings.Stats(c.ctx, c.caller, finding.StatsFilter{ScanID: owner.ID})
	if err != nil {
		return nil, err
	}
	data := findingList{Scan: owner, Categories: optionsOf(slices.Collect(maps.Keys(stats.ByCategory)), names.Of)}
	data.triageList, err = triageListOf(c, found)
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
	if bulk.Assignee = ifChanged(c.posted("assign_to"), ""); bulk.Change == (finding.Change{}) {
		return nil, problem.New(problem.Validation, "choose what to change in those findings")
	}
	if bulk.Status != "" || bulk.Notes != nil || bulk.Assignee != nil {
		if err := checkUnchanged(c, bulk.FindingIDs); err != nil {
			return nil, err
		}
	}
	_, missing, err := c.Findings.UpdateMany(c.ctx, c.caller, bulk)
	if len(missing) > 0 {
		return done(listAddress(c), "some"), err
	}
	return done(listAddress(c), "triaged"), err
}

// checkUnchanged refuses to overwrite a verdict, a note or an assignee that came after the list was drawn.
func checkUnchanged(c *call, ids []string) error {
	current, err := c.Findings.Several(c.ctx, c.caller, ids[:min(len(ids), finding.MaxBulk)]...)
	for _, f := range current {
		err = problem.First(err, account.Caller{Shown: c.posted(shownField + "." + f.ID())}.Saw(f.Version()))
	}
	return err
}
