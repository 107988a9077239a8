package dashboard

import (
	"slices"

	"assay/internal/domain/scan"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/har"
)

// chosenRoutes is the field of the held routes that are ticked.
const chosenRoutes = "add_allow_writes"

func showWrites(c *call) (reply, error) {
	s, coverage, err := c.Scans.Coverage(c.ctx, c.caller, c.path("id"))
	data := struct {
		scan.Writes
		WouldSend []outcome.Write
		// CanAllow is set when some held route can be lifted by a rescan.
		CanAllow bool
	}{Writes: scan.WritesOf(s, coverage), WouldSend: coverage.WouldSend}
	data.CanAllow = s.Status.Ended() && slices.ContainsFunc(data.Held, func(held outcome.Blocked) bool { return held.AllowWrite != "" })
	return show("writes", "Writes of "+titleOf(s), tabOf(s, data)), err
}

// rescanAllowing starts a real scan, also after a dry run, with the ticked routes allowed.
func rescanAllowing(c *call) (reply, error) {
	source, err := c.Scans.Get(c.ctx, c.caller, c.path("id"))
	if err != nil {
		return nil, err
	}
	routes := c.request.PostForm[chosenRoutes]
	if len(routes) == 0 && !source.DryRun {
		return nil, problem.New(problem.Validation, "tick the routes to allow")
	}
	started, err := c.Scans.Rescan(c.ctx, c.caller, source.ID, scan.Overrides{AddAllowWrites: routes, DryRun: new(false)})
	return redirect("/scans/" + started.ID), err
}

func downloadRequests(c *call) (reply, error) {
	s, log, err := c.Scans.Requests(c.ctx, c.caller, c.path("id"))
	if err != nil {
		return nil, err
	}
	as, content, err := har.File(s, log)
	return download{as, content}, err
}
