package api

import (
	"assay/internal/domain/service"
	"assay/internal/transport/api/wire"
)

func ticketRoutes(s service.Service) []route {
	at := section{Findings, "/findings"}
	return append(trackerRoutes(s),
		byIDAndBody(at.creation("/{finding_id}/ticket", "createTicket",
			"Have a finding filed in a tracker, unless its flaw has a ticket; poll until that is not pending"),
			s.Tickets.Create, asIs),
		byID(at.op("GET", "/{finding_id}/ticket", "getTicket", "Read a finding's ticket"), s.Tickets.Get, asIs),
		deletion(at.op("DELETE", "/{finding_id}/ticket", "unlinkTicket", "Forget a finding's ticket, and leave the issue in its tracker"),
			s.Tickets.Unlink),
		listAll(at.op("GET", "/tickets", "listTickets", "List tickets, newest first"), s.Tickets.List, asIs))
}

// trackerRoutes are deployed with the account's, whose function may seal a token.
func trackerRoutes(s service.Service) []route {
	at := section{Account, "/integrations/trackers"}

	return []route{
		byBody(at.creation("", "createTracker", "Add a GitHub repository or a Jira project, once it has accepted the token"),
			s.Tickets.AddTracker, wire.TrackerOf),
		listAll(at.op("GET", "", "listTrackers", "List trackers, newest first"), s.Tickets.Trackers, wire.TrackerOf),
		byID(at.op("GET", "/{tracker_id}", "getTracker", "Read a tracker"), s.Tickets.Tracker, wire.TrackerOf),
		byIDAndBody(at.op("PATCH", "/{tracker_id}", "updateTracker", "Change a tracker's token or settings"),
			s.Tickets.UpdateTracker, wire.TrackerOf),
		deletion(at.op("DELETE", "/{tracker_id}", "deleteTracker", "Delete a tracker, and keep its tickets' links"), s.Tickets.DeleteTracker),
	}
}
