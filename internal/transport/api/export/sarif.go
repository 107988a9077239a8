package export

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/wire"
)

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	// informationURI is a name and not an address, as Assay has no site of its own.
	informationURI = "urn:assay:scanner"
)

// GitHub code scanning's limits. It refuses a whole file with too many results
// or over 10 MB gzipped; maxGzipped leaves room for the rules and for
// compressors that do less well.
const (
	shownResults = 5_000
	maxResults   = 25_000
	maxGzipped   = 9_000_000
)

// sarifEncoder writes one run. The rules and the invocation depend on the
// results, so they follow them.
type sarifEncoder struct {
	out     io.Writer
	scan    wire.Scan
	gzipped byteCount
	// rules has one entry for each check, however many findings there are.
	rules            map[string]rule
	written, leftOut int
}

type byteCount int

func (n *byteCount) Write(p []byte) (int, error) {
	*n += byteCount(len(p))
	return len(p), nil
}

func writeSARIF(out *bufio.Writer, s wire.Scan, findings findingSequence) error {
	e := &sarifEncoder{scan: s, rules: map[string]rule{}}
	e.out = io.MultiWriter(out, gzip.NewWriter(&e.gzipped))
	if err := writeValue(e.out, `{"$schema":`, sarifSchema, `,"version":"2.1.0","runs":[{"results":[`); err != nil {
		return err
	}
	if err := addEach(findings, e.add); err != nil {
		return err
	}
	return e.end()
}

func (e *sarifEncoder) add(found wire.FindingDetail) error {
	if e.written == maxResults || e.gzipped > maxGzipped {
		e.leftOut++
		return nil
	}
	if known, ok := e.rules[found.Check]; !ok || found.CVSSScore > known.score {
		e.rules[found.Check] = ruleOf(found)
	}
	e.written++
	return writeValue(e.out, beforeElement(e.written), resultOf(found), "")
}

type driver struct {
	Name           string `json:"name"`
	Version        string `json:"version"`
	InformationURI string `json:"informationUri"`
	Rules          []rule `json:"rules"`
}

type invocation struct {
	ExecutionSuccessful bool           `json:"executionSuccessful"`
	Notifications       []notification `json:"toolExecutionNotifications,omitempty"`
	Properties          scanProperties `json:"properties"`
}

type notification struct {
	Level   string  `json:"level"`
	Message message `json:"message"`
}

type scanProperties struct {
	ScanID          string      `json:"scanId,omitempty"`
	Target          string      `json:"target,omitempty"`
	Status          scan.Status `json:"status,omitempty"`
	FindingsLeftOut int         `json:"findingsLeftOut"`
}

func (e *sarifEncoder) end() error {
	rules := lists.Map(slices.Sorted(maps.Keys(e.rules)), func(check string) rule { return e.rules[check] })
	assay := driver{Name: "Assay", Version: platform.Version, InformationURI: informationURI, Rules: rules}
	// GitHub lets an upload replace the last one of the same category, which is
	// all of the id before its last slash.
	category := "assay/" + strings.TrimRight(cmp.Or(e.scan.Application, e.scan.Target, "current"), "/")
	return problem.First(
		writeValue(e.out, "],\n"+`"tool":{"driver":`, assay, "},\n"),
		writeValue(e.out, `"automationDetails":{"id":`, category+"/", "},\n"),
		writeValue(e.out, `"invocations":[`, e.invocation(), "]}]}\n"))
}

// invocation is successful only when a flaw that is absent from the results was
// looked for and not found. Current flaws have no scan, and are whole.
func (e *sarifEncoder) invocation() invocation {
	complete := e.scan.Status == "" || e.scan.Complete && e.scan.Status == scan.Completed
	run := invocation{
		ExecutionSuccessful: complete && e.leftOut == 0,
		Properties:          scanProperties{ScanID: e.scan.ID, Target: e.scan.Target, Status: e.scan.Status, FindingsLeftOut: e.leftOut},
	}
	notify := func(level, text string) {
		run.Notifications = append(run.Notifications, notification{level, messageOf(text, maxMessage)})
	}
	if !complete {
		notify("error", fmt.Sprintf("The scan did not test everything (its status is %s), so a flaw that is not listed may still be there. %s",
			e.scan.Status, e.scan.FailureReason))
	}
	for _, warning := range e.scan.Warnings {
		notify("warning", warning)
	}
	if e.leftOut > 0 {
		notify("error", fmt.Sprintf("The %d least severe of %d findings are left out, because GitHub would refuse a larger file. "+
			"Export as JSON, CSV or XML for all of them.",
			e.leftOut, e.written+e.leftOut))
	}
	if e.written > shownResults {
		notify("warning",
			fmt.Sprintf("This run has %d results, and GitHub code scanning keeps only the %d most severe.", e.written, shownResults))
	}
	return run
}
