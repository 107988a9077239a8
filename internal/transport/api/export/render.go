package export

import (
	"context"
	"io"
	"iter"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/report"
	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/wire"
)

// Render gives what writes the service's findings in this format.
func (f Format) Render(now time.Time) finding.Render {
	return func(w io.Writer, owner scan.Scan, details iter.Seq2[finding.Detail, error]) error {
		var shown wire.Scan
		if owner.ID != "" {
			shown = wire.ScanOf(owner, now)
		}
		return Write(w, f, shown, func(yield func(wire.FindingDetail, error) bool) {
			for detail, err := range details {
				if !yield(wire.FindingDetailOf(detail), err) {
					return
				}
			}
		})
	}
}

// Current exports the current flaws that a filter selects, in a format as the caller gave it.
func Current(ctx context.Context, findings finding.Service, caller account.Caller, filter finding.CurrentFilter,
	format Format) (report.File, error) {
	format, err := problem.Choose("format", format, JSON, Formats)
	if err != nil {
		return report.File{}, err
	}
	as := platform.Download{ContentType: format.ContentType(), Filename: "current-flaws." + format.Extension()}
	file, err := findings.ExportCurrent(ctx, caller, filter, as, format.Render(findings.Now()))
	return report.File{Download: as, Content: file.Content, Link: file.Link}, err
}
