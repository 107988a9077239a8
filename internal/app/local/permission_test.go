package local_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"assay/internal/app/demo/bookshop"
	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/domain/target"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
)

// public is an address that the guard takes for public. The pretend network never connects to it.
const public = "93.184.216.34"

var unhurried = account.Limits{RequestsPerMinute: 1_000_000}

// publish makes names resolve to the public address, and its port 80 lead to a loopback server.
func publish(l *harness.Local, serverURL string, names ...string) {
	for _, name := range names {
		l.World.SetHost(name, public)
	}
	l.World.Route(public+":80", strings.TrimPrefix(serverURL, "http://"))
}

func claim(user harness.User, request target.Request) wire.Target {
	return harness.Data[wire.Target](user.Do("POST /targets", request).Is(201))
}

func tryScan(user harness.User, address string) harness.Reply {
	return user.Do("POST /scans", scan.Request{Target: address})
}

func TestRefusedTargetsGetNoConnectionAndStoreNothing(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	l := harness.OpenLocal(t, nil)
	l.World.SetHost("shop.test", public)
	l.World.SetHost("inside.test", "10.0.0.5")
	l.World.SetHost("metadata.test", "169.254.169.254")
	plain, trusted := l.NewUserOn(account.Starter, unhurried), l.NewUserOn(account.Starter, unhurried, "0.0.0.0/0", "metadata.test")
	inside := claim(plain, target.Request{Host: "inside.test"})
	l.World.SetTXT("_assay.inside.test", inside.Token)
	plain.Do("POST /targets/"+inside.ID+"/verify", nil).Is(200)
	stored := countCalls(l, "table.Write", "blobs.Put")

	tryScan(plain, "https://nowhere.test").Refused(400, problem.InvalidTarget, "https://nowhere.test", "does not resolve")
	tryScan(plain, "shop.test").Refused(403, problem.TargetNotAuthorized, "POST /targets", "--allow-target")
	tryScan(plain, "http://inside.test").Refused(403, problem.TargetNotAuthorized, "private")
	tryScan(trusted, "http://metadata.test").Refused(403, problem.TargetNotAuthorized, "never")
	tryScan(trusted, l.URL).Refused(403, problem.TargetNotAuthorized, "own port")
	plain.Do("POST /scans", `{"target": "shop.test", "mode": "fast"}`).Refused(400, problem.Validation)
	if dialed := l.World.Dialed(); len(dialed) > 0 || stored.Load() > 0 {
		t.Errorf("dialed %v, and stored %d times", dialed, stored.Load())
	}
}

func TestVerificationByDNSCoversSubdomainsUntilItLapses(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	l, site := harness.OpenLocal(t, nil), harness.Site(t, bookshop.Options{})
	publish(l, site.URL, "shop.test", "staging.shop.test", "myshop.test")
	user, other := l.NewUserOn(account.Starter, unhurried), l.NewUserOn(account.Starter, unhurried)
	shop := claim(user, target.Request{Host: "HTTPS://Shop.Test/"})
	user.Do("POST /targets", target.Request{Host: "shop.test."}).Refused(400, problem.InvalidState, shop.ID)
	verify := "POST /targets/" + shop.ID + "/verify"

	user.Do(verify, nil).Refused(403, problem.TargetNotAuthorized, "_assay.shop.test", "assay-verification.txt answered 404")
	tryScan(user, "http://shop.test").Refused(403, problem.TargetNotAuthorized, shop.ID)
	l.World.SetTXT(shop.Verification.DNSName, "v=spf1 -all", shop.Token)
	if verified := harness.Data[wire.Target](user.Do(verify, nil)); !verified.Verified || verified.VerifiedBy != target.ByDNS {
		t.Fatalf("verified: %+v", verified)
	}
	if created := harness.Data[wire.Scan](tryScan(user, "staging.shop.test")); created.Target != "http://staging.shop.test" {
		t.Errorf("without a scheme the target became %s", created.Target)
	}
	tryScan(user, "http://myshop.test").Refused(403, problem.TargetNotAuthorized)
	user.Do("POST /scans", scan.Request{Target: "http://shop.test", Type: spec.Network}).Refused(403, problem.TargetNotAuthorized, "HTTP only")
	other.Do("POST /targets/"+claim(other, target.Request{Host: "shop.test"}).ID+"/verify", nil).Refused(403, problem.TargetNotAuthorized)

	l.Clock.Advance(31 * 24 * time.Hour)
	l.World.SilenceTXT(true)
	tryScan(user, "http://shop.test").Refused(400, problem.InvalidTarget, "no name server answered")
	l.World.SilenceTXT(false)
	tryScan(user, "http://shop.test").Is(201) // renewed
	l.World.SetTXT(shop.Verification.DNSName)
	l.Clock.Advance(29 * 24 * time.Hour)
	tryScan(user, "http://shop.test").Is(201)
	l.Clock.Advance(2 * 24 * time.Hour)
	tryScan(user, "http://shop.test").Refused(403, problem.TargetNotAuthorized, "no longer published")
	if status := harness.Data[wire.Target](user.Get("/targets/" + shop.ID)).Status; status != "lapsed" {
		t.Errorf("status = %s", status)
	}
}

func TestVerificationByFileCoversOneServer(t *testing.T) {
	t.Parallel()
	l := harness.OpenLocal(t, nil)
	user := l.NewUserOn(account.Starter, unhurried)
	shop := claim(user, target.Request{Host: "shop.test"})
	var redirecting atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if redirecting.Load() && r.URL.Path != "/uploads/token" {
			http.Redirect(w, r, "/uploads/token", http.StatusFound)
			return
		}
		_, _ = io.WriteString(w, "\ufeff"+shop.Token+"\r\nassay-verification=another\r\n")
	}))
	defer server.Close()
	publish(l, server.URL, "shop.test", "staging.shop.test")
	verify := "POST /targets/" + shop.ID + "/verify"

	redirecting.Store(true)
	user.Do(verify, nil).Refused(403, problem.TargetNotAuthorized, "302")
	redirecting.Store(false)
	user.Do(verify, nil).Is(200)
	tryScan(user, "http://shop.test").Is(201)
	tryScan(user, "http://staging.shop.test").Refused(403, problem.TargetNotAuthorized)
	tryScan(user, "http://shop.test:8443").Refused(403, problem.TargetNotAuthorized, "port 8443")
	l.World.SetTXT(shop.Verification.DNSName, shop.Token)
	tryScan(user, "http://staging.shop.test").Is(201)

	before := len(l.World.Dialed())
	inside := claim(user, target.Request{Host: "10.0.0.5"})
	if user.Do("POST /targets/"+inside.ID+"/verify", nil).Refused(403, problem.TargetNotAuthorized,
		"private"); len(l.World.Dialed()) != before {
		t.Errorf("dialed %v", l.World.Dialed()[before:])
	}
}

func TestCeilingsBindEveryScan(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	l, site := harness.StartLocal(t, nil), harness.Site(t, bookshop.Options{})
	user := l.NewUser()
	id := claim(user, target.Request{Host: "127.0.0.1", Ceilings: target.CeilingsChange{Exclude: []string{"/billing"}}}).ID

	cautious := user.Start(scan.Request{Target: site.URL + "/help"})
	if user.Cancel(cautious.ID); cautious.Writes != spec.WritesNone || cautious.Limits.RequestsPerSecond != 10 {
		t.Errorf("a production target's scan: %+v", cautious)
	}
	user.Do("POST /scans", scan.Request{Target: site.URL, Writes: spec.WritesCareful}).Refused(400, problem.Validation, "writes", "ceiling")
	fast := harness.FastScan(site)
	fast.AllowWrites = nil
	user.Do("POST /scans", fast).Refused(400, problem.Validation, "limits.requests_per_second", "ceiling of 10")

	user.Do("PATCH /targets/"+id, `{"ceilings": {"requests_per_second": 5000}}`).Is(200)
	user.Scan(fast)
	for _, seen := range site.Requests() {
		if seen.Method == http.MethodPost || strings.HasPrefix(seen.Path, "/billing") {
			t.Fatalf("the site saw %+v", seen)
		}
	}
	relaxed := harness.Data[wire.Target](user.Do("PATCH /targets/"+id, `{"environment": "Test"}`)).Ceilings
	if relaxed.Writes != spec.WritesAll || !slices.Equal(relaxed.Exclude, []string{"/billing"}) {
		t.Errorf("as a test target: %+v", relaxed)
	}
}

func TestCeilingsHoldUnderASitesOtherNames(t *testing.T) {
	t.Parallel()
	l := harness.OpenLocal(t, nil)
	publish(l, harness.Site(t, bookshop.Options{}).URL, "shop.test", "www.books.test")
	user := l.NewUserOn(account.Starter, unhurried, public)
	for claimed, scanned := range map[string]string{"shop.test:443": "http://shop.test", "books.test": "http://www.books.test"} {
		claim(user, target.Request{Host: claimed})
		if writes := user.Start(scan.Request{Target: scanned}).Writes; writes != spec.WritesNone {
			t.Errorf("with %s in production, %s gets writes %s", claimed, scanned, writes)
		}
	}
}

func TestARunningScanObeysChangesToItsTarget(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	l := harness.StartLocal(t, func(c *local.Config) { c.Timing.Save = 50 * time.Millisecond })
	site, user := harness.Site(t, bookshop.Options{}), l.NewUserOn(account.Starter, unhurried)
	publish(l, site.URL, "shop.test")
	shop := claim(user, target.Request{Host: "shop.test", Environment: target.Test})
	l.World.SetTXT(shop.Verification.DNSName, shop.Token)
	user.Do("POST /targets/"+shop.ID+"/verify", nil).Is(200)
	id := user.Start(scan.Request{Target: "http://shop.test", Writes: spec.WritesAll, Limits: spec.Limits{RequestsPerSecond: 3}}).ID
	harness.Eventually(t, "the scan sends", func() bool { return user.Status(id).Requests > 0 })

	user.Do("PATCH /targets/"+shop.ID, `{"ceilings": {"writes": "none"}}`).Is(200)
	harness.Eventually(t, "the scan is under the new ceiling", func() bool {
		detail := harness.Data[wire.Scan](user.Get("/scans/" + id))
		return detail.Writes == spec.WritesNone && strings.Contains(strings.Join(detail.Warnings, " "), "lowered writes")
	})
	user.Do("DELETE /targets/"+shop.ID, nil).Is(200)
	if reason := user.Await(id, scan.Failed).FailureReason; !strings.Contains(reason, "may not scan") {
		t.Errorf("failure_reason = %q", reason)
	}
}
