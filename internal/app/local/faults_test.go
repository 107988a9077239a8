package local_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"assay/internal/app/demo/bookshop"
	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/faulty"
	"assay/internal/devtools/slow"
	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/pipeline"
	"assay/internal/platform"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
)

func quiet(c *local.Config) { c.Logger = slog.New(slog.DiscardHandler) }

// atEveryCall runs try with each port call failing in turn, before and after it takes effect.
func atEveryCall(l *harness.Local, try func(withFault func(func()))) {
	for _, fault := range []faulty.Fault{faulty.Before, faulty.After} {
		for n, hit := 1, true; hit; n++ {
			hit = false
			try(func(act func()) {
				l.Faults.Use(faulty.Nth(n, fault, &hit))
				defer l.Faults.Use(nil)
				act()
			})
		}
	}
}

func TestARequestThatFailsCanBeRepeatedAndHappensOnce(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	site := harness.Site(t, bookshop.Options{})
	for _, tc := range []struct {
		request string
		body    any
		// list must then hold this many records.
		list  string
		total int
	}{
		{"POST /scans", harness.SlowScan(site), "/scans", 2},
		{"POST /scans/ID/rescan", nil, "/scans?status=queued", 2},
		{"POST /scans/ID/cancel", nil, "/scans?status=cancelled", 1},
		{"POST /keys", `{"name": "ci"}`, "/keys", 2},
		{"POST /targets", `{"host": "shop.test"}`, "/targets", 1},
	} {
		t.Run(tc.request, func(t *testing.T) {
			l := harness.OpenLocal(t, quiet)
			atEveryCall(l, func(withFault func(func())) {
				user := l.NewUser()
				request := strings.Replace(tc.request, "ID", user.Start(harness.SlowScan(site)).ID, 1)
				audited := user.Get("/audit").Pagination.Total
				send := func() harness.Reply { return user.Do(request, tc.body, "Idempotency-Key", "once") }
				withFault(func() {
					if reply := send(); !reply.Success {
						reply.Refused(500, problem.Internal, reply.Meta.RequestID)
					}
				})
				again := send()
				if total, entries := user.Get(tc.list).Pagination.Total, user.Get("/audit").Pagination.Total-audited; !again.Success ||
					total != tc.total || entries != 1 {
					t.Fatalf("%d records and %d audit entries after %s", total, entries, again.Body)
				}
				for _, listed := range harness.Data[[]wire.Scan](user.Get("/scans")) {
					user.Get("/scans/" + listed.ID).Is(200) // which needs its sealed request
				}
			})
		})
	}
}

func TestScansFinishTheSameThroughRandomFaults(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			l := harness.OpenLocal(t, func(c *local.Config) {
				quiet(c)
				c.Timing = pipeline.Timing{Step: 300 * time.Millisecond, Poll: 10 * time.Millisecond, Save: 120 * time.Millisecond,
					Retry: time.Millisecond}
			})
			// With one slot, the second scan runs only if the first gave it back.
			user := l.NewUserOn(account.Starter, unhurried, "127.0.0.1")
			// Its site is another host of the application, with one flaw less, so it also replays an earlier finding.
			var ids []string
			expected := bookshop.Expected()
			for i := range 2 {
				site := harness.Site(t, bookshop.Options{})
				if i == 1 {
					site.Mend(expected[0].Check, expected[0].Route)
				}
				request := harness.FastScan(site)
				request.Application = "shop"
				ids = append(ids, user.Start(request).ID)
			}
			porttest.OK(t, l.Home.Start(t.Context()))
			l.Faults.Use(faulty.Random(seed, 0.01))
			harness.Eventually(t, "the second scan ends", func() bool {
				// This stands in for leases running out, and also makes jobs run twice.
				_ = l.Operator.Worker().BreakLeases(t.Context())
				reply := user.Get("/scans/" + ids[1] + "/status")
				return reply.Success && harness.Data[wire.ScanStatus](reply).Status.Ended()
			})
			l.Faults.Use(nil)
			for i, id := range ids {
				user.Await(id, scan.Completed)
				harness.ExpectFlaws(t, user.Findings(id), expected[i:])
			}
			if fixed, total := user.Compare(ids[0], ids[1]).Summary.Fixed, user.Stats().Total; fixed != 1 ||
				total != len(expected) || l.Faults.Injected() == 0 {
				t.Errorf("%d of %d fixed, after %d faults", fixed, total, l.Faults.Injected())
			}
		})
	}
}

func TestAScanWhoseStepsAlwaysFailEndsAndFreesItsSlot(t *testing.T) {
	t.Parallel()
	l, site := harness.OpenLocal(t, quiet), harness.Site(t, bookshop.Options{})
	user := l.NewUserOn(account.Starter, unhurried, "127.0.0.1")
	first, second := user.Start(harness.SlowScan(site)).ID, user.Start(harness.SlowScan(site)).ID
	l.Faults.Use(func(call string) faulty.Fault { return map[string]faulty.Fault{"sealer.Open": faulty.Before}[call] })
	porttest.OK(t, l.Home.Start(t.Context()))
	for _, id := range []string{first, second} {
		if reason := user.Await(id, scan.Failed).FailureReason; !strings.Contains(reason, "reconnaissance") ||
			strings.Contains(reason, "injected") {
			t.Errorf("failure_reason = %q", reason)
		}
	}
}

func TestASilentExecutionIsReplacedAndThenGivenUp(t *testing.T) {
	t.Parallel()
	l := harness.OpenLocal(t, func(c *local.Config) { quiet(c); c.Wrap = withoutWorkflow })
	user, site := l.NewUserOn(account.Starter, unhurried, "127.0.0.1"), harness.Site(t, bookshop.Options{})
	first, second := user.Start(harness.SlowScan(site)).ID, user.Start(harness.SlowScan(site)).ID
	for attempt := 1; attempt <= 3; attempt++ {
		runJobs(l)
		record := porttest.Must(l.Operator.Scans.Get(t.Context(), account.Operator(user.AccountID), first))
		if record.Status != scan.Running || record.Run.Attempt != attempt {
			t.Fatalf("in round %d the scan is %+v", attempt, record)
		}
		replaced := platform.Execution{AccountID: user.AccountID, ScanID: first, Attempt: attempt - 1}
		if next := porttest.Must(l.Home.Pipeline.Step(t.Context(), replaced, spec.Reconnaissance)); next != pipeline.Stop {
			t.Fatalf("a replaced execution was told to %s", next)
		}
		l.Clock.Advance(6 * time.Minute)
	}
	if runJobs(l); user.Status(first).Status != scan.Failed || user.Status(second).Status != scan.Running {
		t.Fatalf("the scans are %+v and %+v", user.Status(first), user.Status(second))
	}
}

func TestAZombieCommitsNothing(t *testing.T) {
	t.Parallel()
	l := harness.OpenLocal(t, func(c *local.Config) { c.Wrap = withoutWorkflow })
	user, ctx := l.NewUser(), t.Context()
	id := user.Start(harness.SlowScan(harness.Site(t, bookshop.Options{}))).ID
	runJobs(l)
	execution := platform.Execution{AccountID: user.AccountID, ScanID: id, Attempt: 1}
	zombie := porttest.Must(l.Operator.Scans.Claim(ctx, execution, spec.Reconnaissance))
	porttest.Must(l.Operator.Scans.Claim(ctx, execution, spec.Reconnaissance))
	before := user.Get("/scans/" + id + "/status").Data

	_, checkErr := zombie.Check(ctx)
	for name, err := range map[string]error{
		"check":  checkErr,
		"save":   zombie.Save(ctx, scan.Snapshot{}, func(s *scan.Scan) { s.Percent = 50 }),
		"record": l.Operator.Findings.Record(ctx, zombie, []outcome.Finding{{CVSSVector: "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"}}),
		"finish": zombie.FinishPhase(ctx),
		"fail":   zombie.Fail(ctx, "no"),
	} {
		if !errors.Is(err, scan.ErrLeaseLost) {
			t.Errorf("%s = %v", name, err)
		}
	}
	if after := user.Get("/scans/" + id + "/status").Data; !bytes.Equal(before, after) || len(user.Findings(id)) > 0 {
		t.Errorf("the scan went from %s to %s", before, after)
	}
}

func TestTheDataFolderHoldsNoSecretAndForgetsADeletedScan(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	l, site := harness.StartLocal(t, nil), harness.Site(t, bookshop.Options{})
	user, request := l.NewUser(), harness.FastScan(site)
	request.Headers = map[string]string{"X-Firewall-Pass": "pass-7f3a91c2"}
	id := user.Scan(request)

	folder := os.DirFS(l.Dir)
	porttest.OK(t, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(folder, path)
		for _, secret := range []string{site.Token, "pass-7f3a91c2", user.Key} {
			if bytes.Contains(content, []byte(secret)) {
				t.Errorf("%s holds %s", path, secret)
			}
		}
		return err
	}))

	user.Do("DELETE /scans/"+id, nil).Is(200)
	harness.Eventually(t, "the scan's blobs are gone", func() bool {
		_, err := os.Stat(filepath.Join(l.Dir, "blobs", scan.Folder(user.AccountID, id)))
		return errors.Is(err, fs.ErrNotExist)
	})
}
