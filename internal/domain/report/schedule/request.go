package schedule

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay/internal/domain/recurrence"
	"assay/internal/domain/report"
	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/problem"
)

const maxRecipients = 20

// Request asks for a schedule.
type Request struct {
	ScanID        string                   `json:"scan_id" doc:"Any scan of the target to report on."`
	Format        report.Format            `json:"format,omitempty" enum:"pdf,html,json,docx" default:"pdf"`
	Template      report.Template          `json:"template,omitempty" enum:"executive,technical,compliance,developer" default:"technical"`
	Compliance    []report.Framework       `json:"compliance,omitempty" enum:"soc2,iso27001,pci,hipaa,gdpr"`
	Options       report.RequestOptions    `json:"options,omitzero" required:"false"`
	Timing        recurrence.TimingRequest `json:"schedule"`
	Delivery      DeliveryRequest          `json:"delivery,omitzero" required:"false"`
	Rescan        bool                     `json:"rescan,omitempty" doc:"Scan before each report, as the given scan was asked to."`
	Configuration *scan.Overrides          `json:"configuration,omitempty" doc:"What those scans do differently."`
	Paused        bool                     `json:"paused,omitempty"`
}

// Change sets those fields of a schedule that it has. A list replaces the one before.
type Change struct {
	ScanID        string                   `json:"scan_id,omitempty" doc:"Gives the schedule this scan's target and, for rescans, its configuration."`
	Format        report.Format            `json:"format,omitempty" enum:"pdf,html,json,docx"`
	Template      report.Template          `json:"template,omitempty" enum:"executive,technical,compliance,developer"`
	Compliance    []report.Framework       `json:"compliance,omitzero" required:"false" enum:"soc2,iso27001,pci,hipaa,gdpr"`
	Options       OptionsChange            `json:"options,omitzero" required:"false"`
	Timing        recurrence.TimingRequest `json:"schedule,omitzero" required:"false"`
	Delivery      DeliveryRequest          `json:"delivery,omitzero" required:"false"`
	Rescan        *bool                    `json:"rescan,omitempty" doc:"Turning it off erases the configuration."`
	Configuration *scan.Overrides          `json:"configuration,omitempty" doc:"Changes what rescans are asked to do."`
	Paused        *bool                    `json:"paused,omitempty"`
}

// OptionsChange sets those of a report's options that it has.
type OptionsChange struct {
	IncludeRemediation *bool   `json:"include_remediation,omitempty"`
	IncludePOC         *bool   `json:"include_poc,omitempty"`
	ExecutiveSummary   *bool   `json:"executive_summary,omitempty"`
	CompanyName        *string `json:"company_name,omitempty"`
	LogoURL            *string `json:"logo_url,omitempty"`
}

// Delivery is where a schedule's reports go.
type Delivery struct {
	Email        []string `json:"email"`
	SlackChannel string   `json:"slack_channel,omitempty"`
}

// DeliveryRequest sets those parts of a delivery that it has.
type DeliveryRequest struct {
	Email        []string `json:"email,omitzero" required:"false" doc:"Up to 20 addresses, each of which gets a mail of its own."`
	SlackChannel *string  `json:"slack_channel,omitempty"`
}

// change makes a new schedule out of an empty one.
func (r Request) change() Change {
	o := r.Options
	return Change{
		ScanID: r.ScanID, Format: r.Format, Template: r.Template, Compliance: r.Compliance,
		Options: OptionsChange{o.IncludeRemediation, o.IncludePOC, o.ExecutiveSummary, &o.CompanyName, &o.LogoURL},
		Timing:  r.Timing, Delivery: r.Delivery, Rescan: &r.Rescan, Configuration: r.Configuration, Paused: &r.Paused,
	}
}

func (c Change) applyTo(asked report.Request) (report.Request, error) {
	if c.Compliance != nil {
		asked.Compliance = c.Compliance
	}
	given, kept := c.Options, asked.Options
	asked.Options = report.RequestOptions{
		IncludeRemediation: cmp.Or(given.IncludeRemediation, kept.IncludeRemediation), IncludePOC: cmp.Or(given.IncludePOC, kept.IncludePOC),
		ExecutiveSummary: cmp.Or(given.ExecutiveSummary, kept.ExecutiveSummary),
		CompanyName:      *cmp.Or(given.CompanyName, &kept.CompanyName), LogoURL: *cmp.Or(given.LogoURL, &kept.LogoURL),
	}
	asked.ScanID, asked.Format, asked.Template = cmp.Or(c.ScanID, asked.ScanID), cmp.Or(c.Format,
		asked.Format), cmp.Or(c.Template, asked.Template)
	return asked.Normalised()
}

func (d Delivery) with(request DeliveryRequest, hasMail bool) (Delivery, error) {
	if request.SlackChannel != nil {
		d.SlackChannel = strings.TrimSpace(*request.SlackChannel)
	}
	if request.Email != nil || d.Email == nil {
		d.Email = []string{}
	}
	if len(request.Email) > maxRecipients {
		return d, problem.Invalid("delivery.email", "has more than %d addresses; use a mailing list", maxRecipients)
	}
	for i, address := range request.Email {
		if address = strings.TrimSpace(address); !platform.IsMailAddress(address) {
			return d, problem.Invalid(fmt.Sprintf("delivery.email[%d]", i), "%q is not one address in ASCII, such as ana@example.com",
				problem.Excerpt(address))
		}
		if !d.lists(address) {
			d.Email = append(d.Email, address)
		}
	}
	if len(request.Email) > 0 && !hasMail {
		return d, problem.Invalid("delivery.email",
			"this service has no mail configured; its operator sets --smtp-url and --mail-from, or MailFrom on AWS")
	}
	return d, problem.CheckLabel("delivery.slack_channel", d.SlackChannel, 100)
}

func (d Delivery) lists(address string) bool {
	return slices.ContainsFunc(d.Email, func(listed string) bool { return strings.EqualFold(listed, address) })
}
