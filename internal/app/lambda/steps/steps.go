// Package steps holds the functions that link the scanner: one for each phase of the state machine, and the one for jobs.
package steps

import (
	"context"
	"strconv"
	"time"

	"github.com/aws/aws-lambda-go/lambda/messages"

	"assay/internal/app/lambda"
	"assay/internal/app/lambda/failure"
	"assay/internal/domain/scan"
	"assay/internal/pipeline"
	"assay/internal/platform"
	"assay/internal/platform/model"
	"assay/internal/scanmodel/spec"
)

// State is all that passes through the state machine: no secret, and nothing that grows.
type State struct {
	platform.Execution
	// Steps counts the execution's steps, which the state machine caps.
	Steps int           `json:"steps"`
	Next  pipeline.Next `json:"next"`
}

// Handler is a phase's function.
type Handler = func(context.Context, State) (State, error)

// OpenModel reads the settings of a model. A main passes it in, so that the jobs function links no model's SDK.
type OpenModel = func(ctx context.Context, getenv func(string) string) (model.Model, error)

// Of builds the function for a phase.
func Of(phase spec.Phase, openModel OpenModel) func(lambda.Deployment) Handler {
	return func(h lambda.Deployment) Handler {
		seconds, _ := strconv.Atoi(h.Getenv("ASSAY_STEP_SECONDS")) // unset gives the pipeline's default
		agents, err := openModel(context.Background(), h.Getenv)
		if err != nil { // a deployment cannot check all of a setting, and a mistyped one must not stop every scan
			h.Service.Logger.Error("the model's settings are ignored", "error", err)
		}
		steps := pipeline.New(h.Service, pipeline.Timing{Step: time.Duration(seconds) * time.Second}).WithBrowser(Browser(h)).WithModel(agents)
		return func(ctx context.Context, state State) (State, error) {
			next, err := steps.Step(ctx, state.Execution, phase)
			if err == nil {
				return State{Execution: state.Execution, Steps: state.Steps + 1, Next: next}, nil
			}
			h.Service.Logger.ErrorContext(ctx, "a step failed", "account_id", state.AccountID, "scan_id", state.ScanID, "phase", phase, "error", err)
			// The execution's history gets only what a user may be told. The rest is in the log.
			return State{}, messages.InvokeResponse_Error{Type: failure.StepFailed, Message: scan.ReasonFor(phase, err)}
		}
	}
}
