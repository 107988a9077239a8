// Package retention deletes an account's old scans, if an owner has asked for that.
package retention

import (
	"context"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/english"
	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Service is the operations on the setting.
type Service struct {
	platform.Ports
	Scans    scan.Service
	Findings finding.Service
}

// Retention is an account's setting.
type Retention struct {
	Days int `json:"days" doc:"How long a scan is kept after its end. With 0, the default, scans are kept for good."`
}

// Version tells the setting from what it was or will be.
func (r Retention) Version() string { return account.VersionOf(r) }

// Change replaces the setting.
type Change struct {
	Days *int `json:"days" doc:"From 1 to 3650, or 0 to keep scans for good."`
}

// stored is the setting's row.
type stored struct {
	Retention
	// Round names the latest change. The sweeps of an earlier one stop.
	Round string `json:"round"`
}

const (
	maxDays = 3650
	// grace comes before the first sweep, so that a mistyped number can be taken back.
	grace = time.Hour
)

func (s Service) load(ctx context.Context, accountID string) (table.Record[stored], error) {
	return table.LoadOrNew[stored](ctx, s.Table, table.Key{Partition: accountID, Sort: "retention"})
}

// Get reads the setting.
func (s Service) Get(ctx context.Context, caller account.Caller) (Retention, error) {
	record, err := s.load(ctx, caller.AccountID)
	return record.Value.Retention, err
}

// Set changes the setting. It applies to the scans that are there already too.
func (s Service) Set(ctx context.Context, caller account.Caller, change Change) (set Retention, err error) {
	err = caller.Write(ctx, s.Table, account.RetentionSet, func() error {
		record, err := s.load(ctx, caller.AccountID)
		if err := problem.First(err, caller.Saw(record.Value.Version())); err != nil {
			return err
		}
		if change.Days == nil || *change.Days < 0 || *change.Days > maxDays {
			return problem.Invalid("days", "must be from 1 to %d, or 0 to keep scans for good", maxDays)
		}
		set = Retention{*change.Days}
		record.Value = stored{set, ids.New("round")}
		ops, detail := []table.Op{record.Save()}, "off"
		if set.Days > 0 {
			ops = append(ops, jobs.EnqueueWith(sweepJob, caller.AccountID, "", record.Value.Round, s.Now().Add(grace)))
			detail = english.Count(set.Days, "day")
		}
		return s.Table.Write(ctx, append(ops, caller.Did(s.Now(), account.RetentionSet, caller.AccountID, detail)...)...)
	})
	return set, err
}
