package schedule

import (
	"cmp"
	"context"
	"errors"
	"path"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// discardJob removes a sealed configuration, unless its schedule uses it. Its subject is SCHEDULE/VERSION.
const discardJob jobs.Kind = "schedule.discard"

// rescan names a sealed configuration. Each change has a blob of its own, so that the row's write is what commits it.
type rescan struct {
	Version string       `json:"version"`
	Outline scan.Outline `json:"outline"`
}

func configurationFolder(accountID, subject string) string {
	return accountID + "/schedules/" + subject
}

func (s Schedule) configurationBlob() string {
	return configurationFolder(s.AccountID, path.Join(s.ID, s.Rescan.Version)) + "/request"
}

func (s Schedule) discardAt(due time.Time) table.Op {
	return jobs.Enqueue(discardJob, s.AccountID, path.Join(s.ID, s.Rescan.Version), due)
}

// configure sets schedule.Rescan, and seals the configuration if the change makes a new one.
func (s Service) configure(ctx context.Context, caller account.Caller, schedule *Schedule, change Change, newScan bool) error {
	wanted := *cmp.Or(change.Rescan, new(schedule.Rescan != nil))
	kept := schedule.Rescan != nil && !newScan
	var configuration scan.Configuration
	var err error
	switch {
	case !wanted && change.Configuration != nil:
		return problem.Invalid("configuration", "has no use unless rescan is true")
	case !wanted:
		schedule.Rescan = nil
		return nil
	case kept && change.Configuration == nil:
		return nil
	case kept:
		configuration, err = s.Scans.OpenConfiguration(ctx, schedule.AccountID, schedule.configurationBlob())
	default:
		configuration, err = s.Scans.ConfigurationOf(ctx, caller, schedule.Report.ScanID)
	}
	if problem.CodeOf(err) == problem.NotFound {
		return problem.Invalid("scan_id", "is required to turn rescan on, since the schedule's scan was deleted")
	} else if err != nil {
		return err
	}
	configuration, err = s.Scans.Reconfigure(ctx, caller, configuration, *cmp.Or(change.Configuration, &scan.Overrides{}))
	if refusal, ok := errors.AsType[*problem.Error](err); ok {
		within := problem.Invalid("configuration."+refusal.Details.Field, "%s", refusal.Details.Reason)
		within.Code = refusal.Code
		return within
	} else if err != nil {
		return err
	}

	schedule.Rescan = &rescan{Version: ids.New("cfg"), Outline: configuration.Outline()}
	// The job comes first, so that no secret stays behind if the schedule's row is never written.
	const longerThanAnyRequest = 15 * time.Minute
	if err := s.Table.Write(ctx, schedule.discardAt(s.Now().Add(longerThanAnyRequest))); err != nil {
		return err
	}
	return s.Scans.SealConfiguration(ctx, schedule.AccountID, schedule.configurationBlob(), configuration)
}

func (s Service) discard(ctx context.Context, job jobs.Job) error {
	record, err := s.find(ctx, job.AccountID, path.Dir(job.Subject))
	if used := record.Value.Rescan; err != nil || used != nil && used.Version == path.Base(job.Subject) {
		return err
	}
	return s.Blobs.Delete(ctx, configurationFolder(job.AccountID, job.Subject))
}
