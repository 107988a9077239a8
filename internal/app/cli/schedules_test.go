package cli_test

import (
	"strings"
	"testing"

	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/platform/mail"
	"assay/internal/platform/mail/mailtest"
	"assay/internal/platform/porttest"
	"assay/internal/transport/api/wire"
)

func TestSchedulesAreManagedByCommands(t *testing.T) {
	t.Parallel()
	user := harness.OpenLocal(t, func(c *local.Config) {
		c.Mail = porttest.Must(mail.NewSMTP(mailtest.Start(t).URL(), mail.Sender{Address: "reports@assay.test"}))
	}).NewUser()
	s, scanID := remoteShell(t, user), user.Start(harness.NewLeakySite(t, harness.Leaks{}).Scan("")).ID
	schedules := func(args ...string) ran { return s.run(append([]string{"reports", "schedules"}, args...)...) }

	id := decode[wire.Schedule](t,
		schedules("create", scanID, "--frequency", "monthly", "--day", "last", "--timezone", "Asia/Tokyo", "--rescan",
			"--file-format", "docx", "--company-name", "Acme", "--email", "ana@acme.test,bo@acme.test", "--format", "json").exits(0).stdout).ID
	schedules("show", id).exits(0, "on the last day of each month at 09:00 Asia/Tokyo", "technical docx, of a new quick scan",
		"ana@acme.test, bo@acme.test")

	s.env["TOKEN"] = "renewed"
	config := writeFile(t, "assay.yaml", "authentication:\n  type: bearer\n  token: ${TOKEN}\n")
	got := decode[wire.Schedule](t,
		schedules("update", id, "--config", config, "--mode", "deep", "--email", "", "--include-poc", "--format", "json").exits(0).stdout)
	if c := got.Configuration; c.Mode != "deep" || c.AuthenticationType != "bearer" || len(got.Delivery.Email) != 0 ||
		got.Options.CompanyName != "Acme" || !*got.Options.IncludePOC {
		t.Errorf("updated to %+v with %+v", got, c)
	}

	schedules("pause", id).exits(0)
	schedules("list").exits(0, id, "paused")
	if resumed := schedules("resume", id).exits(0); strings.Contains(resumed.stdout, "paused") {
		t.Error(resumed.stdout)
	}
	schedules("delete", id).exits(0, "Deleted")
	schedules("list").exits(0, "None.")
}

func TestServeChecksItsMailSettingsAndHidesThePassword(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.env["ASSAY_SMTP_URL"], s.env["ASSAY_DATA"] = "smtp://assay:hunter/2@127.0.0.1", t.TempDir()
	for _, r := range []ran{
		s.run("serve", "--help").exits(0, "ASSAY_SMTP_URL"),
		s.run("serve").exits(2, "go together"),
		s.run("serve", "--mail-from", "nobody").exits(2, "--mail-from must be"),
		s.run("serve", "--mail-from", "reports@assay.test").exits(2, "percent-encode"),
		s.run("serve", "--public-url", "assay.test").exits(2, "--public-url must be"),
		s.run("serve", "--report-days", "0").exits(2, "--report-days must be"),
	} {
		if strings.Contains(r.stdout+r.stderr, "hunter") {
			t.Errorf("assay %q shows the password: %s", r.args, r.stdout+r.stderr)
		}
	}
}

func TestAScheduleTakesTheWritesAndScopeOfAConfigurationFile(t *testing.T) {
	t.Parallel()
	user, site := harness.OpenLocal(t, nil).NewUser(), harness.NewLeakySite(t, harness.Leaks{})
	s, scanID := remoteShell(t, user), user.Start(site.Scan("")).ID
	schedules := func(args ...string) ran { return s.run(append([]string{"reports", "schedules"}, args...)...) }
	id := decode[wire.Schedule](t, schedules("create", scanID, "--frequency", "daily", "--rescan", "--format", "json").exits(0).stdout).ID

	config := writeFile(t, "assay.yaml", "target: "+site.URL+"\nwrites: none\nscope: {exclude: [/a, /b]}\n")
	schedules("update", id, "--config", config).exits(0, "writes none", "2 patterns in scope.exclude")
	schedules("update", id, "--config", writeFile(t, "assay.yaml", "target: http://127.0.0.1:1")).exits(2, "configuration.target")
}
