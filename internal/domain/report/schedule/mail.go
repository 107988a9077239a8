package schedule

import (
	"context"
	"errors"
	"path"
	"strconv"
	"time"

	"assay/internal/platform"
	"assay/internal/platform/jobs"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// mailJob tells one recipient of a run. Its subject is SCHEDULE/RUN/INDEX.
const mailJob jobs.Kind = "schedule.mail"

// mailPatience outlasts most outages of a mail server.
const mailPatience = 12 * time.Hour

// MailStatus is where one recipient's mail stands.
type MailStatus string

// The statuses of mail.
const (
	Unsent      MailStatus = "pending"
	Sent        MailStatus = "sent"
	Undelivered MailStatus = "failed"
)

// Mailing is the news of a run to one recipient, or to its Slack channel.
type Mailing struct {
	To     string     `json:"to"`
	Status MailStatus `json:"status" enum:"pending,sent,failed"`
	Reason string     `json:"reason,omitempty"`
}

func (s Service) mail(ctx context.Context, job jobs.Job) error {
	index, err := strconv.Atoi(path.Base(job.Subject))
	if err != nil {
		return err
	}
	schedule, run, err := s.findRun(ctx, job.AccountID, path.Dir(job.Subject))
	if err != nil || !run.Exists() || run.Value.Mails[index].Status != Unsent {
		return err
	}
	outcome, waited := Mailing{To: run.Value.Mails[index].To, Status: Undelivered}, s.Now().Sub(*run.Value.EndedAt)
	waiting, err := s.Waiting(ctx, schedule)
	left, leftErr := s.hasLeft(ctx, schedule, outcome.To)
	switch {
	case err != nil || leftErr != nil:
		return errors.Join(err, leftErr)
	case waiting != "":
		outcome.Reason = WaitingReason
	case !schedule.Delivery.lists(outcome.To):
		outcome.Reason = "The address was taken off the schedule."
	case left:
		outcome.Reason = "Its user was removed from the account. To mail them all the same, take the address off and add it again."
	case s.Mail == nil:
		outcome.Reason = "The service has no mail configured."
	case job.Attempts > lastAttempt:
		s.Logger.ErrorContext(ctx, "a schedule's mail could not be sent", "subject", job.Subject)
		outcome.Reason = "The mail service kept failing. The operator's log says how."
	default:
		switch err := s.send(ctx, schedule, run.Value, index); {
		case errors.Is(err, platform.ErrMailRefused):
			s.Logger.WarnContext(ctx, "a schedule's mail was refused", "subject", job.Subject, "error", err)
			outcome.Reason = "The mail service refused it. Check the address; the operator's log has the answer."
		case err != nil && waited < mailPatience:
			s.Logger.WarnContext(ctx, "a schedule's mail will be tried again", "subject", job.Subject, "error", err)
			return jobs.Snooze(min(10*time.Second+waited, time.Hour))
		case err != nil: // which now counts against the job's attempts
			return err
		default:
			outcome.Status = Sent
		}
	}
	return table.Retry(ctx, func() error {
		run, err := table.LoadOrNew[Run](ctx, s.Table, run.Key)
		if err != nil || !run.Exists() {
			return err
		}
		run.Value.Mails[index] = outcome
		return s.Table.Write(ctx, run.Save())
	})
}

func (s Service) send(ctx context.Context, schedule Schedule, run Run, index int) error {
	calendar, err := schedule.Timing.Calendar()
	if err != nil {
		return err
	}
	l := mailText{schedule: schedule, run: run, zone: calendar.Zone}
	message := platform.Message{ID: run.ID + "." + strconv.Itoa(index), To: run.Mails[index].To}
	switch {
	case run.SealedLink != nil:
		link, err := s.Sealer.Open(ctx, schedule.AccountID, run.SealedLink)
		if err != nil {
			return err
		}
		l.link = string(link)
	case run.Status != Failed && !run.TooLarge:
		content, as, err := s.Reports.Read(ctx, schedule.caller(), run.ReportID)
		if l.attached = err == nil; l.attached {
			message.Attachment = &platform.Attachment{Download: as, Content: content}
		} else if problem.CodeOf(err) != problem.NotFound {
			return err
		}
	}
	message.Subject, message.Text = l.subject(), l.text()
	return s.Mail.Send(ctx, message)
}
