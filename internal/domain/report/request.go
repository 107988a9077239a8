package report

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
)

// Request asks for a report.
type Request struct {
	ScanID     string         `json:"scan_id" doc:"A completed scan."`
	Format     Format         `json:"format,omitempty" enum:"pdf,html,json,docx" default:"pdf"`
	Template   Template       `json:"template,omitempty" enum:"executive,technical,compliance,developer" default:"technical"`
	Compliance []Framework    `json:"compliance,omitempty" enum:"soc2,iso27001,pci,hipaa,gdpr" doc:"All five by default in the compliance template."`
	Options    RequestOptions `json:"options,omitzero" required:"false"`
}

// RequestOptions are Options as they are asked for: nil takes the default.
type RequestOptions struct {
	IncludeRemediation *bool  `json:"include_remediation,omitempty" doc:"True by default."`
	IncludePOC         *bool  `json:"include_poc,omitempty" doc:"By default false in the executive and compliance templates, and true in the others."`
	ExecutiveSummary   *bool  `json:"executive_summary,omitempty" doc:"True by default."`
	CompanyName        string `json:"company_name,omitempty" doc:"Goes before the branding's."`
	LogoURL            string `json:"logo_url,omitempty" doc:"An http or https address. Goes before the branding's."`
}

const (
	maxCompanyName = 200
	maxURL         = 2000
)

// Normalised validates the request without looking its scan up. The result has
// its enumerations in lower case, and the defaults of all but the options.
func (r Request) Normalised() (Request, error) {
	if r.ScanID = strings.TrimSpace(r.ScanID); r.ScanID == "" {
		return Request{}, problem.Invalid("scan_id", "is required")
	}
	var format, template, compliance error
	r.Format, format = problem.Choose("format", r.Format, PDF, Formats)
	r.Template, template = problem.Choose("template", r.Template, Technical, Templates)
	r.Compliance, compliance = distinctFrameworks(r.Compliance)
	if r.Template == Compliance && len(r.Compliance) == 0 {
		r.Compliance = slices.Clone(Frameworks)
	}
	r.Options.CompanyName, r.Options.LogoURL = strings.TrimSpace(r.Options.CompanyName), strings.TrimSpace(r.Options.LogoURL)
	return r, problem.First(format, template, compliance,
		problem.CheckLabel("options.company_name", r.Options.CompanyName, maxCompanyName), checkLogoURL("options.logo_url", r.Options.LogoURL))
}

func distinctFrameworks(asked []Framework) (frameworks []Framework, _ error) {
	for i, name := range asked {
		field := fmt.Sprintf("compliance[%d]", i)
		framework, err := problem.Choose(field, name, "", Frameworks)
		if err != nil {
			return nil, err
		}
		if framework == "" {
			return nil, problem.Invalid(field, "is empty")
		}
		frameworks = append(frameworks, framework)
	}
	return lists.Distinct(frameworks), nil
}

// checkLogoURL judges only the form. Whether the address may be reached is decided when it is fetched.
func checkLogoURL(field, text string) error {
	if err := problem.CheckLabel(field, text, maxURL); err != nil || text == "" {
		return err
	}
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		return problem.Invalid(field, "must be an http or https address")
	}
	if address.User != nil {
		return problem.Invalid(field, "must not hold a user name or password")
	}
	return nil
}

func (r Request) options() Options {
	return Options{
		IncludeRemediation: *cmp.Or(r.Options.IncludeRemediation, new(true)),
		IncludePOC:         *cmp.Or(r.Options.IncludePOC, new(r.Template != Executive && r.Template != Compliance)),
		ExecutiveSummary:   *cmp.Or(r.Options.ExecutiveSummary, new(true)),
		CompanyName:        r.Options.CompanyName, LogoURL: r.Options.LogoURL,
	}
}
