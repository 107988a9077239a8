package scan

import (
	"context"
	"errors"
	"slices"

	"assay/internal/domain/account"
	"assay/internal/platform"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
)

var inputStatuses = []outcome.InputStatus{
	outcome.InputTested, outcome.InputPartial, outcome.InputHeld, outcome.InputRefused, outcome.InputNotReached,
}

// InputFilter narrows a scan's ledger. Empty fields match all.
type InputFilter struct {
	Status outcome.InputStatus `query:"status" enum:"tested,partial,held,refused,not_reached"`
	Class  string              `query:"class" example:"sql_injection" doc:"Status and reason, in the rows and the filter, are then this class's."`
}

// Inputs pages a scan's ledger, as of its latest snapshot. A scan that kept none is
// an InvalidState, since an empty list would say that nothing was left untested.
func (s Service) Inputs(ctx context.Context, caller account.Caller, id string, filter InputFilter,
	window table.Window) (none table.List[outcome.InputCoverage], _ error) {
	_, ledger, err := readSnapshot[Ledger](ctx, s, caller, id, ledgerBlob)
	if errors.Is(err, platform.ErrNoBlob) {
		return none, problem.New(problem.InvalidState, "the scan ran on a version of Assay that kept no ledger of inputs: rescan to get one")
	}
	var status, class error
	filter.Status, status = problem.Choose("status", filter.Status, "", inputStatuses)
	if len(ledger.Classes) > 0 { // none are known before the first checkpoint
		filter.Class, class = problem.Choose("class", filter.Class, "", ledger.Classes)
	}
	if err := problem.First(err, status, class); err != nil {
		return none, err
	}
	return ledger.page(filter, window), nil
}

func (l Ledger) page(filter InputFilter, window table.Window) table.List[outcome.InputCoverage] {
	verdicts, matches := slices.Clone(l.Verdicts), make([]bool, len(l.Verdicts))
	for i := range verdicts {
		applies := true
		if filter.Class != "" {
			verdicts[i], applies = verdicts[i].forClass(filter.Class)
		}
		matches[i] = applies && (filter.Status == "" || filter.Status == verdicts[i].Status)
	}
	rows := lists.Filter(l.Rows, func(row ledgerRow) bool { return matches[row.verdict()] })
	return table.Convert(table.Slice(rows, window), func(row ledgerRow) outcome.InputCoverage {
		return l.unpack(row, verdicts[row.verdict()])
	})
}
