package api

import (
	"errors"
	"io"
	"iter"
	"mime"
	"net/http"
	"reflect"

	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/domain/service"
	"assay/internal/platform"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/export"
	"assay/internal/transport/api/har"
	"assay/internal/transport/api/wire"
)

type exportQuery struct {
	ScanID   string           `query:"scan_id" required:"true"`
	Format   export.Format    `query:"format" enum:"json,csv,sarif,xml" default:"json"`
	Severity finding.Severity `query:"severity" enum:"critical,high,medium,low,info" doc:"Only findings of this severity."`
}

func exportTypes() (types []string) {
	for _, format := range export.Formats {
		mediaType, _, _ := mime.ParseMediaType(format.ContentType())
		types = append(types, mediaType)
	}
	return types
}

func exportRoute(s service.Service, o Operation) route {
	return route{Operation: o, query: reflect.TypeFor[exportQuery](), files: exportTypes(), redirects: true, serve: func(x *exchange) error {
		c, err := read[exportQuery, none](x, o, nil)
		format, formatErr := problem.Choose("format", c.query.Format, export.JSON, export.Formats)
		if err := problem.First(err, formatErr); err != nil {
			return err
		}
		as := platform.Download{ContentType: format.ContentType(), Filename: c.query.ScanID + "." + format.Extension()}
		filter := finding.Filter{ScanID: c.query.ScanID, Severity: c.query.Severity}
		file, err := s.Findings.Export(x.request.Context(), c.caller, filter, as, func(w io.Writer, owner scan.Scan, details iter.Seq2[finding.Detail, error]) error {
			return export.Write(w, format, wire.ScanOf(owner, s.Now()), func(yield func(wire.FindingDetail, error) bool) {
				for detail, err := range details {
					if !yield(wire.FindingDetailOf(detail), err) {
						return
					}
				}
			})
		})
		if err == nil {
			x.sendFile(as, file.Content, file.Link)
		}
		return err
	}}
}

func requestLogRoute(s service.Service, o Operation) route {
	return route{Operation: o, query: reflect.TypeFor[none](), files: []string{har.ContentType}, serve: func(x *exchange) error {
		c, err := read[none, none](x, o, nil)
		if err != nil {
			return err
		}
		owner, log, err := s.Scans.Requests(x.request.Context(), c.caller, c.path("scan_id"))
		if err != nil {
			return err
		}
		as, content, err := har.File(owner, log)
		if err == nil {
			x.sendFile(as, content, "")
		}
		return err
	}}
}

// sendFile redirects to link if there is one, and otherwise answers with content.
func (x *exchange) sendFile(as platform.Download, content []byte, link string) {
	if link != "" {
		x.writer.Header().Set("Location", link)
		x.send(http.StatusFound, "text/plain", nil)
		return
	}
	x.offer(as)
	x.send(http.StatusOK, as.ContentType, content)
}

// offer presents the reply as a download, which a browser must not run.
func (x *exchange) offer(as platform.Download) {
	x.writer.Header().Set("Content-Disposition", as.Disposition())
	x.writer.Header().Set("Content-Security-Policy", "sandbox")
}

// linkRoute serves the links of a deployment that has no other server for its blobs.
func linkRoute(s service.Service) route {
	o := Operation{
		Method: "GET", Path: platform.LinkPath + "{token}", Group: Account, access: keyIfGiven,
		ID: "download", Summary: "Download a file by a link that works for five minutes",
	}
	return route{Operation: o, files: append(exportTypes(), reportTypes()...), serve: func(x *exchange) error {
		expired := problem.New(problem.NotFound, "the link is wrong or has expired: ask for the file again")
		if s.Links == nil {
			return expired
		}
		content, as, err := s.Links.OpenLink(x.request.PathValue("token"))
		if errors.Is(err, platform.ErrNoBlob) {
			return expired
		} else if err != nil {
			return err
		}
		defer func() { _ = content.Close() }() // it was only read
		x.offer(as)
		x.send(http.StatusOK, as.ContentType, nil)
		if _, err := io.Copy(x.writer, content); err != nil {
			panic(http.ErrAbortHandler) // so that a part is not taken for the whole
		}
		return nil
	}}
}
