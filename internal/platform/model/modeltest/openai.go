package modeltest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"

	"assay/internal/platform/model"
)

// OpenAI serves /v1/chat/completions to a client with any key.
func OpenAI(answer Answer) http.Handler { return server{openAI, openAIReader{}.read, answer} }

// Local is an OpenAI-compatible server that wants no key, and ignores max_completion_tokens.
func Local(answer Answer) http.Handler { return server{openAI, openAIReader{local: true}.read, answer} }

type openAIReader struct{ local bool }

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

type openAIMessage struct {
	Role, Refusal string
	Content       *string
	ToolCallID    string `json:"tool_call_id"`
	ToolCalls     []struct {
		ID, Type string
		Function struct{ Name, Arguments string }
	} `json:"tool_calls"`
}

var reasoningModel = regexp.MustCompile(`^(o\d|gpt-[5-9])`)

func (o openAIReader) read(r *http.Request, body []byte) (request model.Request, _ *rejection) {
	if r.Method != http.MethodPost || r.URL.Path != "/v1/chat/completions" {
		return request, rejected(http.StatusNotFound, "", "Invalid URL (%s %s)", r.Method, r.URL.Path)
	}
	if !o.local && !strings.HasPrefix(r.Header.Get("Authorization"), "Bearer ") {
		return request, rejected(http.StatusUnauthorized, "", "You didn't provide an API key.")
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
		return request, &rejection{http.StatusBadRequest, "",
			"Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.", "unsupported_parameter"}
	case limit != nil && *limit < 1:
		return request, invalid("Invalid 'max_tokens': integer below minimum value.")
	case sent.Tools != nil && len(sent.Tools) == 0:
		return request, invalid("Invalid 'tools': empty array.")
	case limit != nil:
		request.MaxOutputTokens = *limit
	}
	for i, tool := range sent.Tools {
		function := tool.Function
		if tool.Type != "function" || !toolName.MatchString(function.Name) {
			return request, invalid("Invalid 'tools[%d].function.name': string does not match pattern.", i)
		}
		if !describesObject(function.Parameters) {
			return request, invalid(`Invalid schema for function '%s': schema must be a JSON Schema of 'type: "object"'.`, function.Name)
		}
		request.Tools = append(request.Tools, model.Tool{Name: function.Name, Description: function.Description, Schema: function.Parameters})
	}
	for i, message := range sent.Messages {
		if refusal := message.addTo(&request, i); refusal != nil {
			return request, refusal
		}
	}
	return request, nil
}

// addTo joins the results of one turn, and the user's text after them, into one message.
func (m openAIMessage) addTo(request *model.Request, index int) *rejection {
	if m.Content == nil && len(m.ToolCalls) == 0 {
		return invalid(openAI.Wording.EmptyMessage, index)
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
