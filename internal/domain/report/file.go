package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform"
	"assay/internal/platform/problem"
)

// MaxInline is the largest file that a reply carries. In base64 it still fits Lambda's 6 MB.
const MaxInline = 4 << 20

var contentTypes = map[Format]string{
	PDF:  "application/pdf",
	HTML: "text/html",
	JSON: "application/json",
	DOCX: "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}

// ContentType is the format's media type.
func (f Format) ContentType() string { return contentTypes[f] }

func folder(accountID, id string) string { return accountID + "/reports/" + id }

func (r Report) blob() string { return folder(r.AccountID, r.ID) + "/" + cmp.Or(r.File, "file") }

var unfitForFilename = regexp.MustCompile(`[^a-z0-9.]+`)

// Download presents a completed report's file, under a name such as shop.example-technical-2030-01-31.pdf.
func (r Report) Download() platform.Download {
	subject := "assay"
	if address, err := url.Parse(r.Summary.Target); err == nil && address.Hostname() != "" {
		subject = address.Hostname()
	}
	name := unfitForFilename.ReplaceAllString(strings.ToLower(subject+" "+string(r.Template)+" "+r.Summary.ScanDate), "-")
	return platform.Download{ContentType: r.Format.ContentType(), Filename: strings.Trim(name, "-.") + "." + string(r.Format)}
}

// Read gives the file of a completed report, whatever its size.
func (s Service) Read(ctx context.Context, caller account.Caller, id string) ([]byte, platform.Download, error) {
	report, err := s.ready(ctx, caller, id)
	if err != nil {
		return nil, platform.Download{}, err
	}
	content, err := s.content(ctx, report)
	return content, report.Download(), err
}

// File is a report's bytes or, when there are more than MaxInline, a link to them.
type File struct {
	platform.Download
	Content []byte
	Link    string
}

// File gives a completed report's file in a form that fits a reply.
func (s Service) File(ctx context.Context, caller account.Caller, id string) (File, error) {
	report, err := s.ready(ctx, caller, id)
	if err != nil {
		return File{}, err
	}
	return s.FileOf(ctx, report, platform.LinkLifetime)
}

// FileOf is File for a report that the caller has been allowed to read. A link works for lifetime.
func (s Service) FileOf(ctx context.Context, report Report, lifetime time.Duration) (file File, err error) {
	file.Download = report.Download()
	if report.FileSize > MaxInline {
		file.Link, err = s.Blobs.Link(ctx, report.blob(), file.Download, lifetime)
	} else {
		file.Content, err = s.content(ctx, report)
	}
	return file, err
}

// Link gives an address, perhaps relative to this service, from which anyone can
// download a completed report for the next platform.LinkLifetime.
func (s Service) Link(ctx context.Context, report Report) (string, error) {
	return s.Blobs.Link(ctx, report.blob(), report.Download(), platform.LinkLifetime)
}

func (s Service) ready(ctx context.Context, caller account.Caller, id string) (Report, error) {
	report, err := s.Get(ctx, caller, id)
	return report, problem.First(err, report.CheckReady())
}

func (s Service) content(ctx context.Context, report Report) ([]byte, error) {
	content, err := s.Blobs.Get(ctx, report.blob())
	if errors.Is(err, platform.ErrNoBlob) { // deleted since its row was read
		err = problem.Missing("report", report.ID)
	}
	return content, err
}

// Size gives a number of bytes for people.
func Size(bytes int) string {
	if bytes < 1<<20 {
		return fmt.Sprintf("%d KB", (bytes+1<<10-1)>>10)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/(1<<20))
}
