package chat

import (
	"context"
	"slices"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/report/schedule"
	"assay/internal/platform/jobs"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// retryWindow is how long a message is tried while Slack is busy or down.
const retryWindow = 24 * time.Hour

const revokedRefusal = "Slack has revoked the connection. Connect the workspace again."

// notice is a message that waits to be posted. It is drawn only then, so it is never out of date.
type notice struct {
	Channel string    `json:"channel"`
	At      time.Time `json:"at"`

	// One of these is set.
	Card        *card      `json:"card,omitempty"`
	StartedScan string     `json:"started_scan,omitempty"`
	Digest      *digest    `json:"digest,omitempty"`
	WeekEnding  *time.Time `json:"week_ending,omitempty"`
}

func (s Service) enqueue(accountID string, n notice) table.Op {
	n.At = s.Now()
	return jobs.EnqueueWith(postJob, accountID, "", n, n.At)
}

func (s Service) post(ctx context.Context, job jobs.Job, n notice) error {
	current, usable, err := loadUsable(ctx, s.Ports, job.AccountID)
	if !usable {
		return err
	}
	m, err := s.compose(ctx, account.Operator(job.AccountID), n)
	if err != nil || m == nil {
		return problem.UnlessMissing(err)
	}
	refusal, err := s.send(ctx, job.AccountID, current, n.Channel, n.At, m)
	fallback := current.Settings.Channels.Default
	if err == nil && refusal != "" && refusal != revokedRefusal && fallback != "" && fallback != n.Channel {
		_, err = s.send(ctx, job.AccountID, current, fallback, n.At, s.undeliveredMessage(n, m.heading, refusal))
	}
	return err
}

// undeliveredMessage only points to what another channel was to get, since that one may have been private.
func (s Service) undeliveredMessage(n notice, heading, refusal string) *message {
	page := "/"
	switch {
	case n.Card != nil && n.Card.isFinding():
		page = findingPath(n.Card.ID)
	case n.Card != nil:
		page = scanPath(n.Card.ID)
	case n.Digest != nil:
		page = scanPath(n.Digest.ScanID)
	}
	return headed("Not delivered: "+heading, n.Channel).prose(refusal).aside(s.link(page, "See it in the dashboard"))
}

// compose gives nil for an alert about findings that have meanwhile been muted or closed.
func (s Service) compose(ctx context.Context, caller account.Caller, n notice) (*message, error) {
	switch {
	case n.StartedScan != "":
		record, err := s.Scans.Get(ctx, caller, n.StartedScan)
		return s.startedMessage(record), err
	case n.WeekEnding != nil:
		return s.weeklyMessage(ctx, caller, *n.WeekEnding)
	case n.Digest != nil:
		return s.composeDigest(ctx, caller, *n.Digest)
	case n.Card.isFinding():
		if findings, err := s.Findings.Several(ctx, caller, n.Card.ID); err != nil || !slices.ContainsFunc(findings, finding.Finding.Alerts) {
			return nil, err
		}
	}
	return s.draw(ctx, caller, *n.Card)
}

// send posts a message that has waited since a time. It gives a sentence if that
// is of no use, and an error, perhaps a jobs.Snooze, if the job should run again.
func (s Service) send(ctx context.Context, accountID string, current integration, channel string,
	since time.Time, m *message) (refusal string, _ error) {
	client, err := s.client(ctx, accountID, *current.Workspace)
	if err != nil {
		return "", err
	}
	_, _, err = client.PostMessageContext(ctx, channel, m.optionsForNew()...)
	err = confirmed(ctx, client, err)
	switch code := refusalOf(err); {
	case isRevoked(err):
		return revokedRefusal, s.noteRevoked(ctx, accountID, *current.Workspace)
	case code != "":
		refusal = refusalFor(channel, code)
	case err != nil && s.Now().Sub(since) < retryWindow:
		return "", s.later(ctx, since, err)
	case err != nil:
		refusal = "A message could not be posted to " + channel + ": Slack was busy or out of reach for a day. Tell the operator."
	}
	if refusal != "" {
		s.Logger.WarnContext(ctx, "a message was not posted to Slack", "account_id", accountID, "error", err)
	}
	if refusal != current.Refusals[channel] {
		// Failing here would post the message again, which is worse than a stale warning.
		if err := s.noteRefusal(ctx, accountID, *current.Workspace, channel, refusal); err != nil {
			s.Logger.WarnContext(ctx, "a Slack channel's warning could not be stored", "account_id", accountID, "error", err)
		}
	}
	return refusal, nil
}

// postRun delivers a schedule's run. It has no fallback, since a report is meant for the channel that it names.
func (s Service) postRun(ctx context.Context, job jobs.Job) error {
	caller := account.Operator(job.AccountID)
	owner, run, err := s.Schedules.RunOf(ctx, caller, job.Subject)
	if err != nil || run.Slack.Status != schedule.Unsent {
		return problem.UnlessMissing(err)
	}
	waiting, err := s.Schedules.Waiting(ctx, owner)
	if err != nil {
		return err
	}
	current, usable, err := loadUsable(ctx, s.Ports, job.AccountID)
	var refusal string
	switch {
	case err != nil:
	case waiting != "":
		refusal = schedule.WaitingReason
	case owner.Delivery.SlackChannel != run.Slack.To:
		refusal = "The channel was taken off the schedule."
	case !current.connected():
		refusal = "Slack is not connected."
	case !usable:
		refusal = "The connection to Slack waits for an owner."
	default:
		refusal, err = s.send(ctx, job.AccountID, current, run.Slack.To, *run.EndedAt,
			s.runMessage(card{scheduledRun, job.Subject}, owner, run))
	}
	if err != nil {
		return err
	}
	return s.Schedules.NotePosted(ctx, job.AccountID, job.Subject, refusal)
}
