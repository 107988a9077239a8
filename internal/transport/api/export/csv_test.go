//go:build !race

package export

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"pgregory.net/rapid"

	"assay/internal/devtools/seeded"
)

// csvRows gives each row's cells by column name.
func csvRows(t *testing.T, file []byte) []map[string]string {
	t.Helper()
	body, marked := bytes.CutPrefix(file, []byte("\xef\xbb\xbf"))
	if !marked || !bytes.HasSuffix(body, []byte("\"\r\n")) || !utf8.Valid(body) {
		t.Fatalf("want valid UTF-8 with a byte order mark and CRLF: %q", file)
	}
	records, err := csv.NewReader(bytes.NewReader(body)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var rows []map[string]string
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func TestCSVCarriesTheFinding(t *testing.T) {
	if rows := csvRows(t, exported(t, CSV, completeScan())); len(rows) != 0 {
		t.Errorf("no findings gave %v", rows)
	}
	row := csvRows(t, exported(t, CSV, completeScan(), sample()))[0]
	for name, want := range map[string]string{
		"id": "finding_1", "title": "SQL injection in café", "cvss_score": "9.8", "path": "/items/7",
		"evidence": "syntax error", "first_seen": "2025-03-01T12:00:00Z", "scan_complete": "true",
	} {
		if row[name] != want {
			t.Errorf("%s is %q, want %q", name, row[name], want)
		}
	}
}

func TestCSVCellsStayText(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(1)": "'@SUM(1)", "＝1": "'＝1", "＠a": "'＠a",
		"\tx": "'\tx", "\rx": "'\nx", "  =1": "  '=1", "\u00a0\u200b=1": "\u00a0\u200b'=1",
		"a;=1": "a;'=1", `a; "=1"`: `a; "'=1"`, "a\r\n=1": "a\n'=1", "a\t=1": "a\t'=1",
		"\x00=1": "\uFFFD=1", "\xff": "\uFFFD", `a=1, "b-c"; naïve 日本`: `a=1, "b-c"; naïve 日本`,
	} {
		if got := csvRows(t, exported(t, CSV, completeScan(), sampleSaying(text)))[0]["evidence"]; got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestCSVHasNoFormulaWhereverItIsSplit(t *testing.T) {
	live := regexp.MustCompile(`(?:","|[;\t\r\n])[ "]*[=+\-@＝]`)
	seeded.Properties(t)
	rapid.Check(t, func(rt *rapid.T) {
		text := rapid.StringOf(rapid.SampledFrom([]rune("=+-@＝;\t\r\n \"'a\x00"))).Draw(rt, "text")
		if found := live.Find(exported(t, CSV, completeScan(), sampleSaying(text))); found != nil {
			rt.Fatalf("a cell can start at %q", found)
		}
	})
}

func TestCSVCellsFitASpreadsheet(t *testing.T) {
	for text, cut := range map[string]bool{
		strings.Repeat("é", 32767): false, strings.Repeat("é", 32768): true,
		strings.Repeat("😀", 20000): true, strings.Repeat(";=", 16000): true,
	} {
		got := csvRows(t, exported(t, CSV, completeScan(), sampleSaying(text)))[0]["evidence"]
		if units := len(utf16.Encode([]rune(got))); units > 32767 || units < 32766 || strings.HasSuffix(got, "…") != cut {
			t.Errorf("%.4q… became %d units ending in %q", text, units, got[len(got)-4:])
		}
	}
}
