package api

import (
	"context"

	"assay/internal/domain/notify/ticket"
	"assay/internal/domain/service"
	"assay/internal/platform/table"
	"assay/internal/transport/api/wire"
)

func ticketRoutes(s service.Service) []route {
	op := func(method, path, id, summary string) Operation {
		return Operation{Method: method, Path: Prefix + "/findings" + path, Group: Findings, ID: id, Summary: summary, creates: method == "POST"}
	}
	return append(trackerRoutes(s),
		one(op("POST", "/{finding_id}/ticket", "createTicket", "Have a finding filed in a tracker, unless its flaw has a ticket; poll until that is not pending"),
			func(ctx context.Context, c call[none, ticket.Request]) (ticket.Ticket, error) {
				return s.Tickets.Create(ctx, c.caller, c.path("finding_id"), c.body)
			}),
		one(op("GET", "/{finding_id}/ticket", "getTicket", "Read a finding's ticket"), func(ctx context.Context, c plain) (ticket.Ticket, error) {
			return s.Tickets.Get(ctx, c.caller, c.path("finding_id"))
		}),
		deletion(op("DELETE", "/{finding_id}/ticket", "unlinkTicket", "Forget a finding's ticket, and leave the issue in its tracker"), "finding_id", s.Tickets.Unlink),
		many(op("GET", "/tickets", "listTickets", "List tickets, newest first"),
			func(ctx context.Context, c plain, window table.Window) (table.List[ticket.Ticket], error) {
				return s.Tickets.List(ctx, c.caller, window)
			}))
}

// trackerRoutes are deployed with the account's, whose function may seal a token.
func trackerRoutes(s service.Service) []route {
	op := func(method, path, id, summary string) Operation {
		return Operation{Method: method, Path: Prefix + "/integrations/trackers" + path, Group: Account, ID: id, Summary: summary, creates: method == "POST"}
	}
	show := func(t ticket.Tracker, err error) (wire.Tracker, error) { return wire.TrackerOf(t), err }

	return []route{
		one(op("POST", "", "createTracker", "Add a GitHub repository or a Jira project, once it has accepted the token"),
			func(ctx context.Context, c call[none, ticket.TrackerRequest]) (wire.Tracker, error) {
				return show(s.Tickets.AddTracker(ctx, c.caller, c.body))
			}),
		many(op("GET", "", "listTrackers", "List trackers, newest first"),
			func(ctx context.Context, c plain, window table.Window) (table.List[wire.Tracker], error) {
				list, err := s.Tickets.Trackers(ctx, c.caller, window)
				return table.Convert(list, wire.TrackerOf), err
			}),
		one(op("GET", "/{tracker_id}", "getTracker", "Read a tracker"), func(ctx context.Context, c plain) (wire.Tracker, error) {
			return show(s.Tickets.Tracker(ctx, c.caller, c.path("tracker_id")))
		}),
		one(op("PATCH", "/{tracker_id}", "updateTracker", "Change a tracker's token or settings"),
			func(ctx context.Context, c call[none, ticket.TrackerChange]) (wire.Tracker, error) {
				return show(s.Tickets.UpdateTracker(ctx, c.caller, c.path("tracker_id"), c.body))
			}),
		deletion(op("DELETE", "/{tracker_id}", "deleteTracker", "Delete a tracker, and keep its tickets' links"), "tracker_id", s.Tickets.DeleteTracker),
	}
}
