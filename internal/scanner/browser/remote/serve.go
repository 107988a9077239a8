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

// maxResponseBytes keeps a response within what a Lambda function may answer.
const maxResponseBytes = 5_500_000

// Serve carries out a request in port, behind a gate that reaches on network only what the lender's does.
func Serve(ctx context.Context, request Request, port browser.Port, network netguard.Network, version string) Response {
	if request.Format != Format {
		return Response{Unavailable: fmt.Sprintf("the job has format %d, and this browser reads %d", request.Format, Format)}
	}
	guard := request.Lease.Reach.Guard(network)
	g, err := gate.Borrow(request.Lease, gate.Options{Dial: guard.DialContext, DialAssets: guard.PublicOnly().DialContext, Version: version})
	if err != nil {
		return Response{Unavailable: err.Error()}
	}
	defer g.Close()

	result, err := port.Run(ctx, g, request.Job)
	response := Response{Result: result, Receipt: g.Receipt(), Spent: errors.Is(err, gate.ErrBudgetSpent)}
	if errors.Is(err, browser.ErrUnavailable) {
		response.Unavailable = err.Error()
	} else if err != nil && !response.Spent {
		response.Result.Failure = "the time for the page ran out"
	}
	if encoded, err := json.Marshal(response); err != nil || len(encoded) > maxResponseBytes {
		response.Result = browser.Result{Failure: "what the browser saw was too large to pass on"}
	}
	return response
}
