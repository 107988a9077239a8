package local_test

import (
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"assay/internal/app/demo/bookshop"
	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
)

// stoppedClock starts a deployment whose time moves only by the returned function.
func stoppedClock(t *testing.T) (*harness.Local, func(time.Duration)) {
	start := time.Now().Truncate(time.Minute).Add(20 * time.Second)
	var ahead atomic.Int64
	l := harness.OpenLocal(t, func(c *local.Config) {
		c.Clock = func() time.Time { return start.Add(time.Duration(ahead.Load())) }
	})
	return l, func(by time.Duration) { ahead.Add(int64(by)) }
}

func TestTheRateLimitIsAMinutePerAccount(t *testing.T) {
	t.Parallel()
	l, advance := stoppedClock(t)
	user := l.NewUserOn(account.Starter, account.Limits{})
	first := user.Get("/scans").Header
	if reset := strconv.FormatInt(l.Operator.Now().Unix()+40, 10); first.Get("X-RateLimit-Limit") != "60" ||
		first.Get("X-RateLimit-Remaining") != "59" || first.Get("X-RateLimit-Reset") != reset {
		t.Fatalf("headers: %v", first)
	}
	var served atomic.Int32
	var group sync.WaitGroup
	for range 100 {
		group.Go(func() {
			if user.Get("/scans").Status == 200 {
				served.Add(1)
			}
		})
	}
	group.Wait()
	refused := user.Get("/scans")
	if refused.Refused(429, problem.RateLimited); served.Load() != 59 || refused.Header.Get("Retry-After") != "40" {
		t.Fatalf("%d more were served; then %v", served.Load(), refused.Header)
	}
	if limit := l.NewUserOn(account.Business, account.Limits{}).Get("/scans").Is(200).Header.Get("X-RateLimit-Limit"); limit != "300" {
		t.Errorf("a business account's limit is %s", limit)
	}
	advance(40 * time.Second)
	user.Get("/scans/").Is(200)
}

func TestGuessingKeysCountsAgainstTheAddress(t *testing.T) {
	t.Parallel()
	l, _ := stoppedClock(t)
	user := l.NewUser()
	for range 60 {
		user.WithKey("guess").Get("/scans").Is(401)
	}
	user.WithKey("guess").Get("/scans").Refused(429, problem.RateLimited)
	user.Get("/scans").Is(200)
}

func TestKeysAndIdempotencyKeysExpire(t *testing.T) {
	t.Parallel()
	l, advance := stoppedClock(t)
	user := l.NewUser()
	key := harness.Data[wire.Key](user.Do("POST /keys", account.KeyRequest{Name: "brief", ExpiresAt: new(l.Operator.Now().Add(time.Hour))},
		"Idempotency-Key", "k"))
	user.WithKey(key.APIKey).Get("/scans").Is(200)
	advance(24 * time.Hour)
	user.WithKey(key.APIKey).Get("/scans").Refused(401, problem.Unauthorized, "expired")
	user.Do("POST /keys", account.KeyRequest{Name: "another"}, "Idempotency-Key", "k").Is(201)
}

func TestAHundredScansCanWait(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user, site := harness.OpenLocal(t, nil).NewUser(), harness.Site(t, bookshop.Options{})
	var last string
	for range 100 {
		last = user.Start(harness.SlowScan(site)).ID
	}
	refused := user.Do("POST /scans", harness.SlowScan(site))
	if refused.Refused(429, problem.RateLimited, "100"); refused.Header.Get("Retry-After") == "" {
		t.Error("the refusal has no Retry-After")
	}
	user.Cancel(last)
	user.Start(harness.SlowScan(site))
}

func TestScansOfOneHostShareItsPace(t *testing.T) {
	t.Parallel()
	l := harness.OpenLocal(t, func(c *local.Config) { c.Wrap = withoutWorkflow })
	site, user, other := harness.Site(t, bookshop.Options{}), l.NewUser(), l.NewUser()
	id, rival := user.Start(harness.SlowScan(site)).ID, other.Start(scan.Request{
		Target: harness.Site(t, bookshop.Options{}).URL, Scope: spec.Scope{Origins: []string{site.URL}},
	}).ID
	user.Start(harness.SlowScan(harness.Site(t, bookshop.Options{})))
	runJobs(l)
	lease := porttest.Must(l.Operator.Scans.Claim(t.Context(),
		platform.Execution{AccountID: user.AccountID, ScanID: id, Attempt: 1}, spec.Reconnaissance))
	before := porttest.Must(lease.Check(t.Context()))
	other.Cancel(rival)
	if after := porttest.Must(lease.Check(t.Context())); before != 2 || after != 1 {
		t.Errorf("the host was shared by %d scans and then %d", before, after)
	}
}

func TestAccountsTakeTurnsUnderTheServicesCeiling(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	l := harness.OpenLocal(t, func(c *local.Config) { c.Settings.MaxScans = 1; c.Wrap = withoutWorkflow })
	site, busy, patient := harness.Site(t, bookshop.Options{}), l.NewUser(), l.NewUser()
	start := func(user harness.User) string {
		defer runJobs(l)
		return user.Start(harness.SlowScan(site)).ID
	}
	first, waiting, second := start(busy), start(patient), start(busy)

	busy.Cancel(first)
	if runJobs(l); patient.Status(waiting).Status != scan.Running || busy.Status(second).Status != scan.Queued {
		t.Fatal("the slot did not go to the account that waited longest")
	}
	patient.Cancel(waiting)
	if runJobs(l); busy.Status(second).Status != scan.Running {
		t.Fatal("the slot did not come back")
	}
}
