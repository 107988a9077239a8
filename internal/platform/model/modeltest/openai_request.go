package modeltest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"

	"assay/internal/platform/model"
)

type openAIRequest struct {
	Model               string
	MaxTokens           *int `json:"max_tokens"`
	MaxCompletionTokens *int `json:"max_completion_tokens"`
	Messages            []openAIMessage
	Tools               []struct {
		Type     string
		Function struct {
			Name, Description string
			Parameters        json.RawMessage
		}
	}
}

var (
	reasoningModel = regexp.MustCompile(`^(o\d|gpt-[5-9])`)
	openAIWording  = wording{
		wrongRole:      "messages.[%d]: conversation roles must alternate user/assistant/user/assistant/...",
		emptyMessage:   "Invalid value for 'messages.[%d].content': expected a string, got null.",
		repeatedID:     "Invalid value for 'messages.[%d].tool_calls': duplicate id '%s'.",
		unansweredCall: "messages.[%d]: An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'. The following tool_call_ids did not have response messages: %s",
		strayResult:    "messages.[%d]: Invalid parameter: messages with role 'tool' must be a response to a preceeding message with 'tool_calls': %s",
	}
)

func (o openAI) read(r *http.Request, body []byte) (request model.Request, _ *rejection) {
	if r.Method != http.MethodPost || r.URL.Path != "/v1/chat/completions" {
		return request, rejected(http.StatusNotFound, invalidRequest, "Invalid URL (%s %s)", r.Method, r.URL.Path)
	}
	if !o.local && !strings.HasPrefix(r.Header.Get("Authorization"), "Bearer ") {
		return request, rejected(http.StatusUnauthorized, invalidRequest, "You didn't provide an API key.")
	}
	var sent openAIRequest
	if err := decodeStrictly(body, &sent); err != nil {
		return request, invalid("Unrecognized request argument supplied: %v", err)
	}
	if o.local {
		sent.MaxCompletionTokens = nil
	}
	limit := cmp.Or(sent.MaxCompletionTokens, sent.MaxTokens)
	switch {
	case sent.Model == "":
		return request, invalid("you must provide a model parameter")
	case sent.MaxTokens != nil && sent.MaxCompletionTokens != nil:
		return request, invalid("Setting 'max_tokens' and 'max_completion_tokens' at the same time is not supported.")
	case sent.MaxTokens != nil && !o.local && reasoningModel.MatchString(sent.Model):
		return request, &rejection{http.StatusBadRequest, invalidRequest,
			"Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.", "unsupported_parameter"}
	case limit != nil && *limit < 1:
		return request, invalid("Invalid 'max_tokens': integer below minimum value.")
	case sent.Tools != nil && len(sent.Tools) == 0:
		return request, invalid("Invalid 'tools': empty array.")
	case limit != nil:
		request.MaxOutputTokens = *limit
	}
	for i, tool := range sent.Tools {
		if tool.Type != "function" || !toolName.MatchString(tool.Function.Name) {
			return request, invalid("Invalid 'tools[%d].function.name': string does not match pattern.", i)
		}
		if !describesObject(tool.Function.Parameters) {
			return request, invalid(`Invalid schema for function '%s': schema must be a JSON Schema of 'type: "object"'.`, tool.Function.Name)
		}
		request.Tools = append(request.Tools, model.Tool{Name: tool.Function.Name, Description: tool.Function.Description, Schema: tool.Function.Parameters})
	}
	for i, message := range sent.Messages {
		if refusal := message.addTo(&request, i); refusal != nil {
			return request, refusal
		}
	}
	if format, args := openAIWording.checkTurns(request.Messages); format != "" {
		return request, invalid(format, args...)
	}
	return request, nil
}

// addTo joins the results of one turn, and the user's text after them, into one message.
func (m openAIMessage) addTo(request *model.Request, index int) *rejection {
	if m.Content == nil && len(m.ToolCalls) == 0 {
		return invalid(openAIWording.emptyMessage, index)
	}
	if m.ToolCalls != nil && len(m.ToolCalls) == 0 {
		return invalid("Invalid 'messages[%d].tool_calls': empty array.", index)
	}
	text := *cmp.Or(m.Content, new(""))
	message := model.Message{Role: model.Role(m.Role), Text: text}
	for i, call := range m.ToolCalls {
		if call.ID == "" || len(call.ID) > 40 || call.Type != "function" {
			return invalid("Invalid 'messages[%d].tool_calls[%d].id': expected a string of 1 to 40 characters.", index, i)
		}
		if !toolName.MatchString(call.Function.Name) {
			return invalid("Invalid 'messages[%d].tool_calls[%d].function.name': string does not match pattern.", index, i)
		}
		message.Calls = append(message.Calls, model.Call{ID: call.ID, Name: call.Function.Name, Input: json.RawMessage(call.Function.Arguments)})
	}
	switch {
	case index == 0 && (m.Role == "system" || m.Role == "developer"):
		request.System = text
		return nil
	case m.Role == "tool":
		message = model.Message{Role: model.User, Results: []model.Result{markedResult(m.ToolCallID, text)}}
	}
	if count := len(request.Messages); count > 0 && message.Role == model.User {
		if last := &request.Messages[count-1]; len(last.Results) > 0 && last.Text == "" {
			last.Text, last.Results = message.Text, append(last.Results, message.Results...)
			return nil
		}
	}
	request.Messages = append(request.Messages, message)
	return nil
}
