package openai

import (
	sdk "github.com/openai/openai-go/v3"

	"assay/internal/platform/model"
	"assay/internal/platform/model/exchange"
)

func (a *chatAdapter) params(request model.Request, newLimit bool) sdk.ChatCompletionNewParams {
	params := sdk.ChatCompletionNewParams{Model: a.model}
	if limit := sdk.Int(int64(request.MaxOutputTokens)); newLimit {
		params.MaxCompletionTokens = limit
	} else {
		params.MaxTokens = limit
	}
	for _, tool := range request.Tools {
		function := sdk.FunctionDefinitionParam{Name: tool.Name, Description: sdk.String(tool.Description)}
		function.SetExtraFields(extras{"parameters": tool.Schema}.forSDK()) // the SDK's own field would reorder the properties
		params.Tools = append(params.Tools, sdk.ChatCompletionFunctionTool(function))
	}
	if !exchange.Blank(request.System) {
		params.Messages = append(params.Messages, sdk.SystemMessage(request.System))
	}
	for _, message := range request.Messages {
		if message.Role == model.Assistant {
			params.Messages = append(params.Messages, a.assistantTurn(message))
		} else {
			params.Messages = append(params.Messages, userTurn(message)...)
		}
	}
	return params
}

func userTurn(message model.Message) (turn []sdk.ChatCompletionMessageParamUnion) {
	for _, part := range parts(message) {
		if part.Result != nil {
			turn = append(turn, sdk.ToolMessage(exchange.Marked(*part.Result), part.Result.CallID))
		} else {
			turn = append(turn, sdk.UserMessage(part.Text))
		}
	}
	return turn
}

func (a *chatAdapter) assistantTurn(message model.Message) sdk.ChatCompletionMessageParamUnion {
	var turn sdk.ChatCompletionAssistantMessageParam
	for _, part := range parts(message) {
		if part.Call == nil {
			turn.Content.OfString = sdk.String(part.Text)
			continue
		}
		turn.ToolCalls = append(turn.ToolCalls,
			sdk.ChatCompletionMessageToolCallUnionParam{OfFunction: &sdk.ChatCompletionMessageFunctionToolCallParam{
				ID:       part.Call.ID,
				Function: sdk.ChatCompletionMessageFunctionToolCallFunctionParam{Name: part.Call.Name, Arguments: string(part.Call.Input)},
			}})
	}
	exchange.Recall[reasoning](a.Name(), message).restore(&turn)
	return sdk.ChatCompletionMessageParamUnion{OfAssistant: &turn}
}
