package dashboard

import (
	"assay/internal/domain/notify/ticket"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
)

const trackersPath = "/settings/trackers"

func ticketRoutes() []route {
	return []route{
		{pattern: "GET /settings/trackers", serve: listTrackers},
		{pattern: "POST /settings/trackers", serve: orAgain(addTracker, listTrackers)},
		{pattern: "GET /settings/trackers/{id}", serve: showTracker},
		{pattern: "POST /settings/trackers/{id}", serve: orAgain(updateTracker, showTracker)},
		{pattern: "POST /settings/trackers/{id}/delete", serve: orAgain(deleteTracker, showTracker)},

		{pattern: "POST /findings/{id}/ticket", serve: orAgain(createTicket, showFinding)},
		{pattern: "POST /findings/{id}/ticket/unlink", serve: orAgain(unlinkTicket, showFinding)},
	}
}

func listTrackers(c *call) (reply, error) {
	list, err := c.Tickets.Trackers(c.ctx, c.caller, c.window())
	return show("trackers", "Trackers", list), err
}

// postedTracker leaves out the other kind's fields, which the form only hides.
func postedTracker(c *call, kind ticket.Kind) ticket.Settings {
	s := ticket.Settings{Kind: kind, URL: c.posted("url"), Projects: c.lines("projects")}
	if kind == ticket.Jira {
		s.Email, s.ProjectKey, s.IssueType = c.posted("email"), c.posted("project_key"), c.posted("issue_type")
	} else {
		s.Repository, s.Labels, s.AllowPublic = c.posted("repository"), c.lines("labels"), c.ticked("allow_public")
	}
	return s
}

func addTracker(c *call) (reply, error) {
	request := ticket.TrackerRequest{Settings: postedTracker(c, ticket.Kind(c.posted("kind"))),
		Token: c.posted("token"), Default: c.ticked("default")}
	_, err := c.Tickets.AddTracker(c.ctx, c.caller, request)
	return done(trackersPath, "created"), err
}

func showTracker(c *call) (reply, error) {
	found, err := c.Tickets.Tracker(c.ctx, c.caller, c.path("id"))
	return show("tracker", found.Destination(), found), err
}

func updateTracker(c *call) (reply, error) {
	current, err := c.Tickets.Tracker(c.ctx, c.caller, c.path("id"))
	if err != nil {
		return nil, err
	}
	s := postedTracker(c, current.Kind)
	_, err = c.Tickets.UpdateTracker(c.ctx, c.caller, current.ID, ticket.TrackerChange{
		Token: c.posted("token"), URL: &s.URL, Repository: &s.Repository, Labels: s.Labels, AllowPublic: &s.AllowPublic,
		Email: &s.Email, ProjectKey: &s.ProjectKey, IssueType: &s.IssueType, Projects: s.Projects, Default: ifChanged(c.ticked("default"), false),
	})
	return done(trackersPath+"/"+current.ID, "saved"), err
}

func deleteTracker(c *call) (reply, error) {
	return done(trackersPath, "deleted"), c.Tickets.DeleteTracker(c.ctx, c.caller, c.path("id"))
}

// ticketPanel is what a finding's page shows and offers. Its Status is "" until a ticket is asked for.
type ticketPanel struct {
	ticket.Ticket
	Trackers        []Option
	TrackersVersion string
}

func ticketPanelOf(c *call, findingID string) (panel ticketPanel, err error) {
	if panel.Ticket, err = c.Tickets.Get(c.ctx, c.caller, findingID); err != nil && problem.CodeOf(err) != problem.NotFound {
		return panel, err
	}
	trackers, err := c.Tickets.Trackers(c.ctx, c.caller, first(ticket.MaxTrackers))
	panel.Trackers = lists.Map(trackers.Items, func(t ticket.Tracker) Option { return Option{t.ID, t.Kind.Name() + ": " + t.Destination()} })
	panel.TrackersVersion = ticket.VersionOfAll(trackers.Items)
	return panel, err
}

func createTicket(c *call) (reply, error) {
	_, err := c.Tickets.Create(c.ctx, c.caller, c.path("id"), ticket.Request{TrackerID: c.posted("tracker_id")})
	return redirect("/findings/" + c.path("id")), err
}

func unlinkTicket(c *call) (reply, error) {
	return done("/findings/"+c.path("id"), "unlinked"), c.Tickets.Unlink(c.ctx, c.caller, c.path("id"))
}
