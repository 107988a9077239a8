package report_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/reporttest"
	"assay/internal/domain/account"
	"assay/internal/domain/report"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
)

func refused(t *testing.T, err error, code problem.Code, field string) {
	t.Helper()
	if known, ok := errors.AsType[*problem.Error](err); !ok || known.Code != code || known.Details.Field != field {
		t.Errorf("got %v, want %s for %q", err, code, field)
	}
}

func TestDefaultsDependOnTheTemplate(t *testing.T) {
	f := reporttest.New(t)
	for template, poc := range map[report.Template]bool{"": true, "Developer": true, "EXECUTIVE": false, "compliance": false} {
		made := f.Ask(report.Request{Template: template})
		if want := (report.Options{IncludeRemediation: true, ExecutiveSummary: true, IncludePOC: poc}); made.Options != want ||
			made.Format != report.PDF {
			t.Errorf("%q gives %s with %+v", template, made.Format, made.Options)
		}
		if all := slices.Equal(made.Compliance, report.Frameworks); all != (template == report.Compliance) {
			t.Errorf("%q gives the frameworks %v", template, made.Compliance)
		}
	}
	made := f.Ask(report.Request{
		Template: report.Compliance, Compliance: []report.Framework{"PCI", "soc2", " pci"},
		Options: report.RequestOptions{IncludePOC: new(true), IncludeRemediation: new(false), ExecutiveSummary: new(false)},
	})
	if made.Options != (report.Options{IncludePOC: true}) || !slices.Equal(made.Compliance, []report.Framework{report.PCI, report.SOC2}) {
		t.Errorf("choices were not kept: %+v", made)
	}
}

func TestABadRequestIsRefusedByField(t *testing.T) {
	logo := func(address string) report.Request {
		return report.Request{ScanID: "s", Options: report.RequestOptions{LogoURL: address}}
	}
	for field, requests := range map[string][]report.Request{
		"scan_id":  {{ScanID: " "}},
		"format":   {{ScanID: "s", Format: "odt"}},
		"template": {{ScanID: "s", Template: "short"}},
		"compliance[1]": {{ScanID: "s", Compliance: []report.Framework{"pci", "sox"}},
			{ScanID: "s", Compliance: []report.Framework{"pci", ""}}},
		"options.company_name": {{ScanID: "s", Options: report.RequestOptions{CompanyName: "a\nb"}}},
		"options.logo_url": {logo("file:///logo.png"), logo("logo.png"), logo("https://u:p@example.test/"),
			logo("https://example.test/" + strings.Repeat("a", 2000))},
	} {
		for _, request := range requests {
			_, err := request.Normalised()
			refused(t, err, problem.Validation, field)
		}
	}
}

func TestOnlyACompletedScanHasReports(t *testing.T) {
	f := reporttest.New(t)
	for _, status := range []scan.Status{scan.Queued, scan.Running, scan.Failed, scan.Cancelled} {
		_, err := f.Reports.Create(t.Context(), f.Owner, report.Request{ScanID: f.AddScan(status)})
		refused(t, err, problem.InvalidState, "")
	}
}

func TestBrandingIsValidatedAndNeedsThePlan(t *testing.T) {
	f, ctx := reporttest.New(t), t.Context()
	for field, branding := range map[string]report.Branding{
		"body": {CompanyName: " "}, "primary_color": {PrimaryColor: "#12345"}, "contact_email": {ContactEmail: "nobody"},
		"logo_url": {LogoURL: "data:image/png,x"}, "footer_text": {FooterText: strings.Repeat("é", 301)},
	} {
		_, err := f.Reports.SetBranding(ctx, f.Owner, branding)
		refused(t, err, problem.Validation, field)
	}
	porttest.Must(f.Reports.SetBranding(ctx, f.Owner, report.Branding{CompanyName: "Acme", PrimaryColor: "#06C"}))
	f.Generate(report.Request{})

	porttest.Must(f.Accounts.Update(ctx, f.Owner.AccountID, account.Profile{Plan: account.Business}))
	_, err := f.Reports.SetBranding(ctx, f.Owner, report.Branding{CompanyName: "Acme"})
	refused(t, err, problem.Forbidden, "")
	f.Generate(report.Request{})
	if f.Orders[0].Branding != (report.Branding{CompanyName: "Acme", PrimaryColor: "#0066cc"}) || f.Orders[1].Branding != (report.Branding{}) {
		t.Errorf("before and after the change of plan: %+v", f.Orders)
	}
}
