// Package failure is the function that ends a scan when its state machine gives up.
package failure

import (
	"context"
	"encoding/json"
	"errors"

	"assay/internal/app/lambda"
	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/problem"
)

// The errors that the state machine can catch and that have a reason of their own.
const (
	// StepFailed is a step's own error, whose message is the reason.
	StepFailed = "Assay.StepFailed"
	// TooManySteps is the state machine's cap.
	TooManySteps = "Assay.TooManySteps"
)

// Event is the state after a catch.
type Event struct {
	platform.Execution
	Failure struct {
		Error string `json:"Error"`
		Cause string `json:"Cause"`
	} `json:"failure"`
}

// Handler builds the function.
func Handler(h lambda.Deployment) func(context.Context, Event) (platform.Execution, error) {
	return func(ctx context.Context, event Event) (platform.Execution, error) {
		h.Service.Logger.ErrorContext(ctx, "an execution gave up", "account_id", event.AccountID, "scan_id", event.ScanID,
			"error", event.Failure.Error, "cause", event.Failure.Cause)
		record, err := h.Service.Scans.Get(ctx, account.Operator(event.AccountID), event.ScanID)
		if err != nil {
			return event.Execution, problem.UnlessMissing(err)
		}
		var thrown struct {
			Message string `json:"errorMessage"`
		}
		reason := scan.ReasonFor(record.Phase, errors.New(event.Failure.Error))
		switch {
		case event.Failure.Error == TooManySteps:
			reason = "It was interrupted more often than one execution allows. Rescan, and tell the operator if it happens again."
		case event.Failure.Error == StepFailed && json.Unmarshal([]byte(event.Failure.Cause), &thrown) == nil && thrown.Message != "":
			reason = thrown.Message
		}
		return event.Execution, h.Service.Scans.Fail(ctx, event.Execution, reason)
	}
}
