package wire

import (
	"time"

	"assay/internal/domain/application"
	"assay/internal/domain/scan"
)

// Application is a saved scan, as lists show it.
type Application struct {
	ID            string              `json:"id"`
	Name          string              `json:"name"`
	Target        string              `json:"target"`
	Schedule      ApplicationSchedule `json:"schedule"`
	NextRunAt     *time.Time          `json:"next_run_at" doc:"Null unless it is scanned at set times."`
	WindowOpensAt *time.Time          `json:"window_opens_at" doc:"Null while scans may run."`
	LastRun       *ApplicationRun     `json:"last_run,omitempty" doc:"What came of the schedule's last occurrence."`
	LastScan      *ScanStatus         `json:"last_scan,omitempty"`
	Flaws         *Backlog            `json:"flaws,omitempty" doc:"Its open flaws. Absent for a moment after an upgrade."`
	Warnings      []string            `json:"warnings"`
	Waiting       string              `json:"waiting,omitempty" doc:"Why its schedule and its webhooks do not work until an owner adopts them."`
	CreatedBy     string              `json:"created_by"`
	CreatedAt     time.Time           `json:"created_at"`
	UpdatedAt     time.Time           `json:"updated_at"`
}

// ApplicationSchedule is when an application is scanned, and when it may be.
type ApplicationSchedule struct{ application.Schedule }

// ApplicationRun is what came of one of its occurrences.
type ApplicationRun struct{ application.Run }

// ApplicationOf shows an application.
func ApplicationOf(a application.Summary) Application {
	shown := Application{
		ID: a.ID, Name: a.Name, Target: a.Target, Schedule: ApplicationSchedule{a.Schedule}, WindowOpensAt: a.OpensAt,
		Warnings: a.Warnings(), Waiting: a.Waiting, CreatedBy: a.CreatedBy, CreatedAt: a.CreatedAt, UpdatedAt: a.UpdatedAt,
	}
	if a.Backlog != nil {
		shown.Flaws = new(BacklogOf(*a.Backlog))
	}
	if a.Next != nil {
		shown.NextRunAt = &a.Next.At
	}
	if a.LastRun != nil {
		shown.LastRun = &ApplicationRun{*a.LastRun}
	}
	if a.LastScan != nil {
		shown.LastScan = new(ScanStatusOf(*a.LastScan))
	}
	return shown
}

// ApplicationDetail is an application with its settings. Secrets are never returned.
type ApplicationDetail struct {
	Application
	Scan scan.Settings `json:"scan"`
}

// ApplicationDetailOf shows an application in full.
func ApplicationDetailOf(d application.Detail) ApplicationDetail {
	return ApplicationDetail{ApplicationOf(d.Summary), d.Settings}
}
