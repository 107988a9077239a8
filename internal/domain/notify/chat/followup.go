package chat

import (
	"context"
	"strings"
	"time"

	"github.com/slack-go/slack"

	"assay/internal/domain/notify/ticket"
	"assay/internal/domain/report"
	"assay/internal/domain/report/share"
	"assay/internal/platform/jobs"
	"assay/internal/platform/problem"
)

// followUp is the rest of a request whose work is done. It is a job apart, so waiting neither
// repeats that work nor counts against the plan.
type followUp struct {
	Request Request `json:"request"`
	// One of these is set.
	ReportID  string `json:"report_id,omitempty"`
	TicketFor string `json:"ticket_for,omitempty"`
	Redraw    bool   `json:"redraw,omitempty"`
	// Answer is one that Slack did not take at once.
	Answer *slack.WebhookMessage `json:"answer,omitempty"`
}

func (s Service) runFollowUp(ctx context.Context, job jobs.Job) error {
	e, err := sealedPayload[followUp](ctx, s, job)
	switch {
	case err != nil:
		return err
	case e.Answer != nil:
		if err := s.replyPrivately(ctx, e.Request, e.Answer); err != nil && s.Now().Sub(e.Request.At) < answerable {
			return s.later(ctx, e.Request.At, err)
		}
		return nil
	}
	return s.answer(ctx, job, e.Request, func(v admitted) (*message, error) {
		switch {
		case e.Redraw:
			return nil, s.redraw(ctx, v)
		case e.TicketFor != "":
			return s.await(ctx, v, func() (*message, error) { return s.collectTicket(ctx, v, e) })
		default:
			return s.await(ctx, v, func() (*message, error) { return s.collectReport(ctx, v, e) })
		}
	})
}

// await looks until there is a message. It watches for a while before it snoozes, since on AWS a snoozed job waits for the next minute.
func (s Service) await(ctx context.Context, v admitted, look func() (*message, error)) (*message, error) {
	const watchFor, pause = 10 * time.Second, 200 * time.Millisecond
	for range watchFor / pause {
		m, err := look()
		switch waited := s.Now().Sub(v.At); {
		case m != nil || err != nil:
			return m, err
		case waited > answerable-5*time.Minute:
			return saying("That is taking long. It goes on, and the dashboard will show the result."), nil
		case waited > watchFor:
			return nil, jobs.Snooze(waited / 10)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
	}
	return nil, jobs.Snooze(time.Second)
}

// collectReport gives nil while the report is generating.
func (s Service) collectReport(ctx context.Context, v admitted, e followUp) (*message, error) {
	made, err := s.Reports.Get(ctx, v.caller, e.ReportID)
	if err != nil || made.Status == report.Generating {
		return nil, err
	}
	if err := made.CheckReady(); err != nil {
		return nil, err
	}
	what := "The " + strings.ToUpper(string(made.Format)) + " report of "
	m := &message{summary: escape(what+bare(made.Summary.Target)+" is ready", 300)}
	if m.lines(markup(what) + code(bare(made.Summary.Target)) + " is ready."); s.PublicURL == "" {
		return m.lines("The service has no public address for a link. Get it with " + code("assay reports download "+made.ID) + "."), nil
	}
	link, err := s.Shares.Create(ctx, v.caller, made.ID, share.Request{ExpiresIn: "1h"})
	return m.lines("*"+linkTo(link.URL, "Download it")+"* ("+markup(report.Size(made.FileSize))+")").
		aside("Anyone with this link can download it until "+moment(link.ExpiresAt)+".", code(made.ID)), err
}

// collectTicket gives nil while the ticket is being filed.
func (s Service) collectTicket(ctx context.Context, v admitted, e followUp) (*message, error) {
	filed, err := s.Tickets.Get(ctx, v.caller, e.TicketFor)
	switch {
	case err != nil, filed.Status == ticket.Pending:
		return nil, err
	case filed.Status == ticket.Failed:
		return nil, problem.New(problem.InvalidState, "the ticket was not created. %s", strings.TrimSuffix(filed.FailureReason, "."))
	}
	m := &message{summary: escape("The ticket is "+filed.Key, 300)}
	return m.lines("The finding's ticket is " + linkTo(filed.URL, words(filed.Key)) + "."),
		s.enqueueSealed(ctx, followUpJob, followUp{Request: v.Request, Redraw: true})
}
