package export

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"

	"assay/internal/platform/english"
	"assay/internal/transport/api/wire"
)

const (
	// byteOrderMark makes spreadsheets read the file as UTF-8.
	byteOrderMark = "\uFEFF"
	// maxCell is Excel's limit, in UTF-16 code units.
	maxCell = 32767
	// formulaSigns start a formula, as do their full-width and small forms in some locales.
	formulaSigns = "=+-@＝＋－＠﹦﹢﹣﹫"
)

type column struct{ name, value string }

// columns is a finding's row. It leaves out the curl command on purpose: an
// apostrophe that defuses a formula would end the command's shell quoting, and
// hand what the target wrote to the shell.
func columns(scan wire.Scan, f wire.FindingDetail) []column {
	var complete, due string
	if scan.ID != "" {
		complete = strconv.FormatBool(scan.Complete)
	}
	if f.DueAt != nil {
		due = timestamp(*f.DueAt)
	}
	return []column{
		{"id", f.ID},
		{"severity", string(f.Severity)},
		{"cvss_score", strconv.FormatFloat(f.CVSSScore, 'f', 1, 64)},
		{"title", f.Title},
		{"status", string(f.Status)},
		{"confidence", string(f.Confidence)},
		{"check", f.Check},
		{"category", f.Category},
		{"cwe_id", f.CWEID},
		{"cvss_vector", f.CVSSVector},
		{"method", f.Endpoint.Method},
		{"path", f.Endpoint.Path},
		{"parameter", f.Endpoint.Parameter},
		{"parameter_in", f.Endpoint.In},
		{"url", f.Endpoint.FullURL},
		{"route", f.Route},
		{"places", strings.Join(f.Places, "\n")},
		{"description", f.Description},
		{"impact", f.Impact},
		{"evidence", f.ProofOfConcept.Response.Evidence},
		{"remediation", f.Remediation.Summary},
		{"references", strings.Join(f.Remediation.References, "\n")},
		{"owasp_top_10", strings.Join(f.Compliance.OWASPTop10, "\n")},
		{"notes", f.Notes},
		{"first_seen", timestamp(f.FirstSeen)},
		{"updated_at", timestamp(f.UpdatedAt)},
		{"fingerprint", f.Fingerprint},
		{"scan_id", cmp.Or(scan.ID, f.ScanID)},
		{"scan_complete", complete},
		{"application", f.Application},
		{"assignee", f.Assignee},
		{"due_at", due},
	}
}

func timestamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}

func writeCSV(out *bufio.Writer, scan wire.Scan, findings findingSequence) error {
	fmt.Fprint(out, byteOrderMark)
	if err := writeRow(out, columns(scan, wire.FindingDetail{}), func(c column) string { return c.name }); err != nil {
		return err
	}
	return addEach(findings, func(found wire.FindingDetail) error {
		return writeRow(out, columns(scan, found), func(c column) string { return c.value })
	})
}

// writeRow quotes every cell, which encoding/csv cannot, so that an importer that
// splits on several separators at once keeps each cell whole.
func writeRow(out io.Writer, row []column, text func(column) string) error {
	var cells []string
	for _, c := range row {
		cells = append(cells, `"`+strings.ReplaceAll(english.FitUTF16(defuse(text(c)), maxCell), `"`, `""`)+`"`)
	}
	_, err := io.WriteString(out, strings.Join(cells, ",")+"\r\n")
	return err
}

// defuse puts an apostrophe before each sign that could start a formula. A
// spreadsheet that splits on semicolons or tabs does not see this file's
// quoting, so for it a cell also starts after those and after a line break.
// Control characters, which importers drop, and invalid UTF-8 become U+FFFD.
func defuse(text string) string {
	var out strings.Builder
	if text != "" && strings.ContainsRune("\t\r\n", rune(text[0])) {
		out.WriteByte('\'')
	}
	atStart := true
	for _, c := range strings.ReplaceAll(text, "\r\n", "\n") {
		switch {
		case c == '\r':
			c, atStart = '\n', true
		case c == ';' || c == '\t' || c == '\n':
			atStart = true
		case unicode.IsControl(c):
			c, atStart = unicode.ReplacementChar, false
		case c == '"' || unicode.IsSpace(c) || unicode.Is(unicode.Cf, c):
			// An importer may strip these and read on.
		default:
			if atStart && strings.ContainsRune(formulaSigns, c) {
				out.WriteByte('\'')
			}
			atStart = false
		}
		out.WriteRune(c)
	}
	return out.String()
}
