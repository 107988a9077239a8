// Package openai is the model port on chat completions, at OpenAI or at any server that imitates it.
package openai

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"sync/atomic"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"assay/internal/platform/model"
	"assay/internal/platform/model/exchange"
)

// OwnURL is OpenAI's own service.
const OwnURL = "https://api.openai.com/v1"

type adapter struct {
	completions sdk.ChatCompletionService
	model       string
	// newLimit chooses max_completion_tokens over max_tokens. A server that needs
	// the first says so, but one that knows only the second may silently go
	// without a limit. So any server but OpenAI's gets max_tokens until it objects.
	newLimit atomic.Bool
}

// New takes a URL with its /v1, and needs no key. Unlike the SDK's client, the service that it uses reads no variable.
func New(endpoint exchange.Endpoint) model.Model {
	address := cmp.Or(endpoint.URL, OwnURL)
	a := &adapter{model: endpoint.Model, completions: sdk.NewChatCompletionService(
		option.WithBaseURL(address), option.WithAPIKey(endpoint.Key),
		option.WithHTTPClient(exchange.Client{Transport: endpoint.Transport}), option.WithMaxRetries(0),
	)}
	a.newLimit.Store(address == OwnURL)
	return a
}

func (a *adapter) Name() string { return "openai/" + a.model }

// policyCode is an error by which OpenAI and Azure refuse a prompt.
var policyCode = regexp.MustCompile(`^(content_filter|invalid_prompt|\w+_policy(_violation)?)$`)

func (a *adapter) Reply(ctx context.Context, request model.Request) (model.Reply, error) {
	newLimit := a.newLimit.Load()
	completion, err := a.completions.New(ctx, a.params(request, newLimit))
	if !newLimit && exchange.RejectedFor(err, "max_completion_tokens") {
		if completion, err = a.completions.New(ctx, a.params(request, true)); err == nil {
			a.newLimit.Store(true)
		}
	}
	if failure, ok := errors.AsType[*exchange.Failure](err); ok && policyCode.MatchString(failure.Code) {
		return exchange.Draft{Stop: model.Refused, Detail: failure.Code}.Reply(a.Name(), request), nil
	}
	if err == nil && (completion == nil || len(completion.Choices) == 0) {
		err = exchange.ErrUnreadable
	}
	if err != nil {
		return model.Reply{}, exchange.Explain(ctx, err)
	}
	reply := draft(completion.Choices[0], usage(completion.Usage), request.MaxOutputTokens).Reply(a.Name(), request)
	if thoughts, some := readReasoning(completion.Choices[0].Message); some && reply.Stop == model.ToolUse {
		reply.Message.Thinking = exchange.Remember(a.Name(), thoughts)
	}
	return reply, nil
}
