package chat

import (
	"cmp"
	"fmt"
	"strings"

	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/platform/english"
)

var severityMarks = map[finding.Severity]markup{
	finding.Critical: ":red_circle:", finding.High: ":large_orange_circle:", finding.Medium: ":large_yellow_circle:",
	finding.Low: ":large_blue_circle:", finding.Info: ":white_circle:",
}

func findingPath(id string) string { return "/findings/" + id }

func endpointOf(f finding.Finding) markup {
	endpoint := code(strings.TrimSpace(f.Method + " " + f.Path))
	if f.Input.Name != "" {
		endpoint += ", input " + code(f.Input.Name)
	}
	return endpoint
}

func statusWords(status finding.Status) string { return strings.ReplaceAll(string(status), "_", " ") }

func scoreOf(f finding.Finding) markup { return markup(fmt.Sprintf("%.1f", f.Score)) }

// firstSentences cuts a text after the last sentence that ends within a length, if one does.
func firstSentences(text string, most int) string {
	if len(text) <= most {
		return text
	}
	if end := strings.LastIndex(text[:most], ". "); end > 0 {
		return text[:end+1]
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

func (s Service) findingMessage(c card, detail finding.Detail) *message {
	f, heading := detail.Finding, capital(detail.Severity())+" finding"
	if c.Kind == reopenedFinding {
		heading += " reopened"
	}
	status, actions := markup(capital(statusWords(f.Status))), []action{viewDetails}
	if f.Status == finding.Open {
		actions = append(actions, markFixed)
	}
	if f.Triage.Muted {
		status += ", muted"
	} else {
		actions = append(actions, mute)
	}
	var filed markup
	if link := f.Triage.Ticket; link != nil {
		filed = linkTo(link.URL, words(link.Key))
	} else {
		actions = append(actions, createTicket)
	}
	if f.Triage.Reviewed {
		status += ", reviewed"
	} else {
		actions = append(actions, markReviewed)
	}
	return headed(heading, f.Title+" on "+f.Origin).
		lines(severityMarks[f.Severity()]+" *"+s.link(findingPath(f.ID()), cmp.Or(words(f.Title), "Untitled"))+"*").
		fields("Endpoint", endpointOf(f), "CVSS score", scoreOf(f), "Target", code(f.Origin), "Status", status, "Ticket", filed).
		prose(firstSentences(detail.Report.Impact, 300)).
		buttons(c, s.page(findingPath(f.ID())), actions...)
}

// detailsMessage is for one who may have no way into the dashboard. It leaves out the evidence, which stays in the service.
func (s Service) detailsMessage(detail finding.Detail) *message {
	found := detail.Report
	return headed(capital(detail.Severity())+" finding", detail.Title).
		lines("*"+s.link(findingPath(detail.ID()), cmp.Or(words(detail.Title), "Untitled"))+"*").
		fields("Endpoint", endpointOf(detail.Finding), "CVSS", scoreOf(detail.Finding)+" "+code(found.CVSSVector),
			"Weakness", words(found.CWE), "First seen", moment(detail.Triage.FirstSeen)).
		prose(found.Description).prose(found.Impact).prose(found.Remediation.Summary).aside(code(detail.ID()))
}

func (s Service) findingLines(findings []finding.Finding) (lines []markup) {
	for _, f := range findings {
		lines = append(lines, severityMarks[f.Severity()]+" "+markup(capital(f.Severity()))+" "+scoreOf(f)+" · "+
			s.link(findingPath(f.ID()), cmp.Or(words(f.Title), "Untitled"))+" · "+code(f.Origin+f.Path))
	}
	return lines
}

func (s Service) digestMessage(owner scan.Scan, worst []finding.Finding, more int) *message {
	m := headed(english.Count(len(worst)+more, "more finding"), bare(owner.Target)).
		lines("The scan of " + code(bare(owner.Target)) +
			" proved too many new or reopened findings for a message each.").lines(s.findingLines(worst)...)
	var rest markup
	if more > 0 {
		rest = "…and " + number(more) + " more."
	}
	return m.aside(rest, s.link("/findings?scan_id="+owner.ID, "All findings of "+code(owner.ID)))
}
