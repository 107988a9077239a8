package chat

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"assay/internal/domain/report/schedule"
	"assay/internal/domain/scan"
	"assay/internal/platform/english"
)

func scanPath(id string) string { return "/scans/" + id }

// bare drops a target's query and fragment, which may hold a token that the scan was not told is one.
func bare(target string) string {
	if at := strings.IndexAny(target, "?#"); at >= 0 {
		return target[:at+1] + "…"
	}
	return target
}

func nounOf(record scan.Scan) string {
	if record.DryRun {
		return "Dry run"
	}
	return "Scan"
}

func (s Service) startedMessage(record scan.Scan) *message {
	return headed(nounOf(record)+" started", bare(record.Target)).
		fields("Target", code(bare(record.Target)), "Mode", markup(capital(record.Mode)), "Started by",
			words(record.CreatedBy), "Project", words(record.Project)).
		aside(s.link(scanPath(record.ID), "Follow the scan"), code(record.ID))
}

func durationOf(record scan.Scan) markup {
	if record.StartedAt == nil || record.EndedAt == nil {
		return ""
	}
	switch took := record.EndedAt.Sub(*record.StartedAt); {
	case took < time.Second:
		return "Under a second"
	case took < time.Minute:
		return markup(fmt.Sprintf("%d s", took/time.Second))
	case took < time.Hour:
		return markup(fmt.Sprintf("%d min %d s", took/time.Minute, took%time.Minute/time.Second))
	default:
		return markup(fmt.Sprintf("%d h %d min", took/time.Hour, took%time.Hour/time.Minute))
	}
}

func (s Service) endedMessage(record scan.Scan) *message {
	outcome := string(record.Status)
	if record.HasResult() && !record.Complete() {
		outcome = "incomplete"
	}
	m := headed(nounOf(record)+" "+outcome, bare(record.Target)).
		fields("Target", code(bare(record.Target)), "Status", markup(capital(outcome)), "Duration", durationOf(record),
			"Project", words(record.Project))
	// Four zeros would make a scan that tested nothing look clean.
	if counts := record.Counts; record.HasResult() || counts.Total() > 0 {
		m.fields("Critical", number(counts.Critical), "High", number(counts.High), "Medium", number(counts.Medium), "Low", number(counts.Low))
	}
	if !record.Complete() {
		m.lines(":warning: *What the scan did not test may have flaws.*").notices(record.Notices())
	}
	own := card{endedScan, record.ID}
	if !record.HasResult() {
		return m.buttons(own, "", rescan).aside(s.link(scanPath(record.ID), code(record.ID)))
	}
	m.buttons(own, s.page(scanPath(record.ID)), viewReport, rescan, download)
	if s.PublicURL == "" {
		return m.aside(code(record.ID))
	}
	return m.aside(s.link(scanPath(record.ID), "Full report"), s.link("/reports/new?format=pdf&scan_id="+record.ID, "PDF"), code(record.ID))
}

func (m *message) notices(notices []string) *message {
	const most = 4
	for _, notice := range notices[:min(len(notices), most)] {
		m.prose(notice)
	}
	if len(notices) > most {
		m.aside("…and " + markup(english.Count(len(notices)-most, "more warning")) + ".")
	}
	return m
}

func (s Service) runMessage(c card, owner schedule.Schedule, run schedule.Run) *message {
	target, origin := bare(cmp.Or(run.Summary.Target, owner.Target)), s.link("/reports/schedules/one/"+owner.ID,
		"Scheduled by "+words(owner.CreatedBy))
	var missed markup
	if run.Missed > 0 {
		missed = "It stands in for " + markup(english.Count(run.Missed, "earlier run")) + " that the service was not running for."
	}
	if run.Status == schedule.Failed {
		return headed("Scheduled report failed", target).fields("Target", code(target), "Due",
			moment(run.DueAt)).prose(run.FailureReason).aside(origin, missed)
	}
	m, figures := headed("Scheduled report", target), run.Summary
	if run.Status == schedule.Incomplete {
		m = headed("Scheduled report of an incomplete scan", target).lines(":warning: *What the scan did not test may have flaws.*")
	}
	return m.fields("Target", code(target), "Scanned on", words(figures.ScanDate), "Risk score", number(figures.RiskScore)+" of 100",
		"Findings", number(figures.FindingsTotal)+", of which "+number(figures.FindingsCritical)+" critical and "+
			number(figures.FindingsHigh)+" high").
		notices(run.Warnings).buttons(c, s.page("/reports/"+run.ReportID), viewReport, download).aside(origin, code(run.ReportID), missed)
}
