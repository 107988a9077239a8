package openai

import (
	"encoding/json"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/respjson"
)

// reasoning is what compatible servers add to a turn with calls, and reject the
// next request without.
type reasoning struct {
	Message extras   `json:"message,omitempty"`
	Calls   []extras `json:"calls,omitempty"`
}

type extras map[string]json.RawMessage

func readReasoning(message sdk.ChatCompletionMessage) (kept reasoning, some bool) {
	kept.Message = extras{}
	for _, name := range []string{"reasoning_content", "reasoning_details"} {
		if raw := message.JSON.ExtraFields[name].Raw(); raw != respjson.Omitted && raw != respjson.Null {
			kept.Message[name] = json.RawMessage(raw)
		}
	}
	some = len(kept.Message) > 0
	for _, call := range message.ToolCalls {
		var signed struct {
			Extra json.RawMessage `json:"extra_content"`
		}
		var fields extras
		if json.Unmarshal([]byte(call.RawJSON()), &signed) == nil && len(signed.Extra) > 0 {
			fields, some = extras{"extra_content": signed.Extra}, true
		}
		kept.Calls = append(kept.Calls, fields)
	}
	return kept, some
}

func (r reasoning) restore(message *sdk.ChatCompletionAssistantMessageParam) {
	message.SetExtraFields(r.Message.forSDK())
	for i := range min(len(r.Calls), len(message.ToolCalls)) {
		message.ToolCalls[i].OfFunction.SetExtraFields(r.Calls[i].forSDK())
	}
}

func (e extras) forSDK() map[string]any {
	fields := map[string]any{}
	for name, value := range e {
		fields[name] = value
	}
	return fields
}
