package local_test

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"assay/internal/app/demo/bookshop"
	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/finding"
	"assay/internal/platform"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api"
	"assay/internal/transport/api/wire"
)

// still is a deployment in which nothing runs but what the test asks for.
type still struct {
	*harness.Local
	site *bookshop.Site
	// rowsRead counts the rows that the table has returned.
	rowsRead atomic.Int64
}

func newStill(t testing.TB) *still {
	s := &still{site: harness.Site(t, bookshop.Options{})}
	s.Local = harness.OpenLocal(t, func(c *local.Config) {
		faults := c.Wrap
		quiet(c)
		c.Wrap = func(ports platform.Ports) platform.Ports {
			ports.Table = countingTable{ports.Table, &s.rowsRead}
			return faults(withoutWorkflow(ports))
		}
	})
	return s
}

type countingTable struct {
	table.Table
	rows *atomic.Int64
}

func (c countingTable) Get(ctx context.Context, keys ...table.Key) ([]table.Row, error) {
	c.rows.Add(int64(len(keys)))
	return c.Table.Get(ctx, keys...)
}

func (c countingTable) Query(ctx context.Context, query table.Query) (table.Page, error) {
	page, err := c.Table.Query(ctx, query)
	c.rows.Add(int64(len(page.Rows)))
	return page, err
}

// seeded makes a scan that holds findings, and returns its id.
func (s *still) seeded(user harness.User, findings []outcome.Finding) string {
	id := user.Start(harness.SlowScan(s.site)).ID
	runJobs(s.Local)
	s.Seed(user, id, findings)
	runJobs(s.Local)
	return id
}

func madeUp(count int) []outcome.Finding {
	return harness.Copies(outcome.Finding{Origin: "https://shop.test", Check: "sql-injection", Confidence: outcome.Proven}, count)
}

func listed(user harness.User, scanID string) []wire.Finding {
	return harness.Data[[]wire.Finding](user.Get("/findings?limit=100&scan_id=" + scanID))
}

func TestFirstPagesAndStatsReadNoMoreRowsAsAnAccountGrows(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	s := newStill(t)
	rowsAt := func(size int) (rows [3]int64) {
		user := s.NewUser()
		user.Stats() // an account's first look at its flaws also checks their index
		id := s.seeded(user, madeUp(size))
		for range size {
			user.Cancel(user.Start(harness.SlowScan(s.site)).ID)
		}
		for i, path := range []string{"/scans", "/findings?scan_id=" + id, "/findings/stats"} {
			s.rowsRead.Store(0)
			user.Get(path).Is(200)
			rows[i] = s.rowsRead.Load()
		}
		return rows
	}
	if small, large := rowsAt(21), rowsAt(150); small != large {
		t.Errorf("rows read: %v at first, and then %v", small, large)
	}
}

func TestAnAcceptanceRunsOut(t *testing.T) {
	t.Parallel()
	s := newStill(t)
	user := s.NewUser()
	scanID := s.seeded(user, madeUp(2))
	findings := listed(user, scanID)
	until := s.Operator.Now().Add(48 * time.Hour)
	user.Do("PATCH /findings/bulk", finding.BulkChange{
		FindingIDs: []string{findings[0].ID, findings[1].ID}, Change: finding.Change{Status: finding.Accepted, AcceptedUntil: &until},
	}).Is(200)
	user.Triage(findings[1].ID, finding.Accepted, "For good, after all.")

	s.Clock.Advance(49 * time.Hour)
	if open := user.Get("/findings?status=open&scan_id=" + scanID); open.Pagination.Total != 1 ||
		harness.Data[[]wire.Finding](open)[0].Status != finding.Open {
		t.Errorf("before its job has run: %s", open.Body)
	}
	runJobs(s.Local)
	events := harness.Data[[]finding.Event](user.Get("/findings/" + findings[0].ID + "/history"))
	if stats := user.Stats(); stats.ByStatus[finding.Open] != 1 || stats.ByStatus[finding.Accepted] != 1 ||
		events[0].Action != finding.AcceptanceEnded {
		t.Errorf("stats %+v, history %+v", stats, events)
	}
}

func TestTrendsFollowTheCalendar(t *testing.T) {
	t.Parallel()
	s := newStill(t)
	user := s.NewUser()
	findings := listed(user, s.seeded(user, madeUp(3)))
	s.Clock.Advance(2 * 24 * time.Hour)
	user.Triage(findings[0].ID, finding.Fixed, "")
	s.Clock.Advance(8 * 24 * time.Hour)
	user.Triage(findings[1].ID, finding.Fixed, "")
	s.seeded(user, madeUp(4)[3:])
	if trends := user.Stats().Trends; trends.NewThisWeek != 1 || trends.FixedThisWeek != 1 || trends.MeanTimeToFix != "6.0 days" {
		t.Errorf("trends: %+v", trends)
	}
}

func TestCountersSurviveAFaultAtAnyCall(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	s := newStill(t)
	atEveryCall(s.Local, func(withFault func(func())) {
		user := s.NewUser()
		kept, deleted := s.seeded(user, madeUp(12)[:2]), s.seeded(user, madeUp(12))
		var change finding.BulkChange
		for _, f := range listed(user, deleted) {
			change.FindingIDs, change.Status = append(change.FindingIDs, f.ID), finding.Fixed
		}
		work := func() {
			if user.Do("PATCH /findings/bulk", change).Success {
				user.Do("DELETE /scans/"+deleted, nil)
			}
			_ = tryJobs(s.Local) // what fails is run again below
		}
		withFault(work)
		s.Clock.Advance(time.Hour)
		work()
		history := user.Get("/findings/" + listed(user, kept)[0].ID + "/history").Pagination.Total
		if stats := user.Stats(); stats.Total != 2 || stats.ByStatus[finding.Fixed] != 2 || history != 2 {
			t.Fatalf("%d events, and stats %+v", history, stats)
		}
	})
}

func TestTriageOutlivesItsScans(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	s := newStill(t)
	user := s.NewUser()
	first := s.seeded(user, madeUp(1))
	user.Triage(listed(user, first)[0].ID, finding.FalsePositive, "")
	user.Do("DELETE /scans/"+first, nil).Is(200)
	if runJobs(s.Local); user.Stats().Total != 0 {
		t.Error("a deleted scan's finding is still counted")
	}
	if again := listed(user, s.seeded(user, madeUp(1)))[0]; again.Status != finding.FalsePositive ||
		user.Stats().ByStatus[finding.FalsePositive] != 1 {
		t.Errorf("found again, it is %s", again.Status)
	}
}

func TestAnExportsLinkCannotBeForgedAndExpires(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	s := newStill(t)
	user, large := s.NewUser(), madeUp(5)
	for i := range large {
		large[i].Description = strings.Repeat("x", 1<<20)
	}
	id := s.seeded(user, large)
	user.HTTP.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	link := strings.TrimPrefix(user.Get("/findings/export?format=xml&scan_id="+id).Is(302).Header.Get("Location"), api.Prefix)

	anyone := user.WithKey("")
	if header := anyone.Get(link).Is(200).Header; header.Get("Content-Disposition") != "attachment; filename="+id+".xml" {
		t.Errorf("headers: %v", header)
	}
	anyone.Get(link+"x").Refused(404, problem.NotFound)
	s.Clock.Advance(platform.LinkLifetime)
	anyone.Get(link).Refused(404, problem.NotFound, "expired")

	spooled := porttest.Must(filepath.Glob(filepath.Join(s.Dir, "blobs", "*", "scans", id, "export_*")))
	s.Clock.Advance(time.Hour)
	runJobs(s.Local)
	if _, err := os.Stat(spooled[0]); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the export's blob stays: %v", err)
	}
}
