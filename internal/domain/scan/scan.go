// Package scan keeps scans: what was asked for, where each stands, and whose turn it is.
package scan

import (
	"context"
	"errors"
	"slices"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/target"
	"assay/internal/platform"
	"assay/internal/platform/netguard"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// Status is where a scan stands.
type Status string

// The statuses.
const (
	Queued    Status = "queued"
	Running   Status = "running"
	Completed Status = "completed"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// Statuses lists every status.
var Statuses = []Status{Queued, Running, Completed, Failed, Cancelled}

// Ended reports whether the status is final.
func (s Status) Ended() bool { return s != Queued && s != Running }

// Counts holds a scan's findings by severity.
type Counts struct {
	Critical int `json:"critical"`
	High     int `json:"high"`
	Medium   int `json:"medium"`
	Low      int `json:"low"`
	Info     int `json:"info"`
}

// Total is the number of findings.
func (c Counts) Total() int { return c.Critical + c.High + c.Medium + c.Low + c.Info }

// Scan is a scan's row. It holds no secret: the request is a sealed blob.
type Scan struct {
	ID          string    `json:"id"`
	AccountID   string    `json:"account_id"`
	ParentID    string    `json:"parent_id,omitempty"`
	Target      string    `json:"target"`
	Mode        spec.Mode `json:"mode"`
	Type        spec.Type `json:"type"`
	Name        string    `json:"name,omitempty"`
	Application string    `json:"application,omitempty"`
	Project     string    `json:"project,omitempty"`
	CreatedBy   string    `json:"created_by"`
	// Application is what fingerprints hold. ApplicationName is the name that was asked for, where that differs.
	ApplicationName string `json:"application_name,omitempty"`
	// ApplicationID is set for a scan that was started from a saved application.
	ApplicationID string `json:"application_id,omitempty"`
	// Window is nil for a scan that may run at any time.
	Window *Window `json:"window,omitempty"`
	// Origin is the target's, and Servers identifies the server behind each origin in scope.
	Origin  string   `json:"origin"`
	Servers []uint32 `json:"servers"`
	// Writes and Limits are those in force, after defaults and ceilings.
	Writes spec.Writes `json:"writes"`
	Limits spec.Limits `json:"limits"`
	// AllowsWrites is set once allow_writes has been in force. The routes are in the request.
	AllowsWrites bool `json:"allows_writes,omitempty"`
	// DryRun marks a scan that only maps the application. It says nothing of flaws.
	DryRun bool `json:"dry_run,omitempty"`

	Status Status `json:"status"`
	// Phase is the one under way or last reached, and is empty before the start.
	Phase         spec.Phase        `json:"phase,omitempty"`
	Percent       int               `json:"percent"`
	Work          outcome.Progress  `json:"work"`
	Counts        Counts            `json:"counts"`
	Warnings      []outcome.Warning `json:"warnings,omitempty"`
	FailureReason string            `json:"failure_reason,omitempty"`
	// NotApplied is the start of the latest coverage's list.
	NotApplied []outcome.NotApplied `json:"not_applied,omitempty"`
	// Unconfirmed has the ids of the rules whose deviations await a user.
	Unconfirmed []string `json:"unconfirmed,omitempty"`

	CreatedAt time.Time  `json:"created_at"`
	StartedAt *time.Time `json:"started_at,omitempty"`
	EndedAt   *time.Time `json:"ended_at,omitempty"`

	Run Run `json:"run"`
}

// Run is the pipeline's bookkeeping on a scan.
type Run struct {
	// Attempt numbers the workflow execution. Steps of an earlier one are refused.
	Attempt int `json:"attempt"`
	// Epoch grows with every step. Only the step that took the current one can commit.
	Epoch int `json:"epoch"`
	// Heartbeat is the last sign of life from the execution.
	Heartbeat time.Time `json:"heartbeat"`
	// Elapsed is the time that steps have worked, and PhaseBegan its value when the phase began.
	Elapsed    time.Duration `json:"elapsed"`
	PhaseBegan time.Duration `json:"phase_began"`
	// Unsaved is set from when a step takes its lease until its last snapshot, and
	// LostWork once a step has died in between.
	Unsaved  bool `json:"unsaved,omitempty"`
	LostWork bool `json:"lost_work,omitempty"`
	// Working is set while a step has the lease, and stays set if its process dies. Deaths counts such steps since one did its work.
	Working bool `json:"working,omitempty"`
	Deaths  int  `json:"deaths,omitempty"`
	// Snapshot names the folder of the latest checkpoint, coverage, ledger, endpoints and request log.
	Snapshot string `json:"snapshot,omitempty"`
	// Accounted is unset for a scan that began on a version which kept no request log and no account of its records.
	Accounted bool `json:"accounted,omitempty"`
	// NeedsCleanUp is set while the checkpoint has records that the scan has not tried to remove. CleanUps counts the jobs' attempts.
	NeedsCleanUp bool `json:"needs_clean_up,omitempty"`
	CleanUps     int  `json:"clean_ups,omitempty"`
}

// Complete reports whether the scan tested all that it set out to.
func (s Scan) Complete() bool {
	return s.HasResult() && !slices.ContainsFunc(s.Warnings, func(w outcome.Warning) bool { return w.Incomplete })
}

// HasResult reports whether the scan completed and was no dry run, and so says something of its target's flaws.
func (s Scan) HasResult() bool { return s.Status == Completed && !s.DryRun }

// Settled reports whether the scan has ended and its coverage will not change.
// The step of a cancelled scan takes a moment to stop, unless it has died, and a clean-up may follow.
func (s Scan) Settled(now time.Time) bool {
	const longestStop = 15 * time.Second
	return s.Status.Ended() && !s.CleaningUp(now) && (s.Status != Cancelled || !s.Run.Unsaved || now.Sub(*s.EndedAt) > longestStop)
}

// Execution identifies the scan's current workflow execution.
func (s Scan) Execution() platform.Execution {
	return platform.Execution{AccountID: s.AccountID, ScanID: s.ID, Attempt: s.Run.Attempt}
}

// Service is the operations on scans.
type Service struct {
	platform.Ports
	Targets target.Service
	Scanner Scanner
	// MaxRunning is the ceiling on running scans over all accounts.
	MaxRunning int
	// CallbackURL is where targets reach this service, or "".
	CallbackURL string
	// Proxy is the operator's, or nil.
	Proxy *netguard.Proxy
}

// IDPrefix begins every scan's id.
const IDPrefix = "scan"

// Each scan has a partition of its own, because every poll reads it.
func scanKey(accountID, id string) table.Key {
	return table.Key{Partition: accountID + "#" + id, Sort: "scan"}
}

// Folder holds all the blobs of a scan.
func Folder(accountID, id string) string { return accountID + "/scans/" + id }

// Get reads a scan.
func (s Service) Get(ctx context.Context, caller account.Caller, id string) (Scan, error) {
	record, err := s.load(ctx, caller.AccountID, id)
	return record.Value, err
}

func (s Service) load(ctx context.Context, accountID, id string) (table.Record[Scan], error) {
	return table.LoadByID[Scan](ctx, s.Table, scanKey(accountID, id), "scan", IDPrefix, id)
}

// errUnchanged lets an edit end a change without writing.
var errUnchanged = errors.New("nothing to change")

// change applies edit to a scan and stores it, in one transaction with the operations that edit returns.
func (s Service) change(ctx context.Context, accountID, id string, edit func(*Scan) ([]table.Op, error)) (scan Scan, err error) {
	err = table.Retry(ctx, func() error {
		record, err := s.load(ctx, accountID, id)
		if err != nil {
			return err
		}
		before := record.Value.Status
		ops, err := edit(&record.Value)
		if scan = record.Value; err != nil {
			return err
		}
		if scan.Status != before {
			ops = append(ops, scan.summary().Overwrite())
		}
		return s.Table.Write(ctx, append(ops, record.Save())...)
	})
	if errors.Is(err, errUnchanged) {
		err = nil
	}
	return scan, err
}
