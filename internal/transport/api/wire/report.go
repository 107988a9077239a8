package wire

import (
	"time"

	"assay/internal/domain/report"
	"assay/internal/domain/report/share"
)

// Report is a report as it is created and listed.
type Report struct {
	ID                  string             `json:"id"`
	ScanID              string             `json:"scan_id" doc:"The scan may have been deleted since."`
	Format              report.Format      `json:"format" enum:"pdf,html,json,docx"`
	Template            report.Template    `json:"template" enum:"executive,technical,compliance,developer"`
	Compliance          []report.Framework `json:"compliance" enum:"soc2,iso27001,pci,hipaa,gdpr"`
	Options             report.Options     `json:"options"`
	Status              report.Status      `json:"status" enum:"generating,completed,failed"`
	FailureReason       string             `json:"failure_reason,omitempty"`
	FileSize            int                `json:"file_size" doc:"In bytes; 0 until the report is completed."`
	CreatedBy           string             `json:"created_by"`
	CreatedAt           time.Time          `json:"created_at"`
	EstimatedCompletion time.Time          `json:"estimated_completion" doc:"Once the report is completed or has failed, when that was."`
	ExpiresAt           time.Time          `json:"expires_at"`
}

// ReportOf shows a report.
func ReportOf(r report.Report) Report {
	if r.EndedAt != nil {
		r.EstimatedCompletion = *r.EndedAt
	}
	return Report{
		ID: r.ID, ScanID: r.ScanID, Format: r.Format, Template: r.Template, Compliance: list(r.Compliance), Options: r.Options,
		Status: r.Status, FailureReason: r.FailureReason, FileSize: r.FileSize,
		CreatedBy: r.CreatedBy, CreatedAt: r.CreatedAt, EstimatedCompletion: r.EstimatedCompletion, ExpiresAt: r.ExpiresAt,
	}
}

// ReportDetail is a report with the ways to its file.
type ReportDetail struct {
	Report
	DownloadURL  string          `json:"download_url" format:"uri" doc:"Needs an API key, and a completed report."`
	PresignedURL string          `json:"presigned_url,omitempty" format:"uri" doc:"Of a completed report. It works for five minutes, with no Authorization header."`
	Summary      *report.Summary `json:"summary,omitempty" doc:"Of a completed report."`
	Warnings     []string        `json:"warnings" doc:"What the file lacks, such as a logo that could not be fetched."`
}

// ReportDetailOf shows a report in full, but for its addresses.
func ReportDetailOf(r report.Report) ReportDetail {
	detail := ReportDetail{Report: ReportOf(r), Warnings: list(r.Warnings)}
	if r.Status == report.Completed {
		detail.Summary = &r.Summary
	}
	return detail
}

// ShareLink is a share link. Its secrets are only in the reply that made it.
type ShareLink struct {
	ID                string    `json:"id"`
	ReportID          string    `json:"report_id"`
	ShareURL          string    `json:"share_url,omitempty" format:"uri" doc:"Shown once."`
	Password          string    `json:"password,omitempty" doc:"Shown once."`
	PasswordProtected bool      `json:"password_protected"`
	AllowedDomains    []string  `json:"allowed_domains"`
	Recipients        []string  `json:"recipients,omitempty" doc:"The only addresses that may open a link which a schedule mailed."`
	Waiting           string    `json:"waiting,omitempty" doc:"Why it does not work until an owner adopts it."`
	CreatedBy         string    `json:"created_by"`
	CreatedAt         time.Time `json:"created_at"`
	ExpiresAt         time.Time `json:"expires_at"`
}

// ShareLinkOf shows a link without its secrets.
func ShareLinkOf(l share.Link) ShareLink {
	return ShareLink{
		ID: l.ID, ReportID: l.ReportID, PasswordProtected: l.Gates().Password, AllowedDomains: list(l.AllowedDomains),
		Recipients: l.Recipients, Waiting: l.Waiting, CreatedBy: l.CreatedBy, CreatedAt: l.CreatedAt, ExpiresAt: l.ExpiresAt,
	}
}
