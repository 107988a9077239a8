package schedule

import (
	"context"
	"path"

	"assay/internal/domain/account"
	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// PostJob tells a schedule's Slack channel of a run, and ends in NotePosted. Its subject is SCHEDULE/RUN.
const PostJob jobs.Kind = "schedule.post"

// RunOf reads the run that a subject names, and its schedule.
func (s Service) RunOf(ctx context.Context, caller account.Caller, subject string) (owner Schedule, _ Run, err error) {
	var run table.Record[Run]
	if ids.Valid(idPrefix, path.Dir(subject)) && len(subject) < table.MaxSortBytes {
		owner, run, err = s.findRun(ctx, caller.AccountID, subject)
	}
	if err == nil && !run.Exists() {
		err = problem.Missing("scheduled run", subject)
	}
	return owner, run.Value, err
}

// NotePosted stores that a run was posted or, with a refusal, why it was not.
func (s Service) NotePosted(ctx context.Context, accountID, subject, refusal string) error {
	return table.Retry(ctx, func() error {
		_, run, err := s.findRun(ctx, accountID, subject)
		if err != nil || !run.Exists() {
			return err
		}
		if run.Value.Slack.Status, run.Value.Slack.Reason = Sent, refusal; refusal != "" {
			run.Value.Slack.Status = Undelivered
		}
		return s.Table.Write(ctx, run.Save())
	})
}
