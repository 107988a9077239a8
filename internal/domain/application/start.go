package application

import (
	"context"

	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/problem"
)

// StartRequest is what one scan of an application does differently.
type StartRequest struct {
	DryRun        bool `json:"dry_run,omitempty"`
	IgnoreWindows bool `json:"ignore_windows,omitempty" doc:"Scan now and to the end, whatever the time windows say."`
}

// Start queues a scan of an application. It is refused outside the time windows, and ends with the one that it starts in.
func (s Service) Start(ctx context.Context, caller account.Caller, id string, request StartRequest) (scan.Scan, error) {
	if err := caller.May(ctx, s.Table, account.ScanCreated); err != nil {
		return scan.Scan{}, err
	}
	record, err := s.load(ctx, caller, id)
	if err := problem.First(err, caller.Saw(record.Value.Version())); err != nil {
		return scan.Scan{}, err
	}
	return s.start(ctx, caller, record.Value, request)
}

func (s Service) start(ctx context.Context, caller account.Caller, a Application, request StartRequest) (scan.Scan, error) {
	var start scan.Start
	if now := s.Now(); !request.IgnoreWindows {
		opening := a.Schedule.opening(now)
		if opening.From.After(now) {
			return scan.Scan{}, problem.New(problem.InvalidState, "the application's next time window opens on %s %s: wait, or ignore its windows",
				opening.From.In(a.Schedule.zone()).Format("Monday 2 January at 15:04"), a.Schedule.Timezone)
		}
		start.Until = opening.Until
	}
	return s.launch(ctx, caller, a, request.DryRun, start)
}

func (s Service) launch(ctx context.Context, caller account.Caller, a Application, dryRun bool, start scan.Start) (scan.Scan, error) {
	start.SourceID, start.ApplicationID = a.SourceID, a.ID
	configuration, err := s.open(ctx, a)
	if err != nil {
		return scan.Scan{}, err
	}
	caller.OnBehalfOf = a.Makers // its webhooks are theirs, whoever starts the scan
	return s.Scans.Launch(ctx, caller, configuration, a.Name, dryRun, start)
}
