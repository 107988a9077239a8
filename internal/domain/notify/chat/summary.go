package chat

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/platform/english"
	"assay/internal/platform/jobs"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

const week = 7 * 24 * time.Hour

// weekStart is the last midnight before a Monday, in UTC. Go's zero time is one.
func weekStart(t time.Time) time.Time { return t.UTC().Truncate(week) }

func (w workspace) nextSummary() time.Time { return w.SummarisedUntil.Add(week + 9*time.Hour) }

// closeWeek runs each Monday for as long as the installation that is its subject. After downtime it covers only the last week.
func (s Service) closeWeek(ctx context.Context, job jobs.Job) error {
	return table.Retry(ctx, func() error {
		record, err := load(ctx, s.Table, job.AccountID)
		if err != nil || !record.Value.connected() || record.Value.Workspace.InstallID != job.Subject {
			return err
		}
		w, settings := record.Value.Workspace, record.Value.Settings
		if !s.Now().Before(w.nextSummary()) {
			w.SummarisedUntil = weekStart(s.Now())
			ops := []table.Op{record.Save()}
			if channel := cmp.Or(settings.Channels.Weekly, settings.Channels.Default); settings.Notifications.WeeklySummary && channel != "" {
				ops = append(ops, s.enqueue(job.AccountID, notice{Channel: channel, WeekEnding: &w.SummarisedUntil}))
			}
			if err := s.Table.Write(ctx, ops...); err != nil {
				return err
			}
		}
		return jobs.Snooze(w.nextSummary().Sub(s.Now()))
	})
}

// period is what happened from one time until just before another.
type period struct {
	// scans are those that ran, newest first, without dry runs.
	scans []scan.Scan
	finding.Activity
}

func (s Service) period(ctx context.Context, caller account.Caller, from, until time.Time) (p period, err error) {
	if p.scans, err = s.Scans.CreatedBetween(ctx, caller, from, until); err != nil {
		return p, err
	}
	p.scans = slices.DeleteFunc(p.scans, func(record scan.Scan) bool { return record.StartedAt == nil || record.DryRun })
	p.Activity, err = s.Findings.Activity(ctx, caller, from, until)
	return p, err
}

func (p period) scansRun() markup {
	short := lists.Count(p.scans, func(record scan.Scan) bool { return record.Status.Ended() && !record.Complete() })
	if short == 0 {
		return number(len(p.scans))
	}
	return number(len(p.scans)) + ", of which " + number(short) + " did not test everything"
}

func (p period) newFindings() markup {
	var parts []string
	for _, severity := range finding.Severities {
		if count := p.New[severity]; count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", severity))
		}
	}
	if len(parts) == 0 {
		return "0"
	}
	return number(p.NewTotal()) + " (" + markup(strings.Join(parts, ", ")) + ")"
}

// searchedScans is how many of a period's newest scans with findings are read for its top issues.
const searchedScans = 50

// worstOpen gives the worst findings of scans that are open and not muted, each flaw once.
func (s Service) worstOpen(ctx context.Context, caller account.Caller, scans []scan.Scan, most int) (worst []finding.Finding, _ error) {
	for _, record := range scans {
		for window, taken, more := (table.Window{Page: 1, Limit: 25}), 0, true; more && taken < most; window.Page++ {
			open, err := s.Findings.List(ctx, caller, finding.Filter{ScanID: record.ID, Status: finding.Open}, window)
			if err != nil && problem.CodeOf(err) != problem.NotFound {
				return nil, err
			}
			more = window.Page*window.Limit < open.Total
			for _, found := range slices.DeleteFunc(open.Items, func(f finding.Finding) bool { return !f.Alerts() }) {
				if taken++; !slices.ContainsFunc(worst, func(f finding.Finding) bool { return f.Fingerprint == found.Fingerprint }) {
					worst = append(worst, found)
				}
			}
		}
	}
	slices.SortStableFunc(worst, worseFirst)
	return worst[:min(len(worst), most)], nil
}

func (s Service) summarise(ctx context.Context, caller account.Caller, m *message, p period, more ...markup) (*message, error) {
	m.fields(append([]markup{"Scans run", p.scansRun(), "New findings", p.newFindings(), "Fixed findings", number(p.Fixed)}, more...)...)
	fruitful := slices.DeleteFunc(slices.Clone(p.scans), func(record scan.Scan) bool { return record.Counts.Total() == 0 })
	worst, err := s.worstOpen(ctx, caller, fruitful[:min(len(fruitful), searchedScans)], 5)
	scans := markup("these scans")
	if len(fruitful) > searchedScans {
		scans = "the newest " + number(searchedScans) + " of them that had findings"
	}
	switch {
	case len(p.scans) == 0:
		m.lines("Nothing was scanned in this period.")
	case len(worst) == 0:
		m.lines("No finding is open and unmuted in " + scans + ".")
	default:
		m.lines(append([]markup{"*Top issues* in " + scans}, s.findingLines(worst)...)...)
	}
	if s.PublicURL != "" {
		m.aside(s.link("/", "Open the dashboard"))
	}
	return m, err
}

func (s Service) weeklyMessage(ctx context.Context, caller account.Caller, ending time.Time) (*message, error) {
	began := ending.Add(-week)
	this, err := s.period(ctx, caller, began, ending)
	if err != nil {
		return nil, err
	}
	before, err := s.period(ctx, caller, began.Add(-week), began)
	if err != nil {
		return nil, err
	}
	days := began.Format("2 Jan") + " to " + ending.Add(-time.Second).Format("2 Jan 2006")
	trend := change("Scans", len(before.scans), len(this.scans)) + "\n" + change("New", before.NewTotal(), this.NewTotal()) +
		"\n" + change("Fixed", before.Fixed, this.Fixed)
	overdue, err := s.overdue(ctx, caller)
	if err != nil {
		return nil, err
	}
	return s.summarise(ctx, caller, headed("Weekly summary", days).lines(markup(days+", in UTC")).lines(overdue...), this,
		"Against the previous week", trend)
}

// overdue counts the flaws that are overdue now, whenever they were found, and names the gravest that are not muted.
func (s Service) overdue(ctx context.Context, caller account.Caller) ([]markup, error) {
	flaws, err := s.Findings.Flaws(ctx, caller, "")
	if err != nil {
		return nil, err
	}
	backlog := flaws.Backlog()
	if backlog.Overdue == 0 {
		return []markup{"*Overdue:* none"}, nil
	}
	worst, err := flaws.List(ctx, finding.CurrentFilter{Overdue: "true", Muted: "false"}, table.Window{Page: 1, Limit: 5})
	lines := s.findingLines(worst.Items)
	for i, f := range worst.Items {
		if f.DueAt != nil { // unless it was triaged a moment ago
			lines[i] += " · due " + markup(f.DueAt.Format("2 Jan")) + " · " + cmp.Or(words(f.Triage.Assignee), "unassigned")
		}
	}
	total := s.link("/findings?overdue=true", number(backlog.Overdue)+" of "+markup(english.Count(backlog.Open.Total(), "open flaw")))
	return append([]markup{"*Overdue:* " + total}, lines...), err
}

func change(what markup, before, now int) markup {
	switch {
	case now > before:
		return what + ": up from " + number(before)
	case now < before:
		return what + ": down from " + number(before)
	default:
		return what + ": unchanged"
	}
}
