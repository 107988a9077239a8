package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"assay/internal/platform/model"
	"assay/internal/scanmodel/outcome"
)

const (
	callAttempts = 4
	longestPause = time.Minute
)

func (t *Team) callModel(r *run, workspace Workspace) Action {
	role := Role(r.Name)
	if dropped := r.trim(t.state.Window); dropped > 0 {
		t.record(r, "note", "", fmt.Sprintf("The oldest %d turns were left out, to fit the context window.", dropped))
	}
	request := model.Request{System: systemPrompt, Tools: toolsFor(role, workspace), Messages: slices.Clone(r.Messages),
		MaxOutputTokens: maxOutputTokens}
	return Action{Run: func(ctx context.Context) (func() Additions, error) {
		reply, err := t.ask(ctx, role, request)
		if err != nil && ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return func() Additions {
			t.mu.Lock()
			defer t.mu.Unlock()
			if err != nil {
				t.fail(r, err)
			} else {
				t.takeReply(r, reply)
			}
			return Additions{}
		}, nil
	}}
}

// ask reserves tokens for each attempt, and waits out a provider that is busy.
func (t *Team) ask(ctx context.Context, role Role, request model.Request) (model.Reply, error) {
	for attempt := 1; ; attempt++ {
		settle, err := t.reserve(ctx, role, estimate(request))
		if err != nil {
			return model.Reply{}, err
		}
		reply, err := t.cfg.Model.Reply(ctx, request)
		failure, failed := errors.AsType[*model.Error](err)
		switch {
		case err == nil && reply.Usage != model.Usage{}:
			settle(&reply.Usage)
		case failed && failure.Fault != model.Unanswered:
			settle(&model.Usage{})
		default:
			settle(nil)
		}
		if !failed || attempt == callAttempts || (failure.Fault != model.Busy && failure.Fault != model.Unanswered) {
			return reply, err
		}
		select {
		case <-ctx.Done():
			return reply, context.Cause(ctx)
		case <-time.After(min(cmp.Or(failure.RetryAfter, t.pause<<(attempt-1)), longestPause)):
		}
	}
}

// fail decides what a call without a reply ends: nothing, the agent, or all of them.
func (t *Team) fail(r *run, err error) {
	failure, fromProvider := errors.AsType[*model.Error](err)
	switch size := sizeOf(r.Messages); {
	case errors.Is(err, errBudgetSpent):
		t.stop(r, "Its share of the scan's model tokens is spent. Raise limits.max_model_tokens, or use a deeper mode.")
		return
	case errors.Is(err, model.ErrAllowanceSpent):
		t.state.Halt = "The account's model tokens for this month are spent. Ask the operator to raise them."
	case !fromProvider:
		t.state.Halt = "The account's model tokens could not be reserved. Scan again."
	case failure.Fault == model.TooLong && len(r.Messages) > leastMessages:
		t.state.Window = min(t.state.Window, size/2)
		return
	case failure.Fault == model.TooLong:
		t.stop(r, "Its task does not fit the model's context window. Shorten the instructions, or use a model with a larger one.")
		return
	case failure.Fault == model.Rejected:
		t.state.Halt = fmt.Sprintf("The model's provider rejected the call: %.300s. Ask the operator to check the model's settings.",
			t.reasonOf(failure))
	default:
		t.state.Halt = fmt.Sprintf("The model did not answer in %d attempts: %.300s. Scan again later.", callAttempts, t.reasonOf(failure))
	}
	t.stop(r, t.state.Halt)
}

// operatorDetails matches what a provider's error may say of the operator's own systems.
var operatorDetails = regexp.MustCompile(`arn:\S+|https?://\S+|\S+:\d{2,5}\b|\b\d{12}\b|\borg-\w+`)

func (t *Team) reasonOf(failure *model.Error) string {
	return operatorDetails.ReplaceAllLiteralString(t.cfg.Redactor.Text(failure.Reason), outcome.Redacted)
}
