package dashboard_test

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/report"
	"assay/internal/platform/porttest"
	"assay/internal/transport/dashboard/dashboardtest"
)

func TestAReportIsMadeDownloadedAndDeleted(t *testing.T) {
	d := openDesk(t)
	d.see("/reports", "No reports yet")
	d.see("/reports/new", "No completed scan yet")
	older, _ := d.scan(), d.scan()
	d.see("/reports/new?scan_id="+older, `value="`+older+`" selected`, deskEscaped)

	form := url.Values{
		"scan_id": {older}, "template": {"executive"}, "format": {"json"}, "compliance": {"pci"},
		"options.include_remediation": {"false"}, "options.company_name": {deskMarkup}, "options.logo_url": {"ftp://example.test"},
	}
	d.expect(d.Post("/reports/new", form), http.StatusBadRequest,
		"Must be an http or https address.", deskEscaped, `value="executive" selected`, `value="pci" checked`, `value="false" selected`)
	form.Del("options.logo_url")
	address := d.act("/reports/new", form, "Executive report", deskEscaped)
	harness.Eventually(t, "the page is no longer live", func() bool { return !strings.Contains(d.see(address), "data-live") })

	made := porttest.Must(d.local.Operator.Reports.Get(t.Context(), d.caller, path.Base(address)))
	want := report.Options{ExecutiveSummary: true, CompanyName: deskMarkup}
	if made.ScanID != older || made.Options != want || !slices.Equal(made.Compliance, []report.Framework{report.PCI}) {
		t.Errorf("the report is %+v", made)
	}
	d.see("/reports", address)
	file := d.Get(d.find(d.see(address), `href="([^"]+)">Download<`))
	if len(file.Body) != made.FileSize || !strings.HasPrefix(file.Header.Get("Content-Disposition"), "attachment") {
		t.Errorf("downloaded %d of %d bytes, with %v", len(file.Body), made.FileSize, file.Header)
	}

	d.of(d.local.NewUser()).expectMissing(form, "GET "+address, "GET "+address+"/download", "POST "+address+"/delete", "POST /reports/new")
	d.act(address+"/delete", nil, "The report is deleted", "No reports yet")
}

func TestAShareLinkIsShownOnceAndWorksUntilRevoked(t *testing.T) {
	d := openDesk(t)
	address := "/reports/" + d.user.Report(report.Request{ScanID: d.scan(), Format: report.JSON}).ID
	d.expect(d.Post(address+"/shares", url.Values{"allowed_domains": {deskMarkup}}), http.StatusBadRequest, `value="`+deskEscaped)

	form := url.Values{
		"nonce":      {d.find(d.see(address, "not shared"), `name="nonce" value="([^"]+)"`)},
		"expires_in": {"1d"}, "password_protected": {"on"}, "allowed_domains": {"a.example, b.example"},
	}
	page := d.expect(d.Post(address+"/shares", form), http.StatusOK, "Password, to send separately", "People at a.example, b.example")
	link := d.find(page, d.base+`(/share/\w+)`)
	d.act(address+"/shares", form, "already made")
	if later := d.see(address); strings.Contains(later, link) || strings.Count(later, "/revoke") != 1 {
		t.Errorf("want one link, without its address:\n%s", later)
	}

	revoke, visitor := d.find(page, `action="([^"]+/revoke)"`), dashboardtest.NewClient(t, d.base, "")
	d.of(d.local.NewUser()).expectMissing(nil, "POST "+address+"/shares", "POST "+revoke)
	d.expect(visitor.Get(link), http.StatusOK)
	d.act(revoke, nil, "The link is revoked", "not shared")
	d.expect(visitor.Get(link), http.StatusNotFound)
}
