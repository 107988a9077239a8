package acceptance_test

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/account"
	"assay/internal/domain/report"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/wire"
)

func scanOfASmallSite(user harness.User) string {
	return user.Scan(harness.NewLeakySite(user.T, harness.Leaks{Echo: []string{"a"}}).Scan(""))
}

// fetchSigned follows a five-minute link, which on AWS is not the API's.
func fetchSigned(t *testing.T, address string) []byte {
	t.Helper()
	response, err := http.Get(address)
	porttest.OK(t, err)
	defer func() { porttest.OK(t, response.Body.Close()) }()
	if response.StatusCode != http.StatusOK || !strings.HasPrefix(response.Header.Get("Content-Disposition"), "attachment") {
		t.Fatalf("the link answered %s with %v", response.Status, response.Header)
	}
	return porttest.Must(io.ReadAll(response.Body))
}

func TestReportsAreGeneratedListedDownloadedAndDeleted(t *testing.T) {
	t.Parallel()
	user := harness.Start(t).NewUser()
	scanID := scanOfASmallSite(user)
	var id string
	for format, want := range map[report.Format]struct{ contentType, start string }{
		"PDF": {"application/pdf", "%PDF"}, "html": {"text/html", "<!"}, "json": {"application/json", "{"},
		"docx": {"application/vnd.openxmlformats-officedocument.wordprocessingml.document", "PK"},
	} {
		made := user.Report(report.Request{ScanID: scanID, Format: format})
		id = made.ID
		if made.DownloadURL != user.URL+"/reports/"+id+"/download" || made.Summary.FindingsTotal == 0 {
			t.Errorf("the detail is %+v", made)
		}
		file := user.Get("/reports/" + id + "/download").Is(200)
		if file.Header.Get("Content-Type") != want.contentType || file.Header.Get("Content-Security-Policy") != "sandbox" ||
			len(file.Body) != made.FileSize || !bytes.HasPrefix(file.Body, []byte(want.start)) {
			t.Errorf("%s came as %.20q, %d bytes of %d, with %v", format, file.Body, len(file.Body), made.FileSize, file.Header)
		}
		if !bytes.Equal(fetchSigned(t, made.PresignedURL), file.Body) {
			t.Errorf("the presigned %s differs", format)
		}
	}
	for query, want := range map[string]int{"limit=3": 4, "format=Docx&scan_id=" + scanID: 1, "template=executive": 0} {
		if got := user.Get("/reports?" + query).Is(200).Pagination.Total; got != want {
			t.Errorf("%s lists %d, want %d", query, got, want)
		}
	}

	user.Do("DELETE /scans/"+scanID, nil).Is(200)
	user.Get("/reports/" + id + "/download").Is(200)
	user.Do("DELETE /reports/"+id, nil).Is(200)
	user.Get("/reports/"+id+"/download").Refused(404, problem.NotFound)
	audit := harness.Data[[]account.AuditEntry](user.Get("/audit"))
	for _, action := range []string{"report.created", "report.deleted"} {
		if !slices.ContainsFunc(audit, func(e account.AuditEntry) bool { return e.Action == action && e.Subject == id }) {
			t.Errorf("the audit log lacks %s", action)
		}
	}
}

func TestReportRequestsAreRefusedByName(t *testing.T) {
	t.Parallel()
	user := harness.Start(t).NewUser()
	user.Do("POST /reports", nil).Refused(400, problem.Validation, "scan_id")
	user.Do("POST /reports", `{"scan_id": "s", "options": {"include_pocs": true}}`).Refused(400, problem.Validation, "options.include_pocs")
	user.Do("POST /reports", `{"scan_id": "s"}`).Refused(404, problem.NotFound, "scan")
	user.Get("/reports?format=odt").Refused(400, problem.Validation, "format")
	user.Get("/reports/branding/download").Refused(404, problem.NotFound, "no route")
	user.Do("DELETE /reports/schedules", nil).Refused(404, problem.NotFound, "no route")
}

func TestBrandingIsForTheEnterprisePlan(t *testing.T) {
	t.Parallel()
	service := harness.Start(t)
	user, branding := service.NewUser(), report.Branding{CompanyName: "Acme", PrimaryColor: "#1F3A5F", ContactEmail: "security@example.test"}
	service.NewUserOn(account.Business, account.Limits{}).Do("POST /reports/branding", branding).Refused(403, problem.Forbidden, "enterprise")
	user.Do("POST /reports/branding", branding).Is(200)
	if got := harness.Data[report.Branding](user.Get("/reports/branding")); got != branding {
		t.Errorf("the branding is %+v", got)
	}
	harness.Data[wire.Deleted](user.Do("DELETE /reports/branding", nil))
	if got := harness.Data[report.Branding](user.Get("/reports/branding")); got != (report.Branding{}) {
		t.Errorf("after its deletion the branding is %+v", got)
	}
}
