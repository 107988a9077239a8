// Package export writes a scan's findings, or the current flaws, as a file. Whatever a target or a
// user wrote stays text in every format.
package export

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"iter"

	"assay/internal/transport/api/wire"
)

// Format is a kind of export file.
type Format string

// The formats.
const (
	JSON  Format = "json"
	CSV   Format = "csv"
	SARIF Format = "sarif"
	XML   Format = "xml"
)

// Formats lists every format, the default first.
var Formats = []Format{JSON, CSV, SARIF, XML}

// formats has each format's writer. Its output keeps the first error of a write, and returns it from every later one.
var formats = map[Format]struct {
	contentType string
	write       func(*bufio.Writer, wire.Scan, findingSequence) error
}{
	JSON:  {"application/json", writeJSON},
	CSV:   {"text/csv; charset=utf-8", writeCSV},
	SARIF: {"application/sarif+json", writeSARIF},
	XML:   {"application/xml; charset=utf-8", writeXML},
}

type findingSequence = iter.Seq2[wire.FindingDetail, error]

// FormatVersion is the version of the JSON and XML layouts. Adding a field does not change it.
const FormatVersion = 1

// ContentType is the format's media type, as for a Content-Type header.
func (f Format) ContentType() string {
	return cmp.Or(formats[f].contentType, "application/octet-stream")
}

// Extension is the ending of the format's file names, without the dot.
func (f Format) Extension() string { return string(f) }

// Write streams findings, which must come most severe first, to w. It ranges
// over them once and holds one at a time. After an error, the sequence's
// included, what w received is unfinished and must be discarded. Current flaws come with the zero scan.
func Write(w io.Writer, format Format, scan wire.Scan, findings iter.Seq2[wire.FindingDetail, error]) error {
	known, ok := formats[format]
	if !ok {
		return fmt.Errorf("unknown export format %q", format)
	}
	out := bufio.NewWriter(w)
	if err := known.write(out, scan, findings); err != nil {
		return err
	}
	return out.Flush()
}

// addEach stops at the first error, of the sequence or of add.
func addEach(findings findingSequence, add func(wire.FindingDetail) error) error {
	for found, err := range findings {
		if err != nil {
			return err
		}
		if err := add(found); err != nil {
			return fmt.Errorf("export finding %s: %w", found.ID, err)
		}
	}
	return nil
}
