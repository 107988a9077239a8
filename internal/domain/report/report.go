// Package report keeps reports: what was asked for, the files, and an account's
// branding. It renders nothing, so the API's functions link no fonts.
package report

import (
	"context"
	"time"

	"assay/internal/domain/scan"
	"assay/internal/platform"
)

// Format is a kind of file.
type Format string

// The formats.
const (
	PDF  Format = "pdf"
	HTML Format = "html"
	JSON Format = "json"
	DOCX Format = "docx"
)

// Formats lists every format.
var Formats = []Format{PDF, HTML, JSON, DOCX}

// Template says whom a report is for.
type Template string

// The templates.
const (
	Executive  Template = "executive"
	Technical  Template = "technical"
	Compliance Template = "compliance"
	Developer  Template = "developer"
)

// Templates lists every template.
var Templates = []Template{Executive, Technical, Compliance, Developer}

// Framework is a standard whose controls a report maps findings to.
type Framework string

// The frameworks.
const (
	SOC2     Framework = "soc2"
	ISO27001 Framework = "iso27001"
	PCI      Framework = "pci"
	HIPAA    Framework = "hipaa"
	GDPR     Framework = "gdpr"
)

// Frameworks lists every framework.
var Frameworks = []Framework{SOC2, ISO27001, PCI, HIPAA, GDPR}

// Options are a report's, with defaults applied.
type Options struct {
	IncludeRemediation bool   `json:"include_remediation"`
	IncludePOC         bool   `json:"include_poc"`
	ExecutiveSummary   bool   `json:"executive_summary"`
	CompanyName        string `json:"company_name"`
	LogoURL            string `json:"logo_url"`
}

// Branding is an account's look. Any field may be empty.
type Branding struct {
	CompanyName  string `json:"company_name,omitempty"`
	LogoURL      string `json:"logo_url,omitempty"`
	PrimaryColor string `json:"primary_color,omitempty" doc:"A hex colour, such as #1f3a5f."`
	FooterText   string `json:"footer_text,omitempty"`
	ContactEmail string `json:"contact_email,omitempty"`
}

// Summary is a report's headline figures. False positives are in none of them.
type Summary struct {
	Target           string `json:"target"`
	ScanDate         string `json:"scan_date" format:"date"`
	FindingsTotal    int    `json:"findings_total"`
	FindingsCritical int    `json:"findings_critical"`
	FindingsHigh     int    `json:"findings_high"`
	RiskScore        int    `json:"risk_score" minimum:"0" maximum:"100"`
}

// Order is all that it takes to produce a report's file.
type Order struct {
	ID, AccountID, ScanID string
	Format                Format
	Template              Template
	// Compliance is never empty for the template of that name.
	Compliance []Framework
	Options    Options
	// Branding has its colour as #rrggbb. Options go before it.
	Branding Branding
}

// Product is a report's file.
type Product struct {
	Content []byte
	Summary Summary
	// Warnings are sentences about what the file lacks, such as a logo.
	Warnings []string
}

// Producer renders an order. An error that is a *problem.Error fails the report for good.
type Producer func(ctx context.Context, order Order) (Product, error)

// Service is the operations on reports.
type Service struct {
	platform.Ports
	Scans scan.Service
	// Retention is how long a report is kept.
	Retention time.Duration
	// PublicURL is where people reach this service, without /v1 or a final slash. It may be "".
	PublicURL string
}
