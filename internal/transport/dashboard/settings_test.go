package dashboard_test

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"reflect"
	"strings"
	"testing"

	"assay/internal/domain/account"
	"assay/internal/domain/target"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/spec"
)

func TestAKeyIsShownOnceAndWorksUntilRevoked(t *testing.T) {
	d := openDesk(t)
	form := url.Values{
		"nonce": {d.find(d.see(d.Get("/settings").Location), `name="nonce" value="([^"]+)"`)},
		"name":  {deskMarkup}, "read_only": {"on"}, "expires_at": {"2001-01-01"},
	}
	d.expect(d.Post("/settings/keys", form), http.StatusBadRequest, "Is in the past.", `value="`+deskEscaped, " checked")
	form.Set("expires_at", "2999-01-31")
	page := d.expect(d.Post("/settings/keys", form), http.StatusOK, "export ASSAY_URL="+d.base+"/v1\n", "2999-01-31T23:59:59Z")
	secret := d.find(page, `export ASSAY_API_KEY=(\w+)`)
	d.act("/settings/keys", form, "already made")
	if later := d.see("/settings/keys"); strings.Contains(later, secret) || strings.Count(later, "/revoke") != 2 {
		t.Errorf("want the first key and one more, without its secret:\n%s", later)
	}

	revoke, program := d.find(page, `action="([^"]+/revoke)"`), d.user.WithKey(secret)
	d.of(d.local.NewUser()).expectMissing(nil, "POST "+revoke)
	program.Get("/scans").Is(http.StatusOK)
	program.Do("POST /keys", account.KeyRequest{Name: "another"}).Is(http.StatusForbidden)
	d.act(revoke, nil, "The key is revoked")
	program.Get("/scans").Is(http.StatusUnauthorized)
	d.see("/settings/audit", "Key revoked", deskEscaped)
}

func TestATargetIsAddedVerifiedLimitedAndDeleted(t *testing.T) {
	d := openDesk(t)
	d.expect(d.Post("/settings/targets", url.Values{"host": {deskMarkup}}), http.StatusBadRequest, `value="`+deskEscaped, "no targets yet")
	address := d.act("/settings/targets", url.Values{"host": {"shop.example.test"}}, "Not verified", "https://shop.example.test/.well-known/")
	page := d.expect(d.Post(address+"/verify", nil), http.StatusForbidden, "its token was not found")
	d.local.World.SetTXT(d.find(page, `<code>(_assay[^<]+)`), d.find(page, `<code>(assay-verification=\w+)`))
	d.act(address+"/verify", nil, "Verified by DNS")
	d.see("/settings/targets", address, "Verified by DNS")

	d.act(address+"/environment", url.Values{"environment": {"test"}}, `value="all" selected`)
	form := url.Values{"ceilings.writes": {"careful"}, "ceilings.requests_per_second": {"0"}, "ceilings.exclude": {"/billing/*\r\n\r\n/admin"}}
	d.expect(d.Post(address+"/ceilings", form), http.StatusBadRequest, "Must be from 1 to", "/admin", `value="careful" selected`)
	form.Set("ceilings.requests_per_second", "7")
	d.act(address+"/ceilings", form, "/billing/*\n/admin")
	want := target.Ceilings{Writes: spec.WritesCareful, RequestsPerSecond: 7, Exclude: []string{"/billing/*", "/admin"}}
	if got := porttest.Must(d.local.Operator.Targets.Get(t.Context(), d.caller, path.Base(address))).Ceilings; !reflect.DeepEqual(got, want) {
		t.Errorf("the ceilings are %+v", got)
	}

	d.of(d.local.NewUser()).expectMissing(form,
		"GET "+address, "POST "+address+"/verify", "POST "+address+"/environment", "POST "+address+"/ceilings", "POST "+address+"/delete")
	d.act(address+"/delete", nil, "The target is deleted", "no targets yet")
}

func TestBrandingFollowsThePlan(t *testing.T) {
	d := openDesk(t)
	form := url.Values{"company_name": {deskMarkup}, "primary_color": {"teal"}}
	d.expect(d.Post("/settings/branding", form), http.StatusBadRequest, "is not a colour", deskEscaped, `value="teal"`)
	form.Set("primary_color", "#06c")
	d.act("/settings/branding", form, deskEscaped, `value="#0066cc"`)

	porttest.Must(d.local.Operator.Accounts.Update(t.Context(), d.user.AccountID, account.Profile{Plan: account.Starter}))
	d.expect(d.Post("/settings/branding", form), http.StatusForbidden, "on the starter plan", "Delete the branding")
	d.act("/settings/branding/delete", nil, "The branding is deleted")
	if left := porttest.Must(d.local.Operator.Reports.Branding(t.Context(), d.caller)); left.CompanyName != "" {
		t.Errorf("the branding is still %+v", left)
	}
}

func TestThePlanPageShowsUseAgainstEachLimit(t *testing.T) {
	d := openDesk(t)
	accounts := d.local.Operator.Accounts
	porttest.Must(accounts.Allowance(d.user.AccountID).Reserve(t.Context(), 1234))
	for limit, want := range map[int]string{5000: `value="1234" max="5000"`, 0: "no budget", account.UnlimitedTokens: "with no limit"} {
		porttest.Must(accounts.Update(t.Context(), d.user.AccountID, account.Profile{Name: deskMarkup, ModelTokens: &limit}))
		d.see("/settings/plan", "Enterprise plan", "running, of 20 at once", "1,234", deskEscaped, want)
	}
}

func TestTheAuditLogIsPaged(t *testing.T) {
	d := openDesk(t)
	for i := range 25 {
		porttest.Must(d.local.Operator.Accounts.CreateKey(t.Context(), d.caller, account.KeyRequest{Name: fmt.Sprint("job ", i)}))
	}
	next := d.find(d.see("/settings/audit", "job 24"), `href="([^"]+)" rel="next"`)
	d.see("/settings/audit"+next, "Account created")
}
