package share

import (
	"context"
	"time"

	"assay/internal/domain/report"
	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

const (
	// FilePath follows a link's token in the address of its file.
	FilePath = "/file"
	// PassLifetime is how long the download button of a protected link works.
	PassLifetime = 5 * time.Minute
	// redirectLifetime is only for a browser to follow a redirect, since a link to the blob store cannot be revoked.
	redirectLifetime = 10 * time.Second
)

// Handover is a report and the address of its file.
type Handover struct {
	Report   report.Report
	Branding report.Branding
	// URL is relative to this service, which checks the link again when the file is asked for.
	URL string
	// ExpiresAt is the share link's end.
	ExpiresAt time.Time
}

// passKey locates the row which shows that a visitor has passed a link's gates.
func (l Link) passKey(pass string) table.Key { return tokenKey(l.TokenDigest, "pass#"+l.digest(pass)) }

func (s Service) handOver(ctx context.Context, token string, link Link, shared report.Report) (*Handover, error) {
	branding, err := s.Reports.BrandingInForce(ctx, link.AccountID)
	handover := &Handover{Report: shared, Branding: branding, URL: Path + token + FilePath, ExpiresAt: link.ExpiresAt}
	if err != nil || link.Gates() == (Gates{}) {
		return handover, err
	}
	pass := ids.Secret()
	record := table.NewRecord(link.passKey(pass), true)
	record.ExpiresAt = s.Now().Add(PassLifetime)
	handover.URL += "?pass=" + pass
	return handover, s.Table.Write(ctx, record.Overwrite())
}

// File gives a link's report to whoever was handed its address. It is a NotFound problem once the link or the pass has ended.
func (s Service) File(ctx context.Context, token, pass string) (report.File, error) {
	link, shared, err := s.find(ctx, ids.Digest(token))
	if err != nil {
		return report.File{}, err
	}
	if link.Gates() != (Gates{}) {
		if passed, err := table.LoadOrNew[bool](ctx, s.Table, link.passKey(pass)); err != nil || !passed.Exists() {
			return report.File{}, problem.First(err, problem.New(problem.NotFound, "the download has expired"))
		}
	}
	return s.Reports.FileOf(ctx, shared, redirectLifetime)
}
