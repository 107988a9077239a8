package scan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
)

func TestTheMandateBoundsTokensAndHidesATargetFromTheModel(t *testing.T) {
	t.Parallel()
	l, site := harness.OpenLocal(t, nil), harness.Site(t, bookshop.Options{})
	user, request := l.NewUser(), harness.FastScan(site)
	authorised := func(tokens int) spec.Scan {
		request.Limits.MaxModelTokens = tokens
		return porttest.Must(l.Operator.Scans.Authorise(t.Context(), l.Lease(user, request).Scan)).Spec
	}
	for asked, want := range map[int]int{0: 300_000, 1000: 1000, 1 << 40: 300_000} {
		if got := authorised(asked); got.Limits.MaxModelTokens != want || got.HiddenFromModel {
			t.Errorf("asked for %d: %+v", asked, got)
		}
	}
	user.Do("POST /targets",
		`{"host": "`+strings.TrimPrefix(site.URL, "http://")+`", "environment": "test", "ceilings": {"allow_model": false}}`).Is(201)
	if !authorised(0).HiddenFromModel {
		t.Error("the target's ceiling does not hide it")
	}
}

func TestASnapshotThatKnowsNothingOfAgents(t *testing.T) {
	t.Parallel()
	l := harness.OpenLocal(t, nil)
	user := l.NewUser()
	lease := l.Lease(user, harness.FastScan(harness.Site(t, bookshop.Options{})))
	expect := func(reason string) {
		t.Helper()
		agents := harness.Data[wire.Coverage](user.Get("/scans/" + lease.Scan.ID + "/coverage")).Agents
		transcript := user.Get("/scans/" + lease.Scan.ID + "/transcript").Is(200)
		if agents.Status != outcome.AgentsOff || !strings.Contains(agents.Reason, reason) || string(transcript.Data) != "[]" {
			t.Errorf("agents %+v, and the transcript %s", agents, transcript.Data)
		}
	}
	expect("first checkpoint")
	porttest.OK(t, lease.Save(t.Context(), scan.Snapshot{}, func(*scan.Scan) {}))
	expect("had no agents")
}

func TestTheTranscriptIsPagedAndWhatWasNotAppliedIsBounded(t *testing.T) {
	t.Parallel()
	l, request := harness.OpenLocal(t, nil), harness.FastScan(harness.Site(t, bookshop.Options{}))
	request.Instructions = "Avoid payments."
	user := l.NewUser()
	lease := l.Lease(user, request)
	var snapshot scan.Snapshot
	snapshot.Coverage.NotApplied = []outcome.NotApplied{{Text: "Avoid payments", Reason: "Said twice."}}
	for i := range 59 {
		snapshot.Transcript = append(snapshot.Transcript, outcome.Turn{Agent: "explorer", Kind: "model", Text: fmt.Sprint(i)})
		snapshot.Coverage.NotApplied = append(snapshot.Coverage.NotApplied,
			outcome.NotApplied{Text: strings.Repeat("é", 400), Reason: "Agents were off."})
	}
	porttest.OK(t, lease.Save(t.Context(), snapshot, func(s *scan.Scan) { s.NoteNotApplied(snapshot.Coverage.NotApplied) }))

	path := "/scans/" + lease.Scan.ID
	if page := user.Get(path + "/transcript?page=2&limit=50"); page.Pagination.Total != 59 ||
		!slices.Equal(harness.Data[[]outcome.Turn](page), snapshot.Transcript[50:]) {
		t.Errorf("the second page: %s", page.Body)
	}
	l.NewUser().Get(path+"/transcript").Refused(404, problem.NotFound)
	listed := harness.Data[wire.ScanDetail](user.Get(path)).Plan.NotApplied
	if len(listed) != 51 || utf8.RuneCountInString(listed[1].Text) != 300 || !strings.Contains(listed[50].Text, "10 more") {
		t.Errorf("the detail lists %d: %+v", len(listed), listed)
	}
	if all := harness.Data[wire.Coverage](user.Get(path + "/coverage")).NotApplied; len(all) != 60 {
		t.Errorf("the coverage lists %d", len(all))
	}
}
