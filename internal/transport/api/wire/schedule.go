package wire

import (
	"time"

	"assay/internal/domain/recurrence"
	"assay/internal/domain/report"
	"assay/internal/domain/report/schedule"
	"assay/internal/domain/scan"
)

// Schedule makes reports at set times.
type Schedule struct {
	ID            string                `json:"id"`
	ScanID        string                `json:"scan_id" doc:"The scan that gave the target. It may have been deleted."`
	Target        string                `json:"target"`
	Format        report.Format         `json:"format" enum:"pdf,html,json,docx"`
	Template      report.Template       `json:"template" enum:"executive,technical,compliance,developer"`
	Compliance    []report.Framework    `json:"compliance"`
	Options       report.RequestOptions `json:"options"`
	Timing        recurrence.Timing     `json:"schedule"`
	Delivery      schedule.Delivery     `json:"delivery"`
	Rescan        bool                  `json:"rescan"`
	Configuration *scan.Outline         `json:"configuration,omitempty" doc:"What rescans are asked to do, less the secrets."`
	Paused        bool                  `json:"paused"`
	NextRunAt     *time.Time            `json:"next_run_at" doc:"Null while paused."`
	LastRun       *ScheduleRun          `json:"last_run,omitempty"`
	Warnings      []string              `json:"warnings"`
	Waiting       string                `json:"waiting,omitempty" doc:"Why it does not work until an owner adopts it."`
	CreatedBy     string                `json:"created_by"`
	CreatedAt     time.Time             `json:"created_at"`
	UpdatedAt     time.Time             `json:"updated_at"`
}

// ScheduleRun is what came of one of a schedule's occurrences.
type ScheduleRun struct {
	Status        schedule.Status    `json:"status" enum:"running,completed,incomplete,failed"`
	DueAt         time.Time          `json:"due_at"`
	StartedAt     time.Time          `json:"started_at"`
	EndedAt       *time.Time         `json:"ended_at"`
	Missed        int                `json:"missed" doc:"The occurrences just before this one that passed while the service was down."`
	ScanID        string             `json:"scan_id,omitempty"`
	ReportID      string             `json:"report_id,omitempty"`
	FailureReason string             `json:"failure_reason,omitempty"`
	Warnings      []string           `json:"warnings"`
	Mails         []schedule.Mailing `json:"mails"`
	Slack         *schedule.Mailing  `json:"slack,omitempty" doc:"Whether it was posted to the schedule's channel."`
}

// ScheduleOf shows a schedule.
func ScheduleOf(s schedule.Detail) Schedule {
	shown := Schedule{
		ID: s.ID, ScanID: s.Report.ScanID, Target: s.Target, Format: s.Report.Format, Template: s.Report.Template,
		Compliance: append([]report.Framework{}, s.Report.Compliance...), Options: s.Report.Options, Timing: s.Timing, Delivery: s.Delivery,
		Rescan: s.Rescan != nil, Paused: s.Next == nil, Warnings: s.Warnings, Waiting: s.Waiting, CreatedBy: s.CreatedBy,
		CreatedAt: s.CreatedAt, UpdatedAt: s.UpdatedAt,
	}
	if shown.Rescan {
		shown.Configuration = &s.Rescan.Outline
	}
	if !shown.Paused {
		shown.NextRunAt = &s.Next.At
	}
	if run := s.LastRun; run != nil {
		shown.LastRun = &ScheduleRun{
			Status: run.Status, DueAt: run.DueAt, StartedAt: run.StartedAt, EndedAt: run.EndedAt, Missed: run.Missed,
			ScanID: run.ScanID, ReportID: run.ReportID, FailureReason: run.FailureReason,
			Warnings: append([]string{}, run.Warnings...), Mails: append([]schedule.Mailing{}, run.Mails...), Slack: run.Slack,
		}
	}
	return shown
}
