package dashboard

import (
	"slices"

	"assay/internal/domain/report"
	"assay/internal/domain/report/share"
	"assay/internal/platform/table"
)

func reportRoutes() []route {
	return slices.Concat(scheduleRoutes(), []route{
		{pattern: "GET /reports", serve: listReports},
		{pattern: "GET /reports/new", serve: showNewReport},
		{pattern: "POST /reports/new", serve: orAgain(createReport, showNewReport)},
		{pattern: "GET /reports/{id}", serve: showReport},
		{pattern: "GET /reports/{id}/download", serve: downloadReport},
		{pattern: "POST /reports/{id}/delete", serve: orAgain(deleteReport, showReport)},
		{pattern: "POST /reports/{id}/shares", serve: orAgain(createShare, showReport)},
		{pattern: "POST /reports/{id}/shares/{share}/revoke", serve: orAgain(revokeShare, showReport)},
	})
}

func reportAddress(id string) string { return "/reports/" + id }

func listReports(c *call) (reply, error) {
	list, err := c.Reports.List(c.ctx, c.caller, report.Filter{}, c.window())
	return show("reports", "Reports", list), err
}

func showNewReport(c *call) (reply, error) {
	form, err := reportFormOf(c, report.Request{Template: report.Technical})
	return show("report-new", "New report", form), err
}

func createReport(c *call) (reply, error) {
	made, err := c.Reports.Create(c.ctx, c.caller, postedReport(c))
	return redirect(reportAddress(made.ID)), err
}

type reportPage struct {
	report.Report
	Links table.List[share.Link]
	// Issued is set only in the answer to the form that made it.
	Issued  *share.Issued
	HasMail bool
}

func showReport(c *call) (reply, error) { return showReportWith(c, nil) }

func showReportWith(c *call, issued *share.Issued) (reply, error) {
	found, err := c.Reports.Get(c.ctx, c.caller, c.path("id"))
	if err != nil {
		return nil, err
	}
	links, err := c.Shares.List(c.ctx, c.caller, found.ID, c.window())
	return show("report", "Report", reportPage{Report: found, Links: links, Issued: issued, HasMail: c.Mail != nil}), err
}

func downloadReport(c *call) (reply, error) {
	file, err := c.Reports.File(c.ctx, c.caller, c.path("id"))
	if file.Link != "" {
		return redirect(file.Link), err
	}
	return download{file.Download, file.Content}, err
}

func deleteReport(c *call) (reply, error) {
	return done("/reports", "deleted"), c.Reports.Delete(c.ctx, c.caller, c.path("id"))
}
