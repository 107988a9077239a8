package scan_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// ledgerRows gives ten inputs to a route. Of every three, one is tested, one is held for one of its classes, and one is refused.
func ledgerRows(count int) []outcome.InputCoverage {
	const held, refused = "Probes were held.", "It answered 422."
	results := [][]outcome.InputResult{
		{{Status: outcome.InputTested, Classes: []string{"sql_injection", "reflected_xss"}}},
		{
			{Status: outcome.InputTested, Classes: []string{"reflected_xss"}},
			{Status: outcome.InputHeld, Reason: held, Classes: []string{"sql_injection"}},
		},
		{{Status: outcome.InputRefused, Reason: refused, Classes: []string{"reflected_xss"}}},
	}
	rows := make([]outcome.InputCoverage, count)
	for i := range rows {
		path := fmt.Sprint("/catalogue/shelf-", i/10)
		rows[i] = outcome.InputCoverage{
			Method: "GET", URL: "https://shop.example.test" + path, Path: path, Input: outcome.Input{In: "query", Name: fmt.Sprint("field", i%50)},
			Status: []outcome.InputStatus{outcome.InputTested, outcome.InputPartial, outcome.InputRefused}[i%3],
			Reason: []string{"", held, refused}[i%3], Results: results[i%3],
		}
	}
	return rows
}

func withLedger(t testing.TB, rows []outcome.InputCoverage) (*harness.Local, harness.User, string) {
	l := harness.OpenLocal(t, nil)
	user := l.NewUser()
	lease := l.Lease(user, harness.FastScan(harness.Site(t, bookshop.Options{})))
	coverage := outcome.Coverage{
		Inputs:  &outcome.InputCounts{Total: len(rows)},
		Classes: []outcome.Class{{Name: "sql_injection"}, {Name: "reflected_xss"}, {Name: "cors"}},
	}
	porttest.OK(t, lease.Save(t.Context(), scan.Snapshot{Coverage: coverage, Ledger: scan.LedgerOf(coverage, rows)}, func(*scan.Scan) {}))
	return l, user, lease.Scan.ID
}

func TestTheLedgerIsPagedAndFiltered(t *testing.T) {
	t.Parallel()
	rows := ledgerRows(90)
	l, user, id := withLedger(t, rows)
	path := "/scans/" + id + "/inputs?"
	if page := user.Get(path + "page=2&limit=50"); !reflect.DeepEqual(harness.Data[[]outcome.InputCoverage](page), rows[50:]) {
		t.Errorf("the second page: %s", page.Body)
	}
	for query, want := range map[string]int{
		"": 90, "status=Partial": 30, "status=held": 0, "class=sql_injection": 60, "class=cors": 0,
		"class=sql_injection&status=held": 30, "class=reflected_xss&status=tested": 60,
	} {
		if got := user.Get(path + query).Is(200).Pagination.Total; got != want {
			t.Errorf("%q matches %d inputs, want %d", query, got, want)
		}
	}
	if row := harness.Data[[]outcome.InputCoverage](user.Get(path + "class=reflected_xss"))[1]; row.Status != outcome.InputTested ||
		row.Reason != "" || len(row.Results) != 2 {
		t.Errorf("a partial input, for a class that it was tested for: %+v", row)
	}
	user.Get(path+"status=skipped").Refused(400, problem.Validation, "not_reached")
	user.Get(path+"class=sqli").Refused(400, problem.Validation, "sql_injection")
	l.NewUser().Get(path).Refused(404, problem.NotFound)
}

func TestALargeLedgerIsStoredSmall(t *testing.T) {
	t.Parallel()
	if size := len(porttest.Must(json.Marshal(scan.LedgerOf(outcome.Coverage{}, ledgerRows(30_000))))); size > 1<<20 {
		t.Errorf("30,000 inputs take %d bytes", size)
	}
}

func BenchmarkLedger(b *testing.B) {
	rows := ledgerRows(30_000)
	b.Run("pack", func(b *testing.B) {
		for b.Loop() {
			porttest.Must(json.Marshal(scan.LedgerOf(outcome.Coverage{}, rows)))
		}
	})
	l, user, id := withLedger(b, rows)
	b.Run("page", func(b *testing.B) {
		for b.Loop() {
			porttest.Must(l.Operator.Scans.Inputs(b.Context(), account.Operator(user.AccountID), id, scan.InputFilter{Class: "sql_injection"},
				table.Window{Page: 100, Limit: 100}))
		}
	})
}

func TestTheExtentNeverReadsAsNoneOfNone(t *testing.T) {
	t.Parallel()
	saved, none := scan.Run{Snapshot: "a"}, &outcome.InputCounts{}
	some := &outcome.InputCounts{Total: 9, Tested: 4, Partial: 2, NotReached: 3}
	for want, c := range map[string]struct {
		scan   scan.Scan
		inputs *outcome.InputCounts
	}{
		"not yet counted":        {scan.Scan{Status: scan.Queued}, nil},
		"ended before":           {scan.Scan{Status: scan.Failed}, nil},
		"kept no ledger":         {scan.Scan{Status: scan.Completed, Run: saved}, nil},
		"dry run":                {scan.Scan{Status: scan.Completed, Run: saved, DryRun: true}, none},
		"tests services":         {scan.Scan{Status: scan.Completed, Run: saved, Type: spec.Network}, none},
		"found no input to test": {scan.Scan{Status: scan.Completed, Run: saved}, none},
		"inputs tested so far":   {scan.Scan{Status: scan.Running, Run: saved}, some},

		"4 of 9 inputs tested; 2 partial, 3 not reached.": {scan.Scan{Status: scan.Cancelled, Run: saved}, some},
	} {
		got := scan.ExtentOf(c.scan, outcome.Coverage{Inputs: c.inputs, Widen: []outcome.Suggestion{{Action: "Log in."}}})
		if !strings.Contains(got.InputSummary, want) || (len(got.Widen) > 0) != c.scan.HasResult() {
			t.Errorf("want %q, got %+v", want, got)
		}
	}
}
