package api

import (
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"reflect"
	"strings"

	"assay/internal/domain/finding"
	"assay/internal/domain/report"
	"assay/internal/domain/service"
	"assay/internal/platform"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/export"
	"assay/internal/transport/api/har"
	"assay/internal/transport/api/sharepage"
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
	r := route{Operation: o, files: exportTypes(), redirects: true}
	return fileRoute(r, func(ctx context.Context, c call[exportQuery, none]) (report.File, error) {
		format, err := problem.Choose("format", c.query.Format, export.JSON, export.Formats)
		if err != nil {
			return report.File{}, err
		}
		as := platform.Download{ContentType: format.ContentType(), Filename: c.query.ScanID + "." + format.Extension()}
		filter := finding.Filter{ScanID: c.query.ScanID, Severity: c.query.Severity}
		file, err := s.Findings.Export(ctx, c.caller, filter, as, format.Render(s.Now()))
		return report.File{Download: as, Content: file.Content, Link: file.Link}, err
	})
}

type currentExportQuery struct {
	finding.CurrentFilter
	Format export.Format `query:"format" enum:"json,csv,sarif,xml" default:"json"`
}

func currentExportRoute(s service.Service, o Operation) route {
	r := route{Operation: o, files: exportTypes(), redirects: true}
	return fileRoute(r, func(ctx context.Context, c call[currentExportQuery, none]) (report.File, error) {
		return export.Current(ctx, s.Findings, c.caller, c.query.CurrentFilter, c.query.Format)
	})
}

func requestLogRoute(s service.Service, o Operation) route {
	return fileRoute(route{Operation: o, files: []string{har.ContentType}}, func(ctx context.Context, c plain) (report.File, error) {
		owner, log, err := s.Scans.Requests(ctx, c.caller, c.id)
		if err != nil {
			return report.File{}, err
		}
		as, content, err := har.File(owner, log)
		return report.File{Download: as, Content: content}, err
	})
}

// fileRoute makes a route that answers with the file that get gives, or with a redirect to its link.
func fileRoute[Query any](r route, get func(context.Context, call[Query, none]) (report.File, error)) route {
	r.query = reflect.TypeFor[Query]()
	r.serve = func(x *exchange) error {
		c, err := read[Query, none](x, r.Operation, nil)
		if err != nil {
			return err
		}
		file, err := get(x.request.Context(), c)
		if err == nil {
			x.sendFile(file)
		}
		return err
	}
	return r
}

func (x *exchange) sendFile(file report.File) {
	if file.Link != "" {
		x.redirect(file.Link)
		return
	}
	x.offer(file.Download)
	x.send(http.StatusOK, file.ContentType, file.Content)
}

func (x *exchange) redirect(to string) {
	x.writer.Header().Set("Location", to)
	x.send(http.StatusFound, "text/plain", nil)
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
		err := x.streamLink(s.Links, x.request.PathValue("token"))
		if problem.CodeOf(err) == problem.NotFound && strings.Contains(x.request.Header.Get("Accept"), "text/html") {
			x.sendPage(sharepage.ExpiredDownload(x.absolute("/reports")))
			return nil
		}
		return err
	}}
}

func (x *exchange) streamLink(links platform.Links, token string) error {
	expired := problem.New(problem.NotFound, "the link is wrong or has expired: ask for the file again")
	if links == nil {
		return expired
	}
	content, as, err := links.OpenLink(token)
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
}
