package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/report"
	"assay/internal/platform/porttest"
	"assay/internal/transport/api/wire"
)

func TestReportCommands(t *testing.T) {
	t.Parallel()
	for name, open := range map[string]func(*testing.T) shell{
		"as a client": func(t *testing.T) shell { return remoteShell(t, harness.Start(t).NewUser()) },
		"with --data": func(t *testing.T) shell {
			s := newShell(t)
			s.env["ASSAY_DATA"] = t.TempDir()
			return s
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := open(t)
			s.run("scan", harness.NewLeakySite(t, harness.Leaks{Echo: []string{"a"}}).URL, "--mode", "quick").exits(0)
			scanID := decode[[]wire.Scan](t, s.run("scans", "list", "--format", "json").stdout)[0].ID

			s.run("reports", "branding", "--company-name", "Acme").exits(0)
			s.run("reports", "branding", "--primary-color", "#06c").exits(0, "Acme", "#0066cc")
			s.run("reports", "create", scanID, "--template", "short").exits(2, "template")
			path := filepath.Join(t.TempDir(), "report.html")
			created := s.run("reports", "create", scanID, "--output", path, "--include-poc=false", "--compliance",
				"pci,gdpr").exits(0, "Risk score", "pci, gdpr")
			id, file := strings.TrimSpace(created.stdout), string(porttest.Must(os.ReadFile(path)))
			if !strings.Contains(file, "Acme") || s.run("reports", "download", id).exits(0).stdout != file {
				t.Errorf("the file is %.200s", file)
			}
			shown := decode[wire.ReportDetail](t, s.run("reports", "show", id, "--format", "json").stdout)
			if shown.Format != report.HTML || shown.Options != (report.Options{IncludeRemediation: true, ExecutiveSummary: true}) {
				t.Errorf("the report is %+v", shown)
			}
			s.run("reports", "list", "--scan", scanID, "--file-format", "html").exits(0, id)
			s.run("reports", "branding", "--remove").exits(0, "No branding")

			s.run("reports", "share", id, "--password-protected", "--expires-in", "1h").exits(0, "http://127.0.0.1:", "/share/", "Password")
			linkID := decode[[]wire.ShareLink](t, s.run("reports", "shares", id, "--format", "json").stdout)[0].ID
			s.run("reports", "revoke", id, linkID).exits(0, "Revoked")
			s.run("reports", "shares", id).exits(0, "None.")
			s.run("reports", "delete", id).exits(0)
			s.run("reports", "download", id).exits(1, "no report")
		})
	}
}
