package dashboard

import (
	"cmp"
	"slices"

	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/platform/lists"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
)

func scanRoutes() []route {
	return []route{
		{pattern: "GET /scans", serve: listScans},
		{pattern: "GET /scans/new", serve: showScanForm},
		{pattern: "POST /scans", serve: orAgain(createScan, showScanForm)},
		{pattern: "GET /scans/{id}", serve: showScan},
		{pattern: "POST /scans/{id}/cancel", serve: orAgain(cancelScan, showScan)},
		{pattern: "POST /scans/{id}/rescan", serve: orAgain(rescan, showScan)},
		{pattern: "GET /scans/{id}/edit", serve: showScanEditor},
		{pattern: "POST /scans/{id}/edit", serve: orAgain(rescanEdited, showScanEditor)},
		{pattern: "POST /scans/{id}/delete", serve: orAgain(deleteScan, showScan)},
		{pattern: "GET /scans/{id}/changes", serve: showChanges},
		{pattern: "GET /scans/{id}/coverage", serve: showCoverage},
		{pattern: "GET /scans/{id}/inputs", serve: listInputs},
		{pattern: "GET /scans/{id}/writes", serve: showWrites},
		{pattern: "POST /scans/{id}/writes", serve: orAgain(rescanAllowing, showWrites)},
		{pattern: "GET /scans/{id}/rules", serve: showRules},
		{pattern: "POST /scans/{id}/rules/{rule_id}/confirm", serve: orAgain(decideRule(true), showRules)},
		{pattern: "POST /scans/{id}/rules/{rule_id}/reject", serve: orAgain(decideRule(false), showRules)},
		{pattern: "GET /scans/{id}/requests", serve: downloadRequests},
		{pattern: "GET /scans/{id}/access", serve: showAccess},
		{pattern: "GET /scans/{id}/endpoints", serve: listEndpoints},
		{pattern: "GET /scans/{id}/agents", serve: showAgents},
		{pattern: "GET /scans/{id}/compare", serve: compareScans},
	}
}

func titleOf(s scan.Scan) string { return cmp.Or(s.Name, s.Target) }

func listScans(c *call) (reply, error) {
	scans, err := c.Scans.List(c.ctx, c.caller, scan.Filter{Target: c.query("target"), Status: scan.Status(c.query("status"))}, c.window())
	return show("scans", "Scans", struct {
		table.List[scan.Scan]
		Live bool
	}{scans, slices.ContainsFunc(scans.Items, func(s scan.Scan) bool { return !s.Status.Ended() })}), err
}

func showScan(c *call) (reply, error) {
	detail, err := c.Scans.Describe(c.ctx, c.caller, c.path("id"))
	if err != nil {
		return nil, err
	}
	owner, coverage, err := c.Scans.Coverage(c.ctx, c.caller, detail.ID)
	if err != nil {
		return nil, err
	}
	findings, err := c.Findings.List(c.ctx, c.caller, finding.Filter{ScanID: detail.ID}, first(pageSize))
	if err != nil {
		return nil, err
	}
	data := struct {
		Scan     scan.Scan
		Detail   scan.Detail
		Findings table.List[finding.Finding]
		Took     string
		Writes   scan.Writes
		Extent   scan.Extent
		Classes  string
		Changes  *changes
	}{
		Scan: detail.Scan, Detail: detail, Findings: findings, Writes: scan.WritesOf(owner, coverage),
		Extent: scan.ExtentOf(owner, coverage), Classes: scan.ClassSummary(coverage.Classes),
	}
	if detail.StartedAt != nil && detail.EndedAt != nil {
		data.Took = span(detail.EndedAt.Sub(*detail.StartedAt))
	}
	data.Changes, err = changesOf(c, detail.Scan)
	return show("scan", titleOf(detail.Scan), data), err
}

func cancelScan(c *call) (reply, error) {
	cancelled, err := c.Scans.Cancel(c.ctx, c.caller, c.path("id"))
	return done("/scans/"+cancelled.ID, "cancelled"), err
}

func rescan(c *call) (reply, error) {
	started, err := c.Scans.Rescan(c.ctx, c.caller, c.path("id"), scan.Overrides{})
	return redirect("/scans/" + started.ID), err
}

func deleteScan(c *call) (reply, error) {
	return done("/scans", "deleted"), c.Scans.Delete(c.ctx, c.caller, c.path("id"))
}

// scanTab is the data of a page about one side of a scan.
type scanTab[T any] struct {
	Scan scan.Scan
	Of   T
}

func showCoverage(c *call) (reply, error) {
	s, coverage, err := c.Scans.Coverage(c.ctx, c.caller, c.path("id"))
	data := struct {
		outcome.Coverage
		Tested []outcome.Class
		// Others are grouped, since many classes share their inputs and so their reason.
		Others [][]outcome.Class
		Writes scan.Writes
		Extent scan.Extent
	}{Coverage: coverage, Writes: scan.WritesOf(s, coverage), Extent: scan.ExtentOf(s, coverage)}
	tested, others := lists.Split(coverage.Classes, func(class outcome.Class) bool { return class.Status == outcome.Tested })
	data.Tested, data.Others = tested, lists.GroupBy(others, func(class outcome.Class) outcome.Class {
		class.Name = ""
		return class
	})
	return show("coverage", "Coverage of "+titleOf(s), tabOf(s, data)), err
}

func tabOf[T any](s scan.Scan, of T) scanTab[T] { return scanTab[T]{s, of} }

func showAccess(c *call) (reply, error) {
	s, coverage, err := c.Scans.Coverage(c.ctx, c.caller, c.path("id"))
	return show("access", "Access matrix of "+titleOf(s), tabOf(s, matrixOf(coverage.Matrix))), err
}

func listEndpoints(c *call) (reply, error) {
	s, err := c.Scans.Get(c.ctx, c.caller, c.path("id"))
	if err != nil {
		return nil, err
	}
	endpoints, err := c.Scans.Endpoints(c.ctx, c.caller, s.ID, c.window())
	return show("endpoints", "Endpoints of "+titleOf(s), tabOf(s, endpoints)), err
}

func showAgents(c *call) (reply, error) {
	s, coverage, err := c.Scans.Coverage(c.ctx, c.caller, c.path("id"))
	if err != nil {
		return nil, err
	}
	transcript, err := c.Scans.Transcript(c.ctx, c.caller, s.ID, c.window())
	return show("agents", "Agents of "+titleOf(s), tabOf(s, struct {
		outcome.Coverage
		Transcript table.List[outcome.Turn]
	}{coverage, transcript})), err
}
