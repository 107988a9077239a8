package dashboard

import (
	"cmp"
	"strings"

	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/report/document"
	"assay/internal/scanmodel/outcome"
)

// exchange is a request and its reply as text. The reply is cut in three, around the evidence.
type exchange struct {
	Title, Request          string
	Before, Evidence, After string
}

func exchangeOf(title string, request outcome.RecordedRequest, response outcome.RecordedResponse) exchange {
	e := exchange{Title: title, Request: request.Text()}
	e.Before, e.Evidence, e.After = document.Code{Text: response.Text(), Mark: response.Evidence}.Split()
	return e
}

func showFinding(c *call) (reply, error) {
	detail, err := c.Findings.Get(c.ctx, c.caller, c.path("id"))
	if err != nil {
		return nil, err
	}
	evidence := detail.Report.Evidence
	data := struct {
		finding.Detail
		Exchanges []exchange
		// Retest is the last one on this finding's origin, or nil.
		Retest *finding.Retest
		Ticket ticketPanel
		Users  []Option
	}{Detail: detail, Exchanges: []exchange{exchangeOf("Probe", evidence.Request, evidence.Response)}}
	if control := evidence.Control; control != nil {
		data.Exchanges = append(data.Exchanges, exchangeOf("Control", control.Request, control.Response))
	}
	if last := detail.Triage.LastRetest; last != nil && last.Origin == detail.Origin {
		data.Retest = last
	}
	if data.Users, err = assignable(c, detail.Triage.Assignee); err != nil {
		return nil, err
	}
	data.Ticket, err = ticketPanelOf(c, detail.ID())
	return show("finding", cmp.Or(detail.Title, "Finding"), data), err
}

// triageFinding changes only what differs from the finding as the form showed it, so that a note
// does not undo a colleague's or a retest's verdict.
func triageFinding(c *call) (reply, error) {
	current, err := c.Findings.Get(c.ctx, c.caller, c.path("id"))
	if err != nil {
		return nil, err
	}
	var change finding.Change
	status := finding.Status(c.posted("status"))
	dateChanged := c.posted("accepted_until") != c.posted("shown_accepted_until")
	if string(status) != c.posted("shown_status") || (status == finding.Accepted && dateChanged) {
		change.Status = status
	}
	if change.Status == finding.Accepted {
		if change.AcceptedUntil, err = c.endOfDay("accepted_until"); err != nil {
			return nil, err
		}
	}
	change.Notes = ifChanged(c.posted("notes"), c.posted("shown_notes"))
	change.Assignee = ifChanged(c.posted("assignee"), c.posted("shown_assignee"))
	change.Muted, change.Reviewed = ifChanged(c.ticked("muted"), c.ticked("shown_muted")), ifChanged(c.ticked("reviewed"),
		c.ticked("shown_reviewed"))
	if overwrites(c, change, current.Finding) {
		return nil, account.ErrChanged
	}
	if change != (finding.Change{}) {
		_, err = c.Findings.Update(c.ctx, c.caller, current.ID(), change)
	}
	return done("/findings/"+current.ID(), "saved"), err
}

// overwrites reports whether a change is to a field that someone else has set since the form showed it.
func overwrites(c *call, change finding.Change, current finding.Finding) bool {
	until := c.day(current.Triage.AcceptedUntil)
	stale := func(field, now string) bool { return c.request.PostForm.Has(field) && c.posted(field) != now }
	notes := strings.TrimSpace(strings.ReplaceAll(current.Triage.Notes, "\r\n", "\n"))
	return change.Status != "" && (stale("shown_status", string(current.Status)) || stale("shown_accepted_until", until)) ||
		change.Notes != nil && stale("shown_notes", notes) || change.Assignee != nil && stale("shown_assignee", current.Triage.Assignee)
}

func ifChanged[T comparable](posted, shown T) *T {
	if posted == shown {
		return nil
	}
	return &posted
}

func retestFinding(c *call) (reply, error) {
	retested, err := c.Findings.Retest(c.ctx, c.caller, c.path("id"), finding.RetestRequest{AllowWrites: c.lines("allow_writes")})
	return redirect("/findings/" + retested.ID()), err
}
