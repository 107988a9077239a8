// Package sharepage draws what the visitor of a share link sees: HTML with no script and nothing from elsewhere.
package sharepage

import (
	"fmt"
	"math"
	"net/http"
	"time"

	"assay/internal/domain/report"
	"assay/internal/domain/report/share"
	"assay/internal/platform"
)

// Page is one reply. Only one whose visit has a Handover says anything of the report.
type Page struct {
	Status int

	visit              share.Visit
	title, text, alert string
	// reports is the address of the dashboard's list, on a page that leads there.
	reports string
}

var templateNames = map[report.Template]string{
	report.Executive: "Executive security report", report.Technical: "Technical security report",
	report.Compliance: "Compliance report", report.Developer: "Security report for developers",
}

// Of gives the page for a visit.
func Of(visit share.Visit) Page {
	page := Page{Status: http.StatusOK, visit: visit}
	switch visit.Stage {
	case share.Gone:
		return notice(http.StatusNotFound, "This link is not available",
			"It may have expired or been withdrawn, or the address may be incomplete. Ask whoever sent it for a new one.")
	case share.Locked:
		page.title, page.text = "This report is protected", instructions(visit.Gates)
	case share.AwaitingCode:
		page.title = "Check your mail"
		page.text = fmt.Sprintf("If %s may see this report, a code is on its way there. It works once, for %s.",
			visit.Address, minutes(share.CodeLifetime))
	case share.Open:
		page.title = templateNames[visit.Handover.Report.Template]
	}
	if visit.Refusal != 0 {
		page.Status, page.alert = refusal(visit)
	}
	return page
}

func instructions(gates share.Gates) string {
	switch {
	case !gates.Address:
		return "Enter the password that you were given with the link."
	case !gates.Password:
		return "Enter your e-mail address to get a one-time code."
	}
	return "Enter the password that you were given, and your e-mail address to get a one-time code."
}

func refusal(visit share.Visit) (status int, alert string) {
	switch visit.Refusal {
	case share.WrongPassword:
		return http.StatusForbidden, "That password is not right."
	case share.WrongCode:
		return http.StatusForbidden, "That code is not right, or no longer works."
	case share.TooManyGuesses:
		return http.StatusTooManyRequests, "There were too many wrong attempts from your network. Try again in " + minutes(visit.RetryAfter) + "."
	case share.TooManyCodes:
		return http.StatusTooManyRequests,
			"This address has asked for too many codes. Use the latest, or ask again in " + minutes(visit.RetryAfter) + "."
	}
	return http.StatusBadRequest, "Enter an e-mail address such as name@example.com."
}

func minutes(d time.Duration) string {
	if d <= time.Minute {
		return "a minute"
	}
	return fmt.Sprintf("%.0f minutes", math.Ceil(d.Minutes()))
}

// ExpiredDownload is the page for a file's link that no longer works. It leads to the list of reports, at that address.
func ExpiredDownload(reports string) Page {
	page := notice(http.StatusNotFound, "This download has expired", "A link to a file works for "+minutes(platform.LinkLifetime)+
		". Download the report or the export again from the dashboard, or ask whoever sent you this for a share link.")
	page.reports = reports
	return page
}

// Busy is the page for an address that is over its rate.
func Busy() Page {
	return notice(http.StatusTooManyRequests, "Too many requests", "Wait a minute, then load this page again.")
}

// Broken is the page for a fault of the service.
func Broken(requestID string) Page {
	return notice(http.StatusInternalServerError, "Something went wrong",
		"Try again in a moment. If it goes on, give whoever sent you the link this reference: "+requestID)
}

func notice(status int, title, text string) Page {
	return Page{Status: status, title: title, text: text}
}
