//go:build !race

package export

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/slow"
	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

const awkward = "café \x00\x01\x1b \xff\xfe \uFFFE\uFFFF ]]> <a href=\"x\">&amp; {0} [a](b)\r\n=1+1"

func completeScan() wire.Scan {
	return wire.Scan{
		ScanStatus: wire.ScanStatus{ID: "scan_1", Status: scan.Completed, Complete: true},
		Target:     "https://shop.test:8443",
	}
}

func sample() wire.FindingDetail {
	return wire.FindingDetail{
		Finding: wire.Finding{
			ID: "finding_1", ScanID: "scan_1", Fingerprint: "abc123", Check: "sql-injection", Title: "SQL injection in café",
			Severity: finding.Critical, CVSSScore: 9.8, Confidence: outcome.Proven, Status: finding.Open,
			Endpoint:  wire.Location{Method: "GET", Path: "/items/7", Parameter: "q", In: "query", FullURL: "https://shop.test:8443/items/7?q=1"},
			FirstSeen: time.Date(2025, 3, 1, 12, 0, 0, 0, time.UTC),
		},
		CWEID: "CWE-89", Description: "The input reaches a query.", Impact: "The database can be read.", Route: "/items/{id}",
		ProofOfConcept: outcome.Evidence{
			Request:  outcome.RecordedRequest{Method: "GET", Headers: map[string]string{"accept": "*/*"}},
			Response: outcome.RecordedResponse{Status: 500, Evidence: "syntax error"},
		},
		Remediation: outcome.Remediation{Summary: "Bind parameters.", References: []string{"https://cwe.mitre.org/data/definitions/89.html"}},
		Replay:      outcome.Replayable{Proof: outcome.Proof{Kind: "sql", Version: 1, Params: json.RawMessage(`{"a b":[1]}`)}},
	}
}

// sampleSaying has text wherever a target or a user has a say.
func sampleSaying(text string) wire.FindingDetail {
	f := sample()
	f.Title, f.Description, f.Notes, f.Route, f.Places = text, text, text, text, []string{text, text}
	f.Endpoint.Path, f.Endpoint.Parameter, f.Endpoint.FullURL = text, text, text
	f.ProofOfConcept.Request.Headers = map[string]string{text: text}
	f.ProofOfConcept.Response.Body, f.ProofOfConcept.Response.Evidence = text, text
	f.Status = finding.Accepted
	return f
}

// generate gives n findings, and an error if it is ranged over again.
func generate(n int, at func(int) wire.FindingDetail) iter.Seq2[wire.FindingDetail, error] {
	used := false
	return func(yield func(wire.FindingDetail, error) bool) {
		if used {
			yield(wire.FindingDetail{}, errors.New("ranged over twice"))
			return
		}
		used = true
		for i := range n {
			if !yield(at(i), nil) {
				return
			}
		}
	}
}

func exported(t *testing.T, format Format, s wire.Scan, findings ...wire.FindingDetail) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := Write(&out, format, s, generate(len(findings), func(i int) wire.FindingDetail { return findings[i] })); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestFormatsNameTheirFiles(t *testing.T) {
	var got []string
	for _, format := range Formats {
		got = append(got, format.Extension()+" "+format.ContentType())
	}
	want := []string{"json application/json", "csv text/csv; charset=utf-8", "sarif application/sarif+json",
		"xml application/xml; charset=utf-8"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUnknownFormatWritesNothing(t *testing.T) {
	var out bytes.Buffer
	if err := Write(&out, "pdf", completeScan(), generate(0, nil)); err == nil || out.Len() > 0 {
		t.Errorf("error %v, output %q", err, &out)
	}
}

func TestJSONReadsBack(t *testing.T) {
	type document struct {
		FormatVersion int                  `json:"format_version"`
		Scan          wire.Scan            `json:"scan"`
		Findings      []wire.FindingDetail `json:"findings"`
	}
	for _, findings := range [][]wire.FindingDetail{{}, {sample(), sampleSaying(strings.ToValidUTF8(awkward, "?"))}} {
		var got document
		if err := json.Unmarshal(exported(t, JSON, completeScan(), findings...), &got); err != nil {
			t.Fatal(err)
		}
		if want := (document{1, completeScan(), findings}); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v\nwant %+v", got, want)
		}
	}
}

func TestSequenceErrorIsReturned(t *testing.T) {
	broken := errors.New("storage is down")
	for _, format := range Formats {
		err := Write(io.Discard, format, completeScan(), func(yield func(wire.FindingDetail, error) bool) {
			if yield(sample(), nil) && yield(wire.FindingDetail{}, broken) {
				t.Errorf("%s read on after the error", format)
			}
		})
		if !errors.Is(err, broken) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}

type closedWriter struct{}

func (closedWriter) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestWriteErrorIsReturnedAndStopsReading(t *testing.T) {
	for _, format := range Formats {
		for _, n := range []int{0, 1000} {
			read := 0
			err := Write(closedWriter{}, format, completeScan(), generate(n, func(int) wire.FindingDetail { read++; return sample() }))
			if !errors.Is(err, io.ErrClosedPipe) || read > 100 {
				t.Errorf("%s of %d findings: error %v after reading %d", format, n, err, read)
			}
		}
	}
}

func TestMemoryDoesNotGrowWithFindings(t *testing.T) {
	slow.Test(t)
	const count = 10_000
	for _, format := range Formats {
		var live []int64
		err := Write(io.Discard, format, completeScan(), generate(count, func(i int) wire.FindingDetail {
			if i == 500 || i == count-1 {
				var stats runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&stats)
				live = append(live, int64(stats.HeapAlloc))
			}
			f := sample()
			f.Description = strings.Repeat(fmt.Sprint(i, " "), 60)
			return f
		}))
		if err != nil {
			t.Fatal(err)
		}
		if grown := live[1] - live[0]; grown > 1<<20 {
			t.Errorf("%s: the live heap grew by %d bytes", format, grown)
		}
	}
}
