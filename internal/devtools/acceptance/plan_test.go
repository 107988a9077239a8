package acceptance_test

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/scan"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

func TestTheDetailShowsThePlanWithoutItsSecrets(t *testing.T) {
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	request := harness.SlowScan(site)
	request.Target += "/search?q=hunter2"
	request.Instructions = "Focus on /search. Use order id 1042. Log in as bob with password hunter2. PIN: x7z. Stay away from payments.\n" +
		"Users must not access other users' orders.\n\nWorkflow: checkout\n1. Type hunter2\n2. Skip the gift wrap"
	id := user.Start(request).ID
	user.Cancel(id)

	plan := harness.Data[wire.ScanDetail](user.Get("/scans/" + id)).Plan
	coverage := harness.Data[wire.Coverage](user.Get("/scans/" + id + "/coverage"))
	for _, listed := range [][]outcome.NotApplied{plan.NotApplied, coverage.NotApplied} {
		if len(listed) == 0 || listed[0].Text != "Stay away from payments" || !strings.Contains(listed[0].Reason, "Name a path") {
			t.Errorf("not applied: %+v", listed)
		}
	}
	want := wire.Plan{
		Exclusions: []string{}, Only: []string{}, LeftOut: []wire.Omission{}, NotUnderstood: []string{"Stay away from payments"},
		Focus:     []string{"/search"},
		TestData:  []wire.Datum{{Name: "password", Value: "[REDACTED]"}, {Name: "PIN", Value: "[REDACTED]"}, {Name: "order id", Value: "1042"}},
		Workflows: []wire.Workflow{{Name: "checkout", Steps: []string{"Type [REDACTED]", "Skip the gift wrap"}}},
		Rules:     []string{"Users must not access other users' orders"}, Context: []string{"Log in as bob with password [REDACTED]"},
		NotApplied: plan.NotApplied,
	}
	if !reflect.DeepEqual(plan, want) {
		t.Errorf("plan: %+v", plan)
	}

	rescan := harness.Data[wire.Scan](user.Do("POST /scans/"+id+"/rescan", scan.Overrides{Instructions: new("")})).ID
	user.Cancel(rescan)
	for _, path := range []string{"/scans/" + id, "/scans/" + id + "/coverage", "/scans/" + rescan, "/audit"} {
		if body := user.Get(path).Is(200).Body; bytes.Contains(body, []byte("hunter2")) || bytes.Contains(body, []byte(" x7z")) {
			t.Errorf("%s shows a secret: %s", path, body)
		}
	}
}

func TestWithoutAModelAgentsAreOffAndTheTranscriptIsEmpty(t *testing.T) {
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	request := harness.FastScan(site)
	request.Scope.Include = []string{"/search"}
	request.Target += "/search?q=a"
	id := user.Scan(request)
	coverage := harness.Data[wire.Coverage](user.Get("/scans/" + id + "/coverage"))
	if coverage.Agents.Status != outcome.AgentsOff || coverage.Agents.Reason == "" || coverage.ModelUsage.TotalTokens != 0 ||
		tokensOf(user).Used != 0 {
		t.Errorf("agents %+v, with %+v", coverage.Agents, coverage.ModelUsage)
	}
	if transcript := user.Get("/scans/" + id + "/transcript").Is(200); string(transcript.Data) != "[]" {
		t.Errorf("transcript: %s", transcript.Body)
	}
}
