package openai

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/openai/openai-go/v3/responses"

	"assay/internal/platform/model"
	"assay/internal/platform/model/exchange"
)

type responsesAdapter struct {
	service responses.ResponseService
	model   string
}

func (a responsesAdapter) Name() string { return "openai/" + a.model }

// author keeps this API's record of reasoning apart from that of chat completions.
func (a responsesAdapter) author() string { return a.Name() + ResponsesPath }

func (a responsesAdapter) Reply(ctx context.Context, request model.Request) (model.Reply, error) {
	response, err := a.service.New(ctx, a.params(request))
	if reply, refused := refusal(err); refused {
		return reply, nil
	}
	if err == nil && (response == nil || !response.JSON.Output.Valid() || response.Status == responses.ResponseStatusFailed) {
		err = exchange.ErrUnreadable
	}
	if err != nil {
		return model.Reply{}, exchange.Explain(ctx, err)
	}
	d, record := readOutput(response)
	reply := d.Reply(a.author(), request)
	if reply.Stop == model.ToolUse && record.worthKeeping() {
		reply.Message.Thinking = exchange.Remember(a.author(), record)
	}
	return reply, nil
}

func readOutput(response *responses.Response) (d exchange.Draft, record turnRecord) {
	counted, cache := response.Usage, response.Usage.InputTokensDetails
	d.Usage = usage(counted.InputTokens, cache.CachedTokens, cache.CacheWriteTokens, counted.OutputTokens, counted.TotalTokens)
	d.Detail = cmp.Or(response.IncompleteDetails.Reason, string(response.Status))
	if d.Detail == "content_filter" {
		d.Stop = model.Refused
	} else if response.Status == responses.ResponseStatusIncomplete {
		d.Stop = model.Truncated
	}
	var before []encryptedReasoning
	for _, item := range response.Output {
		switch item.Type {
		case "reasoning":
			if item.EncryptedContent != "" { // by its id alone, it could not be found again
				before = append(before, encryptedReasoning{ID: item.ID, Content: item.EncryptedContent})
			}
		case "message":
			for _, content := range item.Content {
				if d.Parts = append(d.Parts, exchange.Part{Text: content.Text}); content.Type == "refusal" {
					d.Stop, d.Detail = model.Refused, content.Refusal
				}
			}
			if record.Text.Reasoning == nil {
				record.Text = itemRecord{ID: item.ID, Phase: string(item.Phase), Reasoning: before}
			}
			before = nil
		case "function_call":
			call := model.Call{ID: item.CallID, Name: item.Name, Input: json.RawMessage(item.Arguments.OfString)}
			d.Parts = append(d.Parts, exchange.Part{Call: &call})
			record.Calls, before = append(record.Calls, itemRecord{ID: item.ID, Reasoning: before}), nil
		}
	}
	return d, record
}
