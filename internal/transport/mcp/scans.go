package mcp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"assay/internal/domain/scan"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/client"
)

type startScanInput struct {
	Target string    `json:"target,omitempty" jsonschema:"The application's URL, unless the server is configured with one."`
	Mode   spec.Mode `json:"mode,omitempty" jsonschema:"quick (up to 5 minutes), standard (60) or deep (240); no deeper than is configured."`
	Checks []string  `json:"checks,omitempty" jsonschema:"Run only these checks, classes or families, such as sql-injection."`
	DryRun bool      `json:"dry_run,omitempty" jsonschema:"Only map the application, and list in coverage what a scan would send and hold."`
}

type getScanInput struct {
	ScanID      string `json:"scan_id"`
	WaitSeconds *int   `json:"wait_seconds,omitempty" jsonschema:"How long to wait for the scan to end: 0 to 45, and by default 45."`
}

type cancelScanInput struct {
	ScanID string `json:"scan_id"`
}

type scanProgress struct {
	ScanID            string             `json:"scan_id"`
	Status            scan.Status        `json:"status" jsonschema:"queued, running, completed, failed or cancelled"`
	Percent           int                `json:"percent"`
	Phase             spec.Phase         `json:"phase,omitempty"`
	Requests          int                `json:"requests"`
	Findings          wire.FindingsCount `json:"findings"`
	NeedsConfirmation int                `json:"needs_confirmation,omitempty" jsonschema:"Broken rules that only a person can confirm. get_coverage lists them."`
	Complete          bool               `json:"complete" jsonschema:"Whether it has tested all that it set out to."`
	DryRun            bool               `json:"dry_run,omitempty"`
	Untrusted         scanNotices        `json:"untrusted,omitzero"`
}

type scanNotices struct {
	Warnings      []string `json:"warnings,omitempty"`
	FailureReason string   `json:"failure_reason,omitempty"`
}

func progressOf(s wire.ScanStatus) scanProgress {
	return scanProgress{
		ScanID: s.ID, Status: s.Status, Percent: s.Progress, Phase: s.CurrentPhase, Requests: s.Requests, Findings: s.FindingsCount,
		Complete: s.Complete, DryRun: s.DryRun, Untrusted: scanNotices{firstFew(s.Warnings, prose), prose(s.FailureReason)},
		NeedsConfirmation: s.NeedsConfirmation,
	}
}

func (c call) startScan(in startScanInput) (scanProgress, error) {
	request, err := c.settings.narrowed(in)
	if err != nil {
		return scanProgress{}, err
	}
	// A creation that was cut short could leave a scan that no one cancels.
	created, err := client.Call[wire.ScanStatus](context.WithoutCancel(c.ctx), c.api, http.MethodPost, "/scans", request)
	if err != nil {
		return scanProgress{}, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.started = append(c.started, created.ID)
	return progressOf(created), nil
}

func (s *server) startedScans() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.started)
}

func (c call) getScan(in getScanInput) (scanProgress, error) {
	path, err := scanPath(in.ScanID)
	if err != nil {
		return scanProgress{}, err
	}
	patience := longestWait
	if in.WaitSeconds != nil && *in.WaitSeconds < int(longestWait.Seconds()) {
		patience = time.Duration(max(*in.WaitSeconds, 0)) * time.Second
	}
	var status wire.ScanStatus
	reported := -1
	err = c.poll(patience, func() (bool, error) {
		if status, err = get[wire.ScanStatus](c, path+"/status"); err != nil {
			return false, err
		}
		if token := c.request.Params.GetProgressToken(); token != nil && status.Progress > reported {
			reported = status.Progress
			err = c.request.Session.NotifyProgress(c.ctx, &sdk.ProgressNotificationParams{
				ProgressToken: token, Progress: float64(reported), Total: 100, Message: string(status.CurrentPhase),
			})
		}
		return status.Status.Ended(), err
	})
	return progressOf(status), err
}

func (c call) cancelScan(in cancelScanInput) (scanProgress, error) {
	if !slices.Contains(c.startedScans(), in.ScanID) {
		return scanProgress{}, problem.New(problem.Forbidden, "this server cancels only the scans that it started")
	}
	status, err := client.Call[wire.ScanStatus](c.ctx, c.api, http.MethodPost, "/scans/"+in.ScanID+"/cancel", nil)
	return progressOf(status), err
}

// endScans cancels the scans that still run, and waits while they remove what they created.
func (c call) endScans() error {
	const patience = 5 * time.Minute
	var failures []error
	note := func(id string, err error) {
		if problem.UnlessMissing(err) != nil && problem.CodeOf(err) != problem.InvalidState { // or it has ended by itself
			failures = append(failures, fmt.Errorf("%s may still be running: %w", id, err))
		}
	}
	started := c.startedScans()
	for _, id := range slices.Backward(started) { // the queued ones first, or they would start
		_, err := c.cancelScan(cancelScanInput{id})
		note(id, err)
	}
	for _, id := range started {
		note(id, c.poll(patience, func() (bool, error) {
			coverage, err := get[wire.Coverage](c, "/scans/"+id+"/coverage")
			return coverage.Final || !coverage.CleaningUp && len(failures) > 0, err
		}))
	}
	return errors.Join(failures...)
}
