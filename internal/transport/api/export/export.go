// Package export writes a scan's findings as a file. Whatever a target or a
// user wrote stays text in every format.
package export

import (
	"bufio"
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

// FormatVersion is the version of the JSON and XML layouts. Adding a field does not change it.
const FormatVersion = 1

// ContentType is the format's media type, as for a Content-Type header.
func (f Format) ContentType() string {
	switch f {
	case JSON:
		return "application/json"
	case CSV:
		return "text/csv; charset=utf-8"
	case SARIF:
		return "application/sarif+json"
	case XML:
		return "application/xml; charset=utf-8"
	default:
		return "application/octet-stream"
	}
}

// Extension is the ending of the format's file names, without the dot.
func (f Format) Extension() string { return string(f) }

// An encoder writes one document: begin, add for each finding, then end.
type encoder interface {
	begin() error
	add(wire.FindingDetail) error
	end() error
}

// Write streams findings, which must come most severe first, to w. It ranges
// over them once and holds one at a time. After an error, the sequence's
// included, what w received is unfinished and must be discarded.
func Write(w io.Writer, format Format, scan wire.Scan, findings iter.Seq2[wire.FindingDetail, error]) error {
	out := bufio.NewWriter(w)
	var document encoder
	switch format {
	case JSON:
		document = &jsonEncoder{out: out, scan: scan}
	case CSV:
		document = &csvEncoder{out: out, scan: scan}
	case SARIF:
		document = newSARIFEncoder(out, scan)
	case XML:
		document = newXMLEncoder(out, scan)
	default:
		return fmt.Errorf("unknown export format %q", format)
	}
	if err := document.begin(); err != nil {
		return err
	}
	for found, err := range findings {
		if err != nil {
			return err
		}
		if err := document.add(found); err != nil {
			return fmt.Errorf("export finding %s: %w", found.ID, err)
		}
	}
	if err := document.end(); err != nil {
		return err
	}
	return out.Flush()
}
