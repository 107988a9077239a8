package local_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/domain/target"
	"assay/internal/pipeline"
	"assay/internal/platform"
	"assay/internal/platform/netguard"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
)

// commenting is a scan whose steps and jobs a test runs itself.
type commenting struct {
	*harness.Local
	user      harness.User
	site      *harness.Guestbook
	execution platform.Execution
	// stop ends the step that is running, and waits for it.
	stop func()
	// ended is closed when that step has returned.
	ended chan struct{}
}

// startCommenting returns once a step has added comments, and leaves it running.
func startCommenting(t *testing.T) commenting {
	l := harness.OpenLocal(t, func(config *local.Config) { config.Wrap, config.Timing.Save = withoutWorkflow, 100*time.Millisecond })
	c := commenting{Local: l, user: l.NewUser(), site: harness.NewGuestbook(t), ended: make(chan struct{})}
	c.execution = platform.Execution{AccountID: c.user.AccountID, ScanID: c.user.Start(c.site.SlowScan()).ID, Attempt: 1}
	runJobs(l)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer close(c.ended)
		for _, phase := range spec.Phases {
			if next, _ := l.Home.Pipeline.Step(ctx, c.execution, phase); next != pipeline.Advance { // an error is the test's own interruption
				return
			}
		}
	}()
	c.stop = func() { cancel(); <-c.ended }
	t.Cleanup(c.stop)
	harness.Eventually(t, "a checkpoint has comments", func() bool { return c.site.Added() > 1 && c.row().Run.NeedsCleanUp })
	return c
}

func (c commenting) row() scan.Scan {
	return porttest.Must(c.Operator.Scans.Get(c.T.Context(), account.Operator(c.user.AccountID), c.execution.ScanID))
}

func (c commenting) coverage() wire.Coverage {
	return harness.Data[wire.Coverage](c.user.Get("/scans/" + c.execution.ScanID + "/coverage"))
}

func TestTheStepThatNoticesACancelCleansUp(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	c := startCommenting(t)
	c.user.Cancel(c.execution.ScanID)
	c.stop() // as the workflow does
	if coverage := c.coverage(); c.site.Added() != 0 || !coverage.Final || coverage.Records.Removed == 0 {
		t.Errorf("with no job run, %d comments are left, and the coverage is %+v", c.site.Added(), coverage)
	}
	if runJobs(c.Local); c.row().Run.CleanUps > 0 {
		t.Error("a job cleaned up again")
	}
}

func TestAJobCleansUpAScanThatEndsBetweenSteps(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(commenting){
		"cancelled": func(c commenting) { c.user.Cancel(c.execution.ScanID) },
		"failed":    func(c commenting) { porttest.OK(c.T, c.Operator.Scans.Fail(c.T.Context(), c.execution, "It broke.")) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := startCommenting(t)
			c.stop()
			end(c)
			before, added := c.coverage(), c.site.Added()
			if added < 1 || before.Final || !before.CleaningUp {
				t.Fatalf("before the job there are %d comments, and the coverage is %+v", added, before)
			}
			runJobs(c.Local)
			after := c.coverage()
			if c.site.Added() != 0 || !after.Final || after.Records.Removed != added || after.Requests <= before.Requests ||
				len(after.Classes) != len(before.Classes) {
				t.Errorf("%d of %d comments are left, and the coverage is %+v", c.site.Added(), added, after)
			}
			if ledger := c.user.Get("/scans/" + c.execution.ScanID + "/inputs").Is(200); ledger.Pagination.Total != before.Inputs.Total {
				t.Errorf("the coverage had %+v, and the ledger is now %s", before.Inputs, ledger.Body)
			}
			if log := c.user.Get("/scans/" + c.execution.ScanID + "/requests").Is(200).Body; !strings.Contains(string(log), "/comments/2/delete") {
				t.Error("the log lacks the clean-up")
			}
		})
	}
}

func TestACleanUpObeysPresentPermission(t *testing.T) {
	t.Parallel()
	for wanted, withdraw := range map[string]func(commenting){
		"could not remove what it had created": func(c commenting) {
			porttest.Must(c.Operator.Targets.Allow(c.T.Context(), c.user.AccountID, porttest.Must(netguard.ParseRules([]string{"127.0.0.1"})), true))
		},
		"removed 0 and left at most": func(c commenting) { claim(c.user, target.Request{Host: strings.TrimPrefix(c.site.URL, "http://")}) },
	} {
		t.Run(wanted, func(t *testing.T) {
			t.Parallel()
			c := startCommenting(t)
			withdraw(c)
			c.user.Do("POST /scans/"+c.execution.ScanID+"/cancel", nil) // unless it has already failed
			<-c.ended
			runJobs(c.Local)
			coverage := c.coverage()
			if said := coverage.WriteSummary + strings.Join(coverage.Warnings, " "); c.site.Added() != c.site.Posts()["/comments"] ||
				!coverage.Final || !strings.Contains(said, wanted) {
				t.Errorf("the site got %v, and the coverage says %q", c.site.Posts(), said)
			}
		})
	}
}

func TestAStepThatLostItsEpochLeavesTheCleanUpToAJob(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	c := startCommenting(t)
	porttest.Must(c.Operator.Scans.Claim(t.Context(), c.execution, c.row().Phase)) // by a step that then dies
	c.user.Cancel(c.execution.ScanID)
	<-c.ended
	runJobs(c.Local)
	added := c.site.Added()
	if added != c.site.Posts()["/comments"] || c.coverage().Final {
		t.Fatalf("the zombie, or a job beside a step that may be alive, cleaned up: %v", c.site.Posts())
	}
	c.Clock.Advance(time.Minute)
	runJobs(c.Local)
	if coverage := c.coverage(); c.site.Added() >= added || !coverage.Final ||
		!strings.Contains(strings.Join(coverage.Warnings, " "), "interrupted") {
		t.Errorf("%d of %d comments are left, and the coverage is %+v", c.site.Added(), added, coverage)
	}
}
