package ticket

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"assay/internal/domain/finding"
	"assay/internal/domain/report/document"
	"assay/internal/domain/report/names"
	"assay/internal/platform/english"
)

// issue is what a ticket says, apart from any tracker's markup.
type issue struct {
	title string
	parts []part
}

// part is a block of an issue. Its label is ours. Its text may come from a target or a model, and must stay text.
type part struct {
	style       style
	label, text string
}

type style int

const (
	// prose is a paragraph, under its label as a heading.
	prose style = iota
	// fact is a label and a value on one line, and literal the same with the value as code.
	fact
	literal
	// listing is code that keeps its lines, under its label as a caption.
	listing
	// hyperlink is a label that leads to an address of this service's.
	hyperlink
)

// issueOf words a finding. Its evidence was redacted before it was stored.
func issueOf(d finding.Detail, marker, publicURL string) issue {
	r, severity := d.Report, names.Of(string(d.Severity()))
	var input, source, page string
	if d.Input.Name != "" {
		input = d.Input.Name + " (" + d.Input.In + ")"
	}
	if r.Source != nil {
		source = fmt.Sprintf("%s:%d", r.Source.File, r.Source.Line)
	}
	if publicURL != "" {
		page = publicURL + "/findings/" + d.ID()
	}
	parts := []part{
		{fact, "Severity", fmt.Sprintf("%s, %s", severity, d.Confidence)},
		{literal, "CVSS", fmt.Sprintf("%.1f %s", d.Score, r.CVSSVector)},
		{fact, "Weakness", r.CWE},
		{literal, "Endpoint", d.Method + " " + cmp.Or(r.URL, d.Origin+d.Path)},
		{literal, "Input", input},
		{literal, "Seen at", strings.Join(r.Places, ", ")},
		{literal, "In the code", source},
		{hyperlink, "Open the finding in Assay", page},
		{prose, "Description", r.Description},
		{prose, "Impact", r.Impact},
		{prose, "Evidence", "Credentials are redacted, and the reply is cut to what shows the flaw."},
		{listing, "What showed it", r.Evidence.Response.Evidence},
		{listing, "Request", r.Evidence.Request.Text()},
		{listing, "Response", r.Evidence.Response.Text()},
		{listing, "To repeat it", r.Evidence.CurlCommand},
		{prose, "Remediation", r.Remediation.Summary},
		{listing, "An example of the flaw", r.Remediation.CodeExample.Vulnerable},
		{listing, "The same, mended", r.Remediation.CodeExample.Secure},
		{listing, "References", strings.Join(r.Remediation.References, "\n")},
		{prose, "Tracking", "Filed by Assay, which knows this issue by its marker."},
		{literal, "Finding", d.ID()},
		{literal, "Fingerprint", d.Fingerprint},
		{literal, "Marker", marker},
	}
	for i, p := range parts {
		if parts[i].text = oneLine(p.text); p.style == listing {
			parts[i].text = strings.TrimSpace(document.Plain(p.text))
		}
	}
	return issue{oneLine("[" + severity + "] " + d.Title), slices.DeleteFunc(parts, func(p part) bool { return p.text == "" })}
}

// within draws the issue, cutting its longest parts until size is at most limit. The marker is too short to be cut.
func within[Body any](content issue, limit int, draw func([]part) Body, size func(Body) int) Body {
	const shortest = 100
	for most := limit / 4; ; most = most * 3 / 4 {
		parts := slices.Clone(content.parts)
		for i, p := range parts {
			if p.style != hyperlink {
				parts[i].text = english.FitUTF16(p.text, max(most, shortest))
			}
		}
		if body := draw(parts); size(body) <= limit || most <= shortest {
			return body
		}
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(document.Plain(text)), " ") }

// length counts as Java does, which is never less than other ways of counting characters.
func length(text string) int { return len(utf16.Encode([]rune(text))) }
