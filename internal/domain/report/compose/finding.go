package compose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay/internal/domain/finding"
	"assay/internal/domain/report/document"
	"assay/internal/platform/lists"
)

func placeOf(d finding.Detail) string {
	if d.Report.Route == "*" {
		return "Throughout " + d.Origin
	}
	return d.Method + " " + cmp.Or(d.Report.URL, d.Path)
}

func inputOf(d finding.Detail) string {
	return textIf(d.Input.Name != "", d.Input.Name+" ("+d.Input.In+")")
}

func standingOf(d finding.Detail) string {
	standing := statusOf(d).Text
	if until := d.Triage.AcceptedUntil; d.Status == finding.Accepted && until != nil {
		standing += " until " + day(*until)
	}
	if last := d.Triage.LastRetest; last != nil && last.Origin == d.Origin {
		standing += fmt.Sprintf("; retested as %s on %s", last.Result, day(last.At))
	}
	return standing
}

func weaknessOf(d finding.Detail) document.Span {
	span := text(d.Report.CWE)
	if id, ok := strings.CutPrefix(span.Text, "CWE-"); ok {
		span.Link = "https://cwe.mitre.org/data/definitions/" + id + ".html"
	}
	return span
}

// particulars are the facts at the head of a finding's part.
func (c composer) particulars(d finding.Detail, more ...document.Fact) blocks {
	const mostPlaces = 12
	places := slices.Clone(d.Report.Places[:min(len(d.Report.Places), mostPlaces)])
	if rest := len(d.Report.Places) - len(places); rest > 0 {
		places = append(places, fmt.Sprintf("and %d more", rest))
	}
	title := textIf(shortened(d.Title) != d.Title, d.Title)
	return facts(slices.Concat([]document.Fact{
		fact("Full title", title), labelled("Where", mono(placeOf(d))), labelled("Input", mono(inputOf(d))),
		labelled("Seen at", mono(strings.Join(places, ", "))),
		fact("Status", standingOf(d)), fact("Confidence", say("confidence", string(d.Confidence))), labelled("Weakness", weaknessOf(d)),
		fact("Controls", c.controlsOf(d)),
	}, more, []document.Fact{fact("First seen", day(d.Triage.FirstSeen)), fact("Notes", d.Triage.Notes), labelled("Id", mono(d.ID()))})...)
}

func (c composer) proof(d finding.Detail) blocks {
	evidence := d.Report.Evidence
	content := slices.Concat(
		paragraph(textIf(evidence.Response.Evidence != "", "What showed it: "+evidence.Response.Evidence)),
		code("Request", evidence.Request.Text(), ""), code("Response", evidence.Response.Text(), evidence.Response.Evidence))
	if control := evidence.Control; control != nil {
		content = slices.Concat(content,
			code(fmt.Sprintf("Control, which was answered with status %d", control.Response.Status), control.Request.Text(), ""))
		if control.Response.Body != "" {
			content = slices.Concat(content, code("The control's response", control.Response.Text(), ""))
		}
	}
	return headed("Proof of concept", content, code("To repeat it", evidence.CurlCommand, ""))
}

func (c composer) remedy(d finding.Detail, heading string, steps blocks) blocks {
	remediation := d.Report.Remediation
	example := remediation.CodeExample
	language := textIf(example.Language != "", " ("+example.Language+")")
	var advised blocks
	if advice := d.Report.ModelAdvice; advice != nil {
		advised = note(document.Neutral, say("model", advice.WrittenBy), advice.Impact+"\n"+advice.Remediation)
	}
	links := lists.Map(remediation.References, func(address string) document.Span {
		return document.Span{Text: address, Link: textIf(strings.HasPrefix(address, "https://"), address)}
	})
	return when(c.options.IncludeRemediation, headed(heading, steps,
		code("An example of the flaw"+language, example.Vulnerable, ""), code("The same, mended", example.Secure,
			""), advised, list(false, links...)))
}
