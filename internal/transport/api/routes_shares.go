package api

import (
	"context"
	"net/url"
	"reflect"
	"strconv"
	"strings"

	"assay/internal/domain/report/share"
	"assay/internal/domain/service"
	"assay/internal/platform"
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
		listByID(at.op("GET", "/{report_id}/share", "listShareLinks", "List a report's links, newest first"),
			s.Shares.List, wire.ShareLinkOf),
		one(at.op("DELETE", "/{report_id}/share/{share_id}", "revokeShareLink", "Revoke a share link"),
			func(ctx context.Context, c plain) (wire.Deleted, error) {
				return wire.Deleted{ID: c.path("share_id"), Deleted: true}, s.Shares.Revoke(ctx, c.caller, c.path("report_id"), c.path("share_id"))
			}),
		sharePageRoute(s, "GET", "openShareLink", "Show the page of a share link"),
		sharePageRoute(s, "POST", "answerShareLink", "Give a share link's page its password, an e-mail address or the mailed code"),
		sharedFileRoute(s),
	}
}

func sharePageRoute(s service.Service, method, id, summary string) route {
	o := Operation{Method: method, Path: share.Path + "{token}", Group: Share, ID: id, Summary: summary, access: byAddress}
	return route{Operation: o, page: true, serve: func(x *exchange) error {
		var answers *share.Answers
		if o.takesBody() {
			answers = new(sharepage.ReadForm(x.writer, x.request))
			answers.Network = AddressOf(x.request, s.TrustedProxies)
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

type sharedFileQuery struct {
	Pass string `query:"pass" doc:"From the page of a protected link."`
}

func sharedFileRoute(s service.Service) route {
	o := Operation{
		Method: "GET", Path: share.Path + "{token}" + share.FilePath, Group: Share, access: byAddress,
		ID: "downloadSharedReport", Summary: "Download a share link's report, at the address that its page gives",
	}
	r := route{Operation: o, page: true, query: reflect.TypeFor[sharedFileQuery](), files: reportTypes()}
	r.serve = func(x *exchange) error {
		token := x.request.PathValue("token")
		x.writer.Header().Set("Referrer-Policy", "no-referrer")
		file, err := s.Shares.File(x.request.Context(), token, x.request.URL.Query().Get("pass"))
		switch own, isOwn := strings.CutPrefix(file.Link, platform.LinkPath); {
		case problem.CodeOf(err) == problem.NotFound: // The page asks for the password again, or says that the link is gone.
			x.redirect(x.absolute(share.Path + url.PathEscape(token)))
		case err != nil:
			return err
		case isOwn: // so that the visitor never holds a link which outlasts the share link
			return x.streamLink(s.Links, own)
		default:
			x.sendFile(file)
		}
		return nil
	}
	return r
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
