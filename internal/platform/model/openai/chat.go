package openai

import (
	"context"
	"sync/atomic"

	sdk "github.com/openai/openai-go/v3"

	"assay/internal/platform/model"
	"assay/internal/platform/model/exchange"
)

type chatAdapter struct {
	completions sdk.ChatCompletionService
	model       string
	// newLimit chooses max_completion_tokens over max_tokens. A server that needs
	// the first says so, but one that knows only the second may silently go
	// without a limit. So a server gets max_tokens until it objects.
	newLimit atomic.Bool
}

func (a *chatAdapter) Name() string { return "openai/" + a.model }

func (a *chatAdapter) Reply(ctx context.Context, request model.Request) (model.Reply, error) {
	newLimit := a.newLimit.Load()
	completion, err := a.completions.New(ctx, a.params(request, newLimit))
	if !newLimit && exchange.RejectedFor(err, "max_completion_tokens") {
		if completion, err = a.completions.New(ctx, a.params(request, true)); err == nil {
			a.newLimit.Store(true)
		}
	}
	if reply, refused := refusal(err); refused {
		return reply, nil
	}
	if err == nil && (completion == nil || len(completion.Choices) == 0) {
		err = exchange.ErrUnreadable
	}
	if err == nil {
		err = checkOllamaReadAll(completion, request)
	}
	if err != nil {
		return model.Reply{}, exchange.Explain(ctx, err)
	}
	counted, cache := completion.Usage, completion.Usage.PromptTokensDetails
	used := usage(counted.PromptTokens, cache.CachedTokens, cache.CacheWriteTokens, counted.CompletionTokens, counted.TotalTokens)
	reply := draft(completion.Choices[0], used, request.MaxOutputTokens).Reply(a.Name(), request)
	if thoughts, some := readReasoning(completion.Choices[0].Message); some && reply.Stop == model.ToolUse {
		reply.Message.Thinking = exchange.Remember(a.Name(), thoughts)
	}
	return reply, nil
}
