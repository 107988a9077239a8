// Package anthropic is the model port on Anthropic's Messages API.
package anthropic

import (
	"cmp"
	"context"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"assay/internal/platform/model"
	"assay/internal/platform/model/exchange"
)

type adapter struct {
	messages sdk.MessageService
	model    string
}

// New takes a URL without /v1. Unlike the SDK's client, the service that it uses reads no variable or profile.
func New(endpoint exchange.Endpoint) model.Model {
	return adapter{model: endpoint.Model, messages: sdk.NewMessageService(
		option.WithBaseURL(cmp.Or(endpoint.URL, "https://api.anthropic.com")), option.WithAPIKey(endpoint.Key),
		option.WithHTTPClient(exchange.Client{Transport: endpoint.Transport}), option.WithMaxRetries(0),
		option.WithRequestTimeout(2*exchange.LongestCall), // never reached, but without one the SDK refuses a large max_tokens
		option.WithoutOpenTelemetry(), option.WithOpenTelemetryPropagation(false),
	)}
}

func (a adapter) Name() string { return "anthropic/" + a.model }

func (a adapter) Reply(ctx context.Context, request model.Request) (model.Reply, error) {
	message, err := a.messages.New(ctx, a.params(exchange.WithValidThoughts(request)))
	if exchange.RejectedFor(err, exchange.BadSignature) {
		message, err = a.messages.New(ctx, a.params(exchange.WithoutThoughts(request)))
	}
	if err == nil && (message == nil || !message.JSON.Content.Valid()) {
		err = exchange.ErrUnreadable
	}
	if err != nil {
		return model.Reply{}, exchange.Explain(ctx, err)
	}
	return draft(message).Reply(a.Name(), request), nil
}

var stops = map[sdk.StopReason]model.Stop{
	sdk.StopReasonEndTurn:                    model.Finished,
	sdk.StopReasonStopSequence:               model.Finished,
	sdk.StopReasonToolUse:                    model.ToolUse,
	sdk.StopReasonPauseTurn:                  model.Paused,
	sdk.StopReasonMaxTokens:                  model.Truncated,
	sdk.StopReasonModelContextWindowExceeded: model.Truncated,
	sdk.StopReasonRefusal:                    model.Refused,
}

func draft(message *sdk.Message) exchange.Draft {
	used := message.Usage
	d := exchange.Draft{
		Stop:   stops[message.StopReason],
		Detail: cmp.Or(string(message.StopDetails.Category), message.StopDetails.Explanation, string(message.StopReason)),
		Usage: model.Usage{
			Input: exchange.Tokens(used.InputTokens), Output: exchange.Tokens(used.OutputTokens),
			CacheRead: exchange.Tokens(used.CacheReadInputTokens), CacheWrite: exchange.Tokens(used.CacheCreationInputTokens),
		},
	}
	for _, block := range message.Content {
		switch block.Type {
		case "text":
			d.Parts = append(d.Parts, exchange.Part{Text: block.Text})
		case "thinking":
			d.Parts = append(d.Parts, exchange.Part{Thought: &exchange.Thought{Text: block.Thinking, Signature: block.Signature}})
		case "redacted_thinking":
			d.Parts = append(d.Parts, exchange.Part{Thought: &exchange.Thought{Redacted: []byte(block.Data)}})
		case "tool_use":
			d.Parts = append(d.Parts, exchange.Part{Call: &model.Call{ID: block.ID, Name: block.Name, Input: block.Input}})
		}
	}
	return d
}
