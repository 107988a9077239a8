package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"assay/internal/platform/netguard"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/gate"
)

// maxReportBytes keeps a report within what a Lambda function may answer.
const maxReportBytes = 5_500_000

// Serve carries out an order in port, behind a gate that reaches on network only what the lender's does.
func Serve(ctx context.Context, order Order, port browser.Port, network netguard.Network, version string) Report {
	if order.Format != Format {
		return Report{Unavailable: fmt.Sprintf("the job has format %d, and this browser reads %d", order.Format, Format)}
	}
	guard := order.Lease.Reach.Guard(network)
	g, err := gate.Borrow(order.Lease, gate.Options{Dial: guard.DialContext, DialAssets: guard.PublicOnly().DialContext, Version: version})
	if err != nil {
		return Report{Unavailable: err.Error()}
	}
	defer g.Close()

	result, err := port.Run(ctx, g, order.Job)
	report := Report{Result: result, Receipt: g.Receipt(), Spent: errors.Is(err, gate.ErrBudgetSpent)}
	if errors.Is(err, browser.ErrUnavailable) {
		report.Unavailable = err.Error()
	} else if err != nil && !report.Spent {
		report.Result.Trouble = "the time for the page ran out"
	}
	if encoded, err := json.Marshal(report); err != nil || len(encoded) > maxReportBytes {
		report.Result = browser.Result{Trouble: "what the browser saw was too large to pass on"}
	}
	return report
}
