package scan

import (
	"slices"
	"strings"

	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
)

// Ledger is a scan's ledger of inputs as it is stored. Rows repeat their routes, names and
// results, so each of those is kept once, and a row is three indexes.
type Ledger struct {
	// Classes are all those of the scan's coverage, with rows or without.
	Classes  []string        `json:"classes"`
	Routes   []ledgerRoute   `json:"routes"`
	Inputs   []outcome.Input `json:"inputs"`
	Verdicts []ledgerVerdict `json:"verdicts"`
	Rows     []ledgerRow     `json:"rows"`
}

type ledgerRoute struct {
	Method    string `json:"method"`
	URL       string `json:"url"`
	Path      string `json:"path"`
	Operation string `json:"operation,omitempty"`
}

type ledgerVerdict struct {
	Status  outcome.InputStatus   `json:"status"`
	Reason  string                `json:"reason,omitempty"`
	Results []outcome.InputResult `json:"results"`
}

// ledgerRow indexes a ledger's routes, inputs and verdicts, in that order.
type ledgerRow [3]int

func (r ledgerRow) verdict() int { return r[2] }

// LedgerOf packs the rows that go with a coverage.
func LedgerOf(coverage outcome.Coverage, rows []outcome.InputCoverage) *Ledger {
	l := &Ledger{Classes: lists.Map(coverage.Classes, func(class outcome.Class) string { return class.Name })}
	routes, inputs, verdicts := map[ledgerRoute]int{}, map[outcome.Input]int{}, map[string]int{}
	l.Rows = lists.Map(rows, func(row outcome.InputCoverage) ledgerRow {
		route, verdict := ledgerRoute{row.Method, row.URL, row.Path, row.Operation}, ledgerVerdict{row.Status, row.Reason, row.Results}
		return ledgerRow{
			intern(&l.Routes, routes, route, route), intern(&l.Inputs, inputs, row.Input, row.Input),
			intern(&l.Verdicts, verdicts, verdict.key(), verdict),
		}
	})
	return l
}

// intern gives the index in list of the value with this key, and appends the value if it is new.
func intern[Key comparable, Value any](list *[]Value, indexes map[Key]int, key Key, value Value) int {
	index, known := indexes[key]
	if !known {
		index, *list = len(*list), append(*list, value)
		indexes[key] = index
	}
	return index
}

func (v ledgerVerdict) key() string {
	parts := append(make([]string, 0, 64), string(v.Status), v.Reason)
	for _, result := range v.Results {
		parts = append(append(parts, "\x01", string(result.Status), result.Reason), result.Classes...)
	}
	return strings.Join(parts, "\x00")
}

// forClass gives the verdict with one class's status and reason, and false if that class does not apply.
func (v ledgerVerdict) forClass(class string) (ledgerVerdict, bool) {
	for _, result := range v.Results {
		if slices.Contains(result.Classes, class) {
			return ledgerVerdict{result.Status, result.Reason, v.Results}, true
		}
	}
	return v, false
}

func (l Ledger) unpack(row ledgerRow, verdict ledgerVerdict) outcome.InputCoverage {
	route := l.Routes[row[0]]
	return outcome.InputCoverage{
		Method: route.Method, URL: route.URL, Path: route.Path, Operation: route.Operation, Input: l.Inputs[row[1]],
		Status: verdict.Status, Reason: verdict.Reason, Results: append([]outcome.InputResult{}, verdict.Results...),
	}
}
