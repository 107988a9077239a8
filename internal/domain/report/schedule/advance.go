package schedule

import (
	"context"
	"errors"
	"path"
	"reflect"
	"strconv"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/report"
	"assay/internal/domain/report/share"
	"assay/internal/domain/scan"
	"assay/internal/platform/jobs"
	"assay/internal/platform/problem"
)

// runJob takes a run through its scan and its report. Its subject is SCHEDULE/RUN.
const runJob jobs.Kind = "schedule.run"

const (
	// lastAttempt is a quarter of an hour after the first, and leaves the worker attempts for recording the failure.
	lastAttempt = jobs.MaxAttempts - 3
	// maxAttachment is under 10 MB once encoded, which most mail servers take.
	maxAttachment = 7_000_000
	linkDays      = 14
)

func (s Service) advance(ctx context.Context, job jobs.Job) error {
	schedule, record, err := s.findRun(ctx, job.AccountID, job.Subject)
	if err != nil || record.Value.Status != Running {
		return err
	}
	run, before := &record.Value, record.Value
	if job.Attempts > lastAttempt {
		s.Logger.ErrorContext(ctx, "a schedule's run kept failing", "subject", job.Subject)
		run.fail("An internal error stopped it. The next run tries again; tell the operator if that fails too.")
	} else if waiting, err := s.Waiting(ctx, schedule); err != nil {
		return err
	} else if waiting != "" {
		run.fail(WaitingReason)
	} else if err := s.work(ctx, schedule, run); err != nil {
		return err
	}

	if run.Status == Running {
		if !reflect.DeepEqual(*run, before) {
			err = s.Table.Write(ctx, record.Save())
		}
		// A quick report is mailed promptly, and a long scan is not asked about thousands of times.
		return problem.First(err, jobs.Snooze(min(time.Second+s.Now().Sub(run.StartedAt)/10, 2*time.Minute)))
	}
	run.EndedAt = new(s.Now())
	ops := schedule.caller().Did(s.Now(), account.ScheduleRan, schedule.ID, string(run.Status))
	for i, address := range schedule.Delivery.Email {
		run.Mails = append(run.Mails, Mailing{To: address, Status: Unsent})
		ops = append(ops, jobs.Enqueue(mailJob, job.AccountID, path.Join(job.Subject, strconv.Itoa(i)), s.Now()))
	}
	if channel := schedule.Delivery.SlackChannel; channel != "" {
		run.Slack = &Mailing{To: channel, Status: Unsent}
		ops = append(ops, jobs.Enqueue(PostJob, job.AccountID, job.Subject, s.Now()))
	}
	return s.Table.Write(ctx, append(ops, record.Save())...)
}

func (r *Run) fail(reason string) { r.Status, r.FailureReason = Failed, reason }

// work takes a run as far as it can go now. Every step can be repeated.
func (s Service) work(ctx context.Context, schedule Schedule, run *Run) error {
	if run.ScanID == "" {
		if err := s.chooseScan(ctx, schedule, run); err != nil || run.Status != Running {
			return err
		}
	}
	if run.ReportID == "" {
		if err := s.orderReport(ctx, schedule, run); err != nil || run.ReportID == "" {
			return err
		}
	}
	return s.collectReport(ctx, schedule, run)
}

func (s Service) chooseScan(ctx context.Context, schedule Schedule, run *Run) error {
	if schedule.Rescan != nil {
		return s.startScan(ctx, schedule, run)
	}
	latest, found, err := s.Scans.Latest(ctx, schedule.caller(), schedule.Target, schedule.Type, scan.Completed, "")
	if err != nil {
		return err
	}
	if !found {
		run.fail("The target has no completed scan of type " + string(schedule.Type) +
			". Scan it, or set rescan on the schedule to have it scan first.")
		return nil
	}
	failed, found, err := s.Scans.Latest(ctx, schedule.caller(), schedule.Target, schedule.Type, scan.Failed, latest.ID)
	if run.ScanID = latest.ID; found {
		run.Warnings = []string{"A later scan, " + failed.ID + ", failed, so the report may be out of date. " + failed.FailureReason}
	}
	return err
}

func (s Service) startScan(ctx context.Context, schedule Schedule, run *Run) error {
	configuration, err := s.Scans.OpenConfiguration(ctx, schedule.AccountID, schedule.configurationBlob())
	if err != nil {
		return err
	}
	started, err := s.Scans.Repeat(ctx, schedule.once(run, "scan"), schedule.Report.ScanID, configuration)
	if refusal, ok := errors.AsType[*problem.Error](err); ok {
		run.fail("The scan could not start: " + refusal.Message + ". Put that right, and the next run will scan.")
		return nil
	}
	run.ScanID = started.ID
	return err
}

func (s Service) orderReport(ctx context.Context, schedule Schedule, run *Run) error {
	source, err := s.Scans.Get(ctx, schedule.caller(), run.ScanID)
	switch {
	case problem.CodeOf(err) == problem.NotFound:
		run.fail("The scan was deleted before its report was made. The next run needs nothing of it.")
	case err != nil:
		return err
	case source.Status == scan.Failed:
		run.fail("The scan failed. " + source.FailureReason + " New credentials or instructions go in the schedule's configuration.")
	case source.Status == scan.Cancelled:
		run.fail("The scan was cancelled. The next run scans again; pause the schedule if it should not.")
	case source.Status == scan.Completed:
		request := schedule.Report
		request.ScanID = source.ID
		ordered, err := s.Reports.Create(ctx, schedule.once(run, "report"), request)
		run.ReportID, run.ScanHasGaps, run.Warnings = ordered.ID, !source.Complete(), append(run.Warnings, source.Notices()...)
		return err
	}
	return nil
}

func (s Service) collectReport(ctx context.Context, schedule Schedule, run *Run) error {
	made, err := s.Reports.Get(ctx, schedule.caller(), run.ReportID)
	switch {
	case problem.CodeOf(err) == problem.NotFound:
		run.fail("The report was deleted before it was sent. Generate another from the scan.")
	case err != nil:
		return err
	case made.Status == report.Failed:
		run.fail("The report could not be made: " + made.FailureReason +
			". Generate another from the scan, and tell the operator if that fails too.")
	case made.Status == report.Completed:
		run.Status, run.Summary, run.Warnings = Completed, made.Summary, append(run.Warnings, made.Warnings...)
		if run.ScanHasGaps {
			run.Status = Incomplete
		}
		if run.TooLarge = made.FileSize > maxAttachment; run.TooLarge {
			return s.shareReport(ctx, schedule, run)
		}
	}
	return nil
}

// shareReport is not idempotent, since a repeated request would not give the link again. One that is lost is known to nobody.
func (s Service) shareReport(ctx context.Context, schedule Schedule, run *Run) error {
	if len(schedule.Delivery.Email) == 0 || s.Reports.PublicURL == "" {
		return nil
	}
	request := share.Request{ExpiresIn: strconv.Itoa(linkDays) + "d"}.For(schedule.Delivery.Email)
	link, err := s.Shares.Create(ctx, schedule.caller(), run.ReportID, request)
	if err != nil {
		return err
	}
	run.LinkExpiresAt = link.ExpiresAt
	run.SealedLink, err = s.Sealer.Seal(ctx, schedule.AccountID, []byte(link.URL))
	return err
}
