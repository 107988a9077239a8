package acceptance_test

import (
	"slices"
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
)

var unhurried = account.Limits{RequestsPerMinute: 1_000_000}

func TestScansWaitForTheirPlansSlotInOrder(t *testing.T) {
	t.Parallel()
	service, site := harness.Start(t), harness.Site(t, bookshop.Options{})
	user := service.NewUserOn(account.Starter, unhurried, "127.0.0.1")
	var ids []string
	for range 4 {
		ids = append(ids, user.Start(harness.SlowScan(site)).ID)
	}
	expect := func(want ...scan.Status) {
		t.Helper()
		for i, id := range ids {
			if want[i] == scan.Running {
				user.Await(id, scan.Running)
			}
		}
		for i, id := range ids {
			if got := user.Status(id).Status; got != want[i] {
				t.Fatalf("scan %d is %s, want %v", i, got, want)
			}
		}
	}
	expect(scan.Running, scan.Queued, scan.Queued, scan.Queued)
	user.Do("DELETE /scans/"+ids[0], nil).Refused(400, problem.InvalidState, "cancel")

	user.Cancel(ids[1], ids[0], ids[0])
	expect(scan.Cancelled, scan.Cancelled, scan.Running, scan.Queued)

	porttest.Must(service.Operator.Accounts.Update(t.Context(), user.AccountID, account.Profile{Limits: account.Limits{ConcurrentScans: 2}}))
	expect(scan.Cancelled, scan.Cancelled, scan.Running, scan.Running)
	user.Cancel(ids...)
}

func TestCancelStopsTheRequestsAndSaysWhatWasLeft(t *testing.T) {
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	id := user.Start(harness.SlowScan(site)).ID
	harness.Eventually(t, "the scan sends", func() bool { return user.Status(id).Requests > 0 })
	user.Cancel(id)

	// A step stores its coverage only after its last request.
	var coverage wire.Coverage
	harness.Eventually(t, "the step has ended", func() bool {
		coverage = harness.Data[wire.Coverage](user.Get("/scans/" + id + "/coverage"))
		return coverage.Final && len(coverage.Classes) > 0
	})
	detail := harness.Data[wire.ScanDetail](user.Get("/scans/" + id))
	if coverage.Complete || len(coverage.Warnings) == 0 || len(site.Requests()) > coverage.Requests+1 {
		t.Errorf("the site saw %d requests; coverage: %+v", len(site.Requests()), coverage)
	}
	if detail.Status != scan.Cancelled || detail.CompletedAt != nil || detail.Phases.Validation.Status != "pending" ||
		detail.EstimatedCompletion != nil {
		t.Errorf("detail: %+v", detail)
	}
}

func TestListingScans(t *testing.T) {
	t.Parallel()
	user, site := harness.Start(t).NewUserOn(account.Starter, unhurried, "127.0.0.1"), harness.Site(t, bookshop.Options{})
	var ids []string
	for _, adjust := range []func(*scan.Request){
		func(*scan.Request) {},
		func(r *scan.Request) { r.Mode, r.Project = spec.Deep, "shop" },
		func(r *scan.Request) { r.Target, r.Type, r.Application = site.URL+"/Catalogue", spec.API, "books" },
	} {
		request := harness.SlowScan(site)
		adjust(&request)
		ids = append(ids, user.Start(request).ID)
	}
	user.Await(ids[0], scan.Running)
	user.Cancel(ids[1])
	defer user.Cancel(ids[2], ids[0])

	for query, want := range map[string][]int{
		"":                            {2, 1, 0},
		"?limit=2":                    {2, 1},
		"?limit=2&page=2":             {0},
		"?page=99999999999999999999":  {},
		"?status=running":             {0},
		"?status=+Cancelled+":         {1},
		"?status=&mode=DEEP":          {1},
		"?mode=standard&page=2":       {},
		"?target=catalog":             {2},
		"?type=api&application=books": {2},
		"?application=" + site.URL:    {1, 0},
		"?project=shop":               {1},
		"?project=shop&mode=quick":    {},
	} {
		got := []int{}
		for _, listed := range harness.Data[[]wire.Scan](user.Get("/scans" + query)) {
			got = append(got, slices.Index(ids, listed.ID))
		}
		if !slices.Equal(got, want) {
			t.Errorf("GET /scans%s = %v, want %v", query, got, want)
		}
	}
	if got, want := *user.Get("/scans?limit=500").Pagination, (wire.Pagination{Page: 1, Limit: 100, Total: 3, TotalPages: 1}); got != want {
		t.Errorf("pagination = %+v, want %+v", got, want)
	}
	for query, field := range map[string]string{
		"status=done": "status", "page=0": "page", "limit=ten": "limit", "stauts=running": "stauts", "mode=quick&mode=deep": "mode",
	} {
		user.Get("/scans?"+query).Refused(400, problem.Validation, field)
	}
}
