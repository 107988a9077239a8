package dashboard

import (
	"assay/internal/domain/application"
	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/platform/table"
)

func applicationRoutes() []route {
	return []route{
		{pattern: "GET /applications", serve: listApplications},
		{pattern: "GET /applications/new", serve: showNewApplication},
		{pattern: "POST /applications/new", serve: orAgain(createApplication, showNewApplication)},
		{pattern: "GET /applications/{id}", serve: showApplication},
		{pattern: "GET /applications/{id}/edit", serve: showApplicationEditor},
		{pattern: "POST /applications/{id}/edit", serve: orAgain(updateApplication, showApplicationEditor)},
		{pattern: "POST /applications/{id}/scans", serve: orAgain(scanApplication, showApplication)},
		{pattern: "POST /applications/{id}/pause", serve: orAgain(setApplicationPaused(true, "paused"), showApplication)},
		{pattern: "POST /applications/{id}/resume", serve: orAgain(setApplicationPaused(false, "resumed"), showApplication)},
		{pattern: "POST /applications/{id}/delete", serve: orAgain(deleteApplication, showApplication)},
	}
}

// SavedAs gives the application that a scan belongs to, which has no id if there is none.
func (v view) SavedAs(s scan.Scan) (scan.Saved, error) {
	saved, err := v.call.Scans.SavedAs(v.call.ctx, s.AccountID, s.GroupKey())
	return saved[s.GroupKey()], err
}

func listApplications(c *call) (reply, error) {
	list, err := c.Applications.List(c.ctx, c.caller, application.Filter{}, c.window())
	return show("applications", "Applications", list), err
}

// applicationFlaws is how many an application's page shows. It links to the rest.
const applicationFlaws = 10

func showApplication(c *call) (reply, error) {
	detail, err := c.Applications.Get(c.ctx, c.caller, c.path("id"))
	if err != nil {
		return nil, err
	}
	scans, err := c.Applications.ScansOf(c.ctx, c.caller, detail.ID, c.window())
	var worst table.List[finding.Finding]
	if err == nil && detail.Backlog != nil {
		worst, err = c.Findings.Current(c.ctx, c.caller, finding.CurrentFilter{Application: detail.Name}, first(applicationFlaws))
	}
	return show("application", detail.Name, struct {
		application.Detail
		Worst  []finding.Finding
		Scans  table.List[scan.Scan]
		Sealed []Option
	}{detail, worst.Items, scans, scanFormOf(c, detail.Settings).Sealed()}), err
}

func scanApplication(c *call) (reply, error) {
	started, err := c.Applications.Start(c.ctx, c.caller, c.path("id"), application.StartRequest{IgnoreWindows: c.ticked("ignore_windows")})
	return redirect("/scans/" + started.ID), err
}

func setApplicationPaused(paused bool, what string) handler {
	return func(c *call) (reply, error) {
		change := application.Change{Schedule: application.ScheduleEdit{Paused: &paused}}
		detail, err := c.Applications.Update(c.ctx, c.caller, c.path("id"), change)
		return done("/applications/"+detail.ID, what), err
	}
}

func deleteApplication(c *call) (reply, error) {
	return done("/applications", "deleted"), c.Applications.Delete(c.ctx, c.caller, c.path("id"))
}

// startButton is the data of the template application.start.
type startButton struct {
	View    view
	Of      application.Summary
	Primary bool
}

// StartOf is for that template.
func (v view) StartOf(a application.Summary, primary bool) startButton {
	return startButton{v, a, primary}
}
