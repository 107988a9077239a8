package dashboard_test

import (
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/practice/challengelab"
	"assay/internal/devtools/slow"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/spec"
)

func TestTheScanFormTakesEveryLoginAndAClientCertificate(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	d, site, client := openDesk(t), harness.NewGuestbook(t), porttest.Must(challengelab.ClientCertificate())
	for _, kind := range spec.AuthTypes {
		d.see("/scans/new", `<option value="`+string(kind)+`"`)
	}
	form := url.Values{
		"target": {site.URL}, "dry_run": {"on"}, "limits.requests_per_second": {"5000"}, "tls.client_key_pem": {client.ClientKeyPEM},
		"authentication.type": {"query"}, "authentication.name": {"key="}, "authentication.value": {challengelab.Password},
		"identities[0].name": {"clerk"}, "identities[0].authentication.type": {"digest"},
		"identities[0].authentication.username": {"ann"}, "identities[0].authentication.password": {challengelab.Password},
	}
	d.expect(d.Post("/scans", form), http.StatusBadRequest, "name alone")
	form.Set("authentication.name", "auth[key]")
	refused := d.Post("/scans", form)
	d.expect(refused, http.StatusBadRequest, "required with “")
	if strings.Contains(refused.Body, "PRIVATE KEY") || strings.Contains(refused.Body, challengelab.Password) {
		t.Error("the form repeats a secret")
	}
	form.Set("tls.client_cert_pem", strings.ReplaceAll(client.ClientCertPEM, "\n", "\r\n"))
	d.user.Await(path.Base(d.act("/scans", form, "This is a dry run")), scan.Completed)
}
