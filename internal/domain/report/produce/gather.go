package produce

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/report"
	"assay/internal/domain/report/compose"
	"assay/internal/domain/scan"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

func (p Producer) gather(ctx context.Context, order report.Order) (f compose.Facts, err error) {
	scans, caller := p.Findings.Scans, account.Operator(order.AccountID)
	f = compose.Facts{Order: order, Now: p.Findings.Now()}
	if f.Scan, err = scans.Describe(ctx, caller, order.ScanID); err != nil {
		return f, err
	}
	if _, f.Coverage, err = scans.Coverage(ctx, caller, order.ScanID); err != nil {
		return f, err
	}
	endpoints, err := scans.Endpoints(ctx, caller, order.ScanID, table.Window{Page: 1, Limit: math.MaxInt32})
	if f.Endpoints = endpoints.Items; err != nil {
		return f, err
	}
	if f.Findings, err = p.Findings.All(ctx, caller, order.ScanID); err != nil {
		return f, err
	}
	if f.Controls, err = p.Controls(); err != nil {
		return f, err
	}
	return f, p.gatherPast(ctx, caller, &f)
}

func (p Producer) gatherPast(ctx context.Context, caller account.Caller, f *compose.Facts) (err error) {
	since := f.Now.AddDate(-1, 0, 0)
	if f.Year, err = p.scansSince(ctx, caller, f.Scan.Scan, since); err != nil {
		return err
	}
	if completed := f.Completed(); len(completed) > 1 {
		// An earlier scan that has just been deleted leaves nothing to compare with.
		if change, err := p.Findings.CompareScans(ctx, caller, completed[len(completed)-2].ID, f.Scan.ID); err == nil {
			f.Change = &change
			if err := p.Findings.LeaveOutDismissed(ctx, caller, f.Change); err != nil {
				return err
			}
		} else if problem.CodeOf(err) != problem.NotFound {
			return err
		}
	}
	if f.Order.Template == report.Compliance {
		f.Trail, err = p.Findings.Trail(ctx, caller, f.Year, since)
	}
	return err
}

// scansSince gives own and the other scans of its target, oldest first, without dry runs.
func (p Producer) scansSince(ctx context.Context, caller account.Caller, own scan.Scan, since time.Time) ([]scan.Scan, error) {
	year := []scan.Scan{own}
	for window := (table.Window{Page: 1, Limit: 500}); ; window.Page++ {
		page, err := p.Findings.Scans.List(ctx, caller, scan.Filter{Target: strings.TrimSuffix(own.Target, "/")}, window)
		if err != nil {
			return nil, err
		}
		for _, s := range page.Items {
			if scan.SameTarget(s.Target, own.Target) && !s.DryRun && !s.CreatedAt.Before(since) {
				year = append(year, s)
			}
		}
		if n := len(page.Items); n == 0 || window.Page*window.Limit >= page.Total || page.Items[n-1].CreatedAt.Before(since) {
			slices.SortFunc(year, func(a, b scan.Scan) int { return strings.Compare(a.ID, b.ID) })
			return slices.CompactFunc(year, func(a, b scan.Scan) bool { return a.ID == b.ID }), nil
		}
	}
}
