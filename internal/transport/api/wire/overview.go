package wire

import (
	"time"

	"assay/internal/domain/finding"
	"assay/internal/platform/lists"
)

// Backlog counts open flaws.
type Backlog struct {
	Open       int                      `json:"open"`
	BySeverity map[finding.Severity]int `json:"by_severity" doc:"The open flaws. It always has all five severities."`
	Overdue    int                      `json:"overdue"`
}

// BacklogOf shows a backlog without its application.
func BacklogOf(b finding.Backlog) Backlog {
	return Backlog{Open: b.Open.Total(), BySeverity: b.Open, Overdue: b.Overdue}
}

// ApplicationBacklog counts one application's open flaws.
type ApplicationBacklog struct {
	Application string `json:"application"`
	Backlog
}

// Week counts the flaws that were open at the end of a week.
type Week struct {
	Start      time.Time                `json:"start" doc:"Its Monday, in UTC."`
	Open       int                      `json:"open"`
	BySeverity map[finding.Severity]int `json:"by_severity"`
}

// Overview sums up the current flaws that are open.
type Overview struct {
	Backlog
	Applications []ApplicationBacklog `json:"applications" doc:"All that have a flaw in any status, the gravest first."`
	Weeks        []Week               `json:"weeks" doc:"Eight, oldest first. The last has what is open now."`
}

// OverviewOf shows an overview.
func OverviewOf(o finding.Overview) Overview {
	return Overview{
		Backlog: BacklogOf(o.Backlog),
		Applications: lists.Map(o.Applications, func(b finding.Backlog) ApplicationBacklog {
			return ApplicationBacklog{b.Application, BacklogOf(b)}
		}),
		Weeks: lists.Map(o.Weeks, func(w finding.Week) Week { return Week{w.Start, w.Open.Total(), w.Open} }),
	}
}
