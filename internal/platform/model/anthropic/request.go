package anthropic

import (
	"regexp"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"assay/internal/platform/model"
	"assay/internal/platform/model/exchange"
)

var callID = regexp.MustCompile(`^[\w-]+$`)

func (a adapter) params(request model.Request) sdk.MessageNewParams {
	params := sdk.MessageNewParams{Model: a.model, MaxTokens: int64(request.MaxOutputTokens)}
	for i, tool := range request.Tools {
		declared := sdk.ToolParam{Name: tool.Name, InputSchema: param.Override[sdk.ToolInputSchemaParam](tool.Schema)}
		if tool.Description != "" {
			declared.Description = sdk.String(tool.Description)
		}
		if i == len(request.Tools)-1 {
			declared.CacheControl = sdk.NewCacheControlEphemeralParam()
		}
		params.Tools = append(params.Tools, sdk.ToolUnionParam{OfTool: &declared})
	}
	if !exchange.Blank(request.System) {
		params.System = []sdk.TextBlockParam{{Text: request.System, CacheControl: sdk.NewCacheControlEphemeralParam()}}
	}
	for i, message := range request.Messages {
		var blocks []sdk.ContentBlockParamUnion
		for _, part := range exchange.Parts(a.Name(), message) {
			blocks = append(blocks, block(part))
		}
		if exchange.EndsCache(i, request.Messages) {
			*blocks[len(blocks)-1].GetCacheControl() = sdk.NewCacheControlEphemeralParam()
		}
		turn := sdk.NewUserMessage
		if message.Role == model.Assistant {
			turn = sdk.NewAssistantMessage
		}
		params.Messages = append(params.Messages, turn(blocks...))
	}
	return params
}

func block(part exchange.Part) sdk.ContentBlockParamUnion {
	switch {
	case part.Result != nil:
		return sdk.NewToolResultBlock(exchange.FitID(part.Result.CallID, callID), part.Result.Text, part.Result.IsError)
	case part.Call != nil:
		return sdk.NewToolUseBlock(exchange.FitID(part.Call.ID, callID), part.Call.Input, part.Call.Name)
	case part.Thought == nil:
		return sdk.NewTextBlock(part.Text)
	case len(part.Thought.Redacted) > 0:
		return sdk.NewRedactedThinkingBlock(string(part.Thought.Redacted))
	default:
		return sdk.NewThinkingBlock(part.Thought.Signature, part.Thought.Text)
	}
}
