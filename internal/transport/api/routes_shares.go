package api

import (
	"context"
	"strconv"

	"assay/internal/domain/report/share"
	"assay/internal/domain/service"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/sharepage"
	"assay/internal/transport/api/wire"
)

func shareRoutes(s service.Service) []route {
	at := section{Reports, "/reports"}

	return []route{
		one(at.creation("/{report_id}/share", "createShareLink", "Make a link to a completed report, for people with no key"),
			func(ctx context.Context, c call[none, share.Request]) (wire.ShareLink, error) {
				issued, err := s.Shares.Create(ctx, c.caller, c.path("report_id"), c.body)
				shown := wire.ShareLinkOf(issued.Link)
				shown.ShareURL, shown.Password = c.absolute(issued.URL), issued.Password
				return shown, err
			}),
		listByID(at.op("GET", "/{report_id}/share", "listShareLinks", "List a report's working links, newest first"),
			s.Shares.List, wire.ShareLinkOf),
		one(at.op("DELETE", "/{report_id}/share/{share_id}", "revokeShareLink", "Revoke a share link"),
			func(ctx context.Context, c plain) (wire.Deleted, error) {
				return wire.Deleted{ID: c.path("share_id"), Deleted: true}, s.Shares.Revoke(ctx, c.caller, c.path("report_id"), c.path("share_id"))
			}),
		sharePageRoute(s, "GET", "openShareLink", "Show the page of a share link"),
		sharePageRoute(s, "POST", "answerShareLink", "Give a share link's page its password, an e-mail address or the mailed code"),
	}
}

func sharePageRoute(s service.Service, method, id, summary string) route {
	o := Operation{Method: method, Path: share.Path + "{token}", Group: Share, ID: id, Summary: summary, access: byAddress}
	return route{Operation: o, page: true, serve: func(x *exchange) error {
		var answers *share.Answers
		if o.takesBody() {
			answers = new(sharepage.ReadForm(x.writer, x.request))
		}
		visit, err := s.Shares.Visit(x.request.Context(), x.request.PathValue("token"), answers)
		if err != nil {
			return err
		}
		if visit.Handover != nil {
			visit.Handover.URL = x.absolute(visit.Handover.URL)
		}
		if visit.RetryAfter > 0 {
			x.writer.Header().Set("Retry-After", strconv.Itoa(int(visit.RetryAfter.Seconds())))
		}
		x.sendPage(sharepage.Of(visit))
		return nil
	}}
}

func (x *exchange) sendPage(page sharepage.Page) {
	x.send(page.Status, "text/html; charset=utf-8", page.Render(x.writer.Header()))
}

// failPage is fail for a person in a browser.
func (x *exchange) failPage(err error) {
	if problem.CodeOf(err) == problem.RateLimited {
		x.sendPage(sharepage.Busy())
	} else {
		x.sendPage(sharepage.Broken(x.id))
	}
}
