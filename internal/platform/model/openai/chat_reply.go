package openai

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	sdk "github.com/openai/openai-go/v3"

	"assay/internal/platform/model"
	"assay/internal/platform/model/exchange"
)

var stops = map[string]model.Stop{
	"stop": model.Finished, "tool_calls": model.ToolUse, "function_call": model.ToolUse, "length": model.Truncated,
	"content_filter": model.Refused,
}

func draft(choice sdk.ChatCompletionChoice, used model.Usage, limit int) exchange.Draft {
	message := choice.Message
	d := exchange.Draft{Stop: stops[choice.FinishReason], Detail: cmp.Or(message.Refusal, choice.FinishReason),
		Usage: used, Parts: []exchange.Part{{Text: text(message)}}}
	for _, call := range message.ToolCalls {
		arguments := call.Function.Arguments
		if raw := call.Function.JSON.Arguments.Raw(); !strings.HasPrefix(raw, `"`) { // some servers send the object itself
			arguments = raw
		}
		d.Parts = append(d.Parts, exchange.Part{Call: &model.Call{ID: call.ID, Name: call.Function.Name, Input: json.RawMessage(arguments)}})
	}
	broken := slices.ContainsFunc(d.Parts, func(part exchange.Part) bool { return part.Call != nil && !json.Valid(part.Call.Input) })
	switch {
	case message.Refusal != "":
		d.Stop = model.Refused
	case broken && limit > 0 && used.Output >= limit: // some servers say tool_calls whenever one was begun
		d.Stop = model.Truncated
	}
	return d
}

// text also reads the list of parts that some servers send in place of a string.
func text(message sdk.ChatCompletionMessage) string {
	var parts []struct{ Text string }
	if json.Unmarshal([]byte(message.JSON.Content.Raw()), &parts) != nil {
		return message.Content
	}
	var joined strings.Builder
	for _, part := range parts {
		joined.WriteString(part.Text)
	}
	return joined.String()
}
