package application

import (
	"context"
	"errors"
	"path"
	"time"

	"assay/internal/domain/scan"
	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// discardJob removes sealed settings, unless their application uses them. Its subject is APPLICATION/CONFIGURATION.
const discardJob jobs.Kind = "application.discard"

// longerThanAnyRequest is how long settings stay that a request may still commit, or still read.
const longerThanAnyRequest = 15 * time.Minute

func folder(accountID, subject string) string { return accountID + "/applications/" + subject }

func (a Application) blob() string {
	return folder(a.AccountID, path.Join(a.ID, a.Configuration)) + "/request"
}

func (a Application) discardAt(due time.Time) table.Op {
	return jobs.Enqueue(discardJob, a.AccountID, path.Join(a.ID, a.Configuration), due)
}

func (s Service) open(ctx context.Context, a Application) (scan.Configuration, error) {
	return s.Scans.OpenConfiguration(ctx, a.AccountID, a.blob())
}

// seal gives an application new settings, which count once its row is written.
func (s Service) seal(ctx context.Context, a *Application, configuration scan.Configuration) error {
	settings := configuration.Settings()
	a.Configuration, a.Target, a.HasWebhooks = ids.New("cfg"), settings.Target, len(settings.Webhooks) > 0
	a.Origin = configuration.Origin()
	// The job comes first, so that no secret stays behind if the row is never written.
	if err := s.Table.Write(ctx, a.discardAt(s.Now().Add(longerThanAnyRequest))); err != nil {
		return err
	}
	return s.Scans.SealConfiguration(ctx, a.AccountID, a.blob(), configuration)
}

func (s Service) discard(ctx context.Context, job jobs.Job) error {
	record, err := table.LoadOrNew[Application](ctx, s.Table, key(job.AccountID, path.Dir(job.Subject)))
	if err != nil || record.Value.Configuration == path.Base(job.Subject) {
		return err
	}
	return s.Blobs.Delete(ctx, folder(job.AccountID, job.Subject))
}

// ScanPrefix begins the names of the settings' fields in a refusal.
const ScanPrefix = "scan."

func withinScan(err error) error {
	refusal, refused := errors.AsType[*problem.Error](err)
	if !refused || refusal.Details.Field == "" {
		return err
	}
	within := *refusal
	if within.Details.Field = ScanPrefix + refusal.Details.Field; within.Details.Target == "" {
		within.Message = within.Details.Field + ": " + within.Details.Reason
	}
	return &within
}
