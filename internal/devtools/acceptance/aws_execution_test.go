//go:build awsrig

package acceptance_test

import (
	"bytes"
	"encoding/json"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sfn/types"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/awsrig"
	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/aws"
	"assay/internal/platform/jobs"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
)

// execution reads what Step Functions knows of a scan's attempt.
type execution struct {
	t      *testing.T
	client *sfn.Client
	id     platform.Execution
	arn    *string
}

func executionOf(t *testing.T, user harness.User, scanID string, attempt int) execution {
	id := platform.Execution{AccountID: user.AccountID, ScanID: scanID, Attempt: attempt}
	session := porttest.Must(aws.FromEnvironment(rig.Endpoint))
	return execution{t, sfn.NewFromConfig(session.Config), id, new(session.Workflow(rig.Stack.Outputs["StateMachineArn"]).ExecutionARN(id))}
}

func (e execution) endsAs(want types.ExecutionStatus) {
	e.t.Helper()
	var status types.ExecutionStatus
	harness.Eventually(e.t, "the execution ends", func() bool {
		status = porttest.Must(e.client.DescribeExecution(e.t.Context(), &sfn.DescribeExecutionInput{ExecutionArn: e.arn})).Status
		return status != types.ExecutionStatusRunning
	})
	if status != want {
		e.t.Fatalf("the execution is %s, want %s", status, want)
	}
}

func (e execution) history() []types.HistoryEvent {
	return porttest.Must(e.client.GetExecutionHistory(e.t.Context(),
		&sfn.GetExecutionHistoryInput{ExecutionArn: e.arn, MaxResults: 1000})).Events
}

func count(history []types.HistoryEvent, kind types.HistoryEventType) int {
	return len(slices.DeleteFunc(slices.Clone(history), func(event types.HistoryEvent) bool { return event.Type != kind }))
}

func row(t *testing.T, user harness.User, scanID string) scan.Scan {
	return porttest.Must(harness.Deployed.Operator.Scans.Get(t.Context(), account.Operator(user.AccountID), scanID))
}

// unhurriedScan takes some seconds, so that a step can be caught at work.
func unhurriedScan(site *bookshop.Site) scan.Request {
	request := harness.FastScan(site)
	request.Limits.RequestsPerSecond = 150
	return request
}

// freezeDiscoverySteps stops the processes of the first such steps of the user's scan, each while it is sending.
func freezeDiscoverySteps(user harness.User, site *bookshop.Site, steps int) <-chan awsrig.Running {
	frozen := make(chan awsrig.Running, steps)
	rig.Interfere(user.AccountID, func(call *awsrig.Invocation) {
		if call.Function != "DiscoveryFunction" || steps == 0 {
			return
		}
		steps--
		before := len(site.Requests())
		call.Env = []string{}
		call.Meanwhile = func(step awsrig.Running) {
			harness.Eventually(user.T, "the step sends", func() bool { return len(site.Requests()) > before+100 })
			porttest.OK(user.T, step.Signal(syscall.SIGSTOP))
			frozen <- step
		}
	})
	return frozen
}

func TestBothHomesGiveTheSameFindingsAndLogsNameTheScan(t *testing.T) {
	t.Parallel()
	site := harness.Site(t, bookshop.Options{})
	onAWS, locally := harness.Start(t).NewUser(), harness.StartLocal(t, nil).NewUser()
	id := onAWS.Scan(harness.FastScan(site))
	if !slices.EqualFunc(onAWS.Findings(id), locally.Findings(locally.Scan(harness.FastScan(site))), func(a, b wire.FindingDetail) bool {
		return a.Fingerprint == b.Fingerprint && a.Title == b.Title && a.CVSSVector == b.CVSSVector
	}) {
		t.Error("the homes disagree")
	}
	run := executionOf(t, onAWS, id, 1)
	run.endsAs(types.ExecutionStatusSucceeded)
	porttest.OK(t, harness.Deployed.Operator.Workflow.Start(t.Context(), run.id)) // as a job that runs twice does

	requestID := onAWS.Do("POST /scans/"+id+"/cancel", nil).Meta.RequestID
	type line struct {
		Msg, Phase string
		ScanID     string `json:"scan_id"`
		RequestID  string `json:"request_id"`
		Invocation string `json:"invocation_id"`
	}
	var said []string
	logs := porttest.Must(os.ReadFile(logPath))
	for text := range bytes.Lines(logs) {
		if l := (line{}); json.Unmarshal(text, &l) == nil && l.ScanID == id && l.Invocation != "" {
			said = append(said, l.Phase+l.RequestID)
		}
	}
	for _, want := range []string{string(spec.Reconnaissance), string(spec.Discovery), string(spec.Validation), requestID} {
		if !slices.Contains(said, want) {
			t.Errorf("no line of the log has the scan and %s", want)
		}
	}
	if history := porttest.Must(json.Marshal(run.history())); bytes.Contains(append(history, logs...), []byte(site.Token)) ||
		bytes.Contains(logs, []byte(onAWS.Key)) {
		t.Error("a secret is in the execution's history or in the log")
	}
}

func TestStepsContinueFromTheirCheckpointWithinTheLimitsOfStepFunctions(t *testing.T) {
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	var crashed atomic.Bool
	rig.Interfere(user.AccountID, func(call *awsrig.Invocation) {
		if call.Function == "DiscoveryFunction" {
			call.Env = []string{"ASSAY_STEP_SECONDS=1"}
		} else if call.Function == "ValidationFunction" && !crashed.Swap(true) {
			call.Env = []string{"ASSAY_TABLE="} // it cannot start, which shows what a retry adds
		}
	})
	id := user.Scan(unhurriedScan(site))
	harness.ExpectFlaws(t, user.Findings(id), bookshop.Expected())
	run := executionOf(t, user, id, 1)
	run.endsAs(types.ExecutionStatusSucceeded)

	history := run.history()
	loops := count(history, types.HistoryEventTypeChoiceStateEntered)
	if loops <= len(spec.Phases) || len(site.Requests()) != user.Status(id).Requests+1 {
		t.Fatalf("%d steps sent %d requests, and counted %d", loops, len(site.Requests()), user.Status(id).Requests)
	}
	const startAndEnd, perRetry = 2, 3 // scheduled, started, failed
	retries := count(history, types.HistoryEventTypeLambdaFunctionScheduled) - loops
	perLoop := (len(history) - startAndEnd - perRetry*retries + loops - 1) / loops
	payload := 0
	for _, event := range history {
		if entered := event.StateEnteredEventDetails; entered != nil {
			payload = max(payload, len(*entered.Input))
		}
	}
	limits := limitsOfStateMachine(t)
	worst := (limits.steps + len(spec.Phases)) * (perLoop + perRetry*limits.retries)
	t.Logf("%d events and %d bytes a loop; at most %d events with %d steps and %d retries of each", perLoop,
		payload, worst, limits.steps, limits.retries)
	if retries != 1 || worst >= 25_000 || payload*limits.steps >= 256<<10 {
		t.Errorf("with %d retries seen, that is too near the limits", retries)
	}
	function := rig.Stack.Functions["DiscoveryFunction"]
	step := porttest.Must(time.ParseDuration(function.Env["ASSAY_STEP_SECONDS"] + "s"))
	if step*time.Duration(limits.steps) < 2*spec.Deep.MaxDuration() || step+2*time.Minute > time.Duration(function.Timeout)*time.Second {
		t.Errorf("steps of %s do not fit a deep scan, or the function's timeout", step)
	}
}

type machineLimits struct{ steps, retries int }

// limitsOfStateMachine reads the cap on steps, which every loop must have, and the most retries of one task.
func limitsOfStateMachine(t *testing.T) (limits machineLimits) {
	var machine struct {
		States map[string]struct {
			Retry   []struct{ MaxAttempts int }
			Choices []struct {
				Next            string
				NumericLessThan int
			}
		}
	}
	porttest.OK(t, json.Unmarshal(readProjectFile("statemachines/scan.asl.json"), &machine))
	for name, state := range machine.States {
		retries := 0
		for _, retry := range state.Retry {
			retries += retry.MaxAttempts
		}
		limits.retries = max(limits.retries, retries)
		for _, choice := range state.Choices {
			if limits.steps = max(limits.steps, choice.NumericLessThan); "After"+choice.Next == name && choice.NumericLessThan == 0 {
				t.Errorf("%s loops without a cap", name)
			}
		}
	}
	return limits
}

func TestTheCapOnStepsFailsTheScan(t *testing.T) {
	t.Parallel()
	user := harness.Start(t).NewUser()
	rig.Interfere(user.AccountID, func(call *awsrig.Invocation) {
		if call.Function == "ReconnaissanceFunction" {
			call.Env = []string{"ASSAY_STEP_SECONDS=1"}
			call.Event = bytes.Replace(call.Event, []byte("{"), []byte(`{"steps": 199,`), 1)
		}
	})
	id := user.Start(harness.SlowScan(harness.Site(t, bookshop.Options{}))).ID
	if reason := user.Await(id, scan.Failed).FailureReason; !strings.Contains(reason, "more often than one execution allows") {
		t.Errorf("failure_reason = %q", reason)
	}
}

func TestAStepThatCrashesIsRetried(t *testing.T) {
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	frozen := freezeDiscoverySteps(user, site, 1)
	id := user.Start(unhurriedScan(site)).ID
	porttest.OK(t, (<-frozen).Signal(syscall.SIGKILL))
	user.Await(id, scan.Completed)
	harness.ExpectFlaws(t, user.Findings(id), bookshop.Expected())
	if failures := count(executionOf(t, user, id, 1).history(), types.HistoryEventTypeLambdaFunctionFailed); failures != 1 {
		t.Errorf("%d failures in the history", failures)
	}
}

func TestAStepThatAlwaysFailsFailsTheScanAndFreesItsSlot(t *testing.T) {
	t.Parallel()
	user, site := harness.Start(t).NewUserOn(account.Starter, unhurried, "127.0.0.1"), harness.Site(t, bookshop.Options{})
	broken := httptest.NewServer(nil) // answers 404 to every AWS call
	defer broken.Close()
	rig.Interfere(user.AccountID, func(call *awsrig.Invocation) {
		if call.Function == "DiscoveryFunction" {
			call.Env = []string{"ASSAY_AWS_ENDPOINT=" + broken.URL}
		}
	})
	first, second := user.Start(harness.FastScan(site)).ID, user.Start(harness.SlowScan(site)).ID
	if reason := user.Await(first, scan.Failed).FailureReason; !strings.Contains(reason, "during vulnerability discovery") {
		t.Errorf("failure_reason = %q", reason)
	}
	executionOf(t, user, first, 1).endsAs(types.ExecutionStatusFailed)
	user.Cancel(user.Await(second, scan.Running).ID)
}

func TestAZombieStepCommitsNothing(t *testing.T) {
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	// The first step freezes and is given up. Its retry freezes too, so the scan is still running when the first wakes.
	frozen := freezeDiscoverySteps(user, site, 2)
	id := user.Start(unhurriedScan(site)).ID
	zombie := <-frozen
	zombie.Abandon()
	retry := <-frozen
	time.Sleep(time.Second) // for a write that the retry had already sent
	before := row(t, user, id)

	porttest.OK(t, zombie.Signal(syscall.SIGCONT))
	zombie.Wait()
	if after := row(t, user, id); after.Status != scan.Running || after.Run != before.Run || after.Work.Requests != before.Work.Requests {
		t.Errorf("the scan went from %+v to %+v", before, after)
	}
	porttest.OK(t, retry.Signal(syscall.SIGCONT))
	harness.ExpectFlaws(t, user.Findings(user.Await(id, scan.Completed).ID), bookshop.Expected())
}

func TestCancelStopsTheExecution(t *testing.T) {
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	// A step that is awake would notice the cancel, and end the execution itself.
	frozen := freezeDiscoverySteps(user, site, 1)
	id := user.Start(unhurriedScan(site)).ID
	step := <-frozen
	user.Cancel(id)
	executionOf(t, user, id, 1).endsAs(types.ExecutionStatusAborted)
	porttest.OK(t, step.Signal(syscall.SIGCONT))
	if step.Wait(); user.Status(id).Status != scan.Cancelled {
		t.Errorf("status: %+v", user.Status(id))
	}
}

func TestTheTickRepairsAScanWhoseExecutionDiedUnseen(t *testing.T) {
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	operator, frozen := harness.Deployed.Operator, freezeDiscoverySteps(user, site, 1)
	id := user.Start(unhurriedScan(site)).ID
	step, run := <-frozen, executionOf(t, user, id, 1)
	porttest.OK(t, operator.Workflow.Stop(t.Context(), run.id))
	run.endsAs(types.ExecutionStatusAborted)
	porttest.OK(t, step.Signal(syscall.SIGKILL))

	// Ten minutes pass in silence, and the scan's watcher falls due too late for the stream.
	past := operator.Scans
	past.Clock = func() time.Time { return time.Now().Add(-10 * time.Minute) }
	porttest.Must(past.Claim(t.Context(), run.id, spec.Discovery))
	porttest.OK(t, operator.Table.Write(t.Context(), jobs.Enqueue("scan.watch", user.AccountID, id, time.Now().Add(2*time.Second))))

	user.Await(id, scan.Completed)
	harness.ExpectFlaws(t, user.Findings(id), bookshop.Expected())
	executionOf(t, user, id, 2).endsAs(types.ExecutionStatusSucceeded)
}
