package acceptance_test

import (
	"bytes"
	"crypto/x509"
	"net/http/httptest"
	"testing"
	"time"

	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/account"
	"assay/internal/domain/recurrence"
	"assay/internal/domain/report/schedule"
	"assay/internal/platform/mail"
	"assay/internal/platform/mail/mailtest"
	"assay/internal/platform/porttest"
)

func TestAScheduledReportIsMailedOverTLS(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	issuer := httptest.NewTLSServer(nil)
	issuer.Close()
	server := mailtest.Start(t, issuer.TLS.Certificates...)
	mailer := porttest.Must(mail.NewSMTP("smtps://"+mailtest.Login+"@"+server.Address, porttest.Must(mail.ParseSender("reports@assay.test"))))
	mailer.Roots = x509.NewCertPool()
	mailer.Roots.AddCert(issuer.Certificate())
	service := harness.StartLocal(t, func(config *local.Config) { config.Mail = mailer })
	user, site := service.NewUser(), harness.NewLeakySite(t, harness.Leaks{})

	due, scanID := time.Now().UTC().Add(-2*time.Minute), user.Scan(site.Scan(""))
	earlier := service.Operator.Schedules
	earlier.Clock = func() time.Time { return due.Add(-time.Hour) }
	porttest.Must(earlier.Create(t.Context(), account.Operator(user.AccountID), schedule.Request{
		ScanID: scanID, Format: "html", Timing: recurrence.TimingRequest{Frequency: recurrence.Daily, Time: due.Format("15:04")},
		Delivery: schedule.DeliveryRequest{Email: []string{"ana@acme.test"}},
	}))
	harness.Eventually(t, "the mail has come", func() bool { return len(server.Inbox()) > 0 })
	got := server.Inbox()[0]
	if got.To != "ana@acme.test" || got.Attachment == nil || !bytes.Contains(got.Attachment.Content, []byte(site.URL)) {
		t.Errorf("the mail is %+v", got)
	}
}
