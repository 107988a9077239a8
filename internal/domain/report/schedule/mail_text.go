package schedule

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// noticeablyLate is more than a tick and some retries can account for.
const noticeablyLate = 30 * time.Minute

// mailText writes the mail of a run. It does without text/template, which has the
// linker keep every method of the AWS clients and so doubles an API function's size.
type mailText struct {
	schedule Schedule
	run      Run
	zone     *time.Location
	attached bool
	link     string
}

func (l mailText) target() string { return cmp.Or(l.run.Summary.Target, l.schedule.Target) }

func (l mailText) moment(t time.Time) string {
	return t.In(l.zone).Format("Monday 2 January 2006 at 15:04 MST")
}

func (l mailText) subject() string {
	title := "Security report"
	switch l.run.Status {
	case Failed:
		return "No security report for " + l.target() + ": the scheduled run failed"
	case Incomplete:
		title = "Incomplete security report"
	}
	return fmt.Sprintf("%s for %s: %d critical, %d high", title, l.target(), l.run.Summary.FindingsCritical, l.run.Summary.FindingsHigh)
}

func (l mailText) text() string {
	signature := fmt.Sprintf("Sent by Assay for the schedule %s, which runs %s.\nTo change it or to be taken off it, ask %s.",
		l.schedule.ID, l.schedule.Timing, l.schedule.CreatedBy)
	return strings.Join(slices.Concat(l.outcome(), l.run.Warnings, l.downtime(), []string{signature}), "\n\n") + "\n"
}

func (l mailText) outcome() []string {
	if l.run.Status == Failed {
		return []string{fmt.Sprintf("The security report for %s that was due on %s could not be made.", l.target(), l.moment(l.run.DueAt)),
			l.run.FailureReason}
	}
	figures := l.run.Summary
	paragraphs := []string{
		fmt.Sprintf("This is the security report for %s, from its scan of %s.", l.target(), figures.ScanDate),
		fmt.Sprintf("Risk score: %d of 100\nFindings: %d, of which %d critical and %d high", figures.RiskScore,
			figures.FindingsTotal, figures.FindingsCritical, figures.FindingsHigh),
		l.whereabouts(),
	}
	if l.run.Status == Incomplete {
		paragraphs = append(paragraphs, "The scan was incomplete. What it did not test may have flaws that these figures leave out.")
	}
	return paragraphs
}

func (l mailText) whereabouts() string {
	switch {
	case l.attached:
		return "The report is attached."
	case l.link != "":
		return "The report is too large to attach. This link gives it to you, once a mailed code has proved your address. It works until " +
			l.moment(l.run.LinkExpiresAt) + ":\n" + l.link
	case l.run.TooLarge:
		return "The report is too large to attach, and the service has no public address for a link. With an API key, download it as " +
			l.run.ReportID + "."
	default:
		return "The report has been deleted since it was made, so it is not attached."
	}
}

func (l mailText) downtime() (paragraphs []string) {
	if l.run.StartedAt.Sub(l.run.DueAt) > noticeablyLate {
		paragraphs = append(paragraphs, "This run was due on "+l.moment(l.run.DueAt)+". It began late, when the service was running again.")
	}
	if l.run.Missed == 0 {
		return paragraphs
	}
	missed := fmt.Sprint(l.run.Missed, " earlier runs were")
	if l.run.Missed == 1 {
		missed = "1 earlier run was"
	}
	return append(paragraphs,
		missed+" missed, because the service was not running. This one stands in. Tell the operator if the pause was not planned.")
}
