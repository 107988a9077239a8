package modeltest

import (
	"encoding/json"
	"net/http"
	"strings"

	"assay/internal/platform/model"
)

// Responses serves /v1/responses to a client with any key. It stores nothing, and refuses to be asked to.
func Responses(answer Answer) http.Handler { return server{responses, readResponses, answer} }

type responsesRequest struct {
	Model, Instructions string
	MaxOutputTokens     int `json:"max_output_tokens"`
	Store               *bool
	Input               []responsesItem
	Tools               []struct {
		Type, Name, Description string
		Parameters              json.RawMessage
		Strict                  *bool
	}
}

type responsesItem struct {
	Type, ID, Role, Status, Phase string
	Content                       json.RawMessage
	CallID                        string `json:"call_id"`
	Name, Arguments, Output       string
	Summary                       []typed
	EncryptedContent              string `json:"encrypted_content"`
}

func readResponses(r *http.Request, body []byte) (request model.Request, _ *rejection) {
	var sent responsesRequest
	switch err := decodeStrictly(body, &sent); {
	case r.Method != http.MethodPost || r.URL.Path != "/v1/responses":
		return request, rejected(http.StatusNotFound, "", "Invalid URL (%s %s)", r.Method, r.URL.Path)
	case !strings.HasPrefix(r.Header.Get("Authorization"), "Bearer "):
		return request, rejected(http.StatusUnauthorized, "", "You didn't provide an API key.")
	case err != nil:
		return request, invalid("Unknown parameter: %v", err)
	case sent.Model == "":
		return request, invalid("Missing required parameter: 'model'.")
	case sent.MaxOutputTokens < 16:
		return request, invalid("Invalid 'max_output_tokens': integer below minimum value.")
	case sent.Store == nil || *sent.Store:
		return request, invalid("Invalid 'store': this server keeps no responses.")
	}
	request.System, request.MaxOutputTokens = sent.Instructions, sent.MaxOutputTokens
	for i, tool := range sent.Tools {
		if tool.Type != "function" || !toolName.MatchString(tool.Name) {
			return request, invalid("Invalid 'tools[%d].name': string does not match pattern.", i)
		}
		if !describesObject(tool.Parameters) || tool.Strict == nil {
			return request, invalid("Invalid schema for function '%s'.", tool.Name)
		}
		request.Tools = append(request.Tools, model.Tool{Name: tool.Name, Description: tool.Description, Schema: tool.Parameters})
	}
	for i, item := range sent.Input {
		if item.Type == "reasoning" && (i == len(sent.Input)-1 || sent.Input[i+1].ID == "") {
			return request, invalid("Item '%s' of type 'reasoning' was provided without its required following item.", item.ID)
		}
		if role, count := item.role(), len(request.Messages); count == 0 || request.Messages[count-1].Role != role {
			request.Messages = append(request.Messages, model.Message{Role: role})
		}
		if fault := item.addTo(&request.Messages[len(request.Messages)-1]); fault != "" {
			return request, invalid("input[%d]: %s", i, fault)
		}
	}
	return request, nil
}

func (i responsesItem) role() model.Role {
	switch i.Type {
	case "function_call_output":
		return model.User
	case "function_call", "reasoning":
		return model.Assistant
	}
	return model.Role(i.Role)
}

func (i responsesItem) addTo(message *model.Message) (fault string) {
	switch i.Type {
	case "", "message":
		var text string
		var parts []struct{ Type, Text string }
		if json.Unmarshal(i.Content, &parts) == nil && len(parts) == 1 && parts[0].Type == "output_text" {
			text = parts[0].Text
		} else if json.Unmarshal(i.Content, &text) != nil {
			return "Invalid type for 'content'."
		}
		message.Text += text
	case "reasoning":
		if i.ID == "" || i.Summary == nil {
			return "Missing required parameter: 'id' or 'summary'."
		}
		if i.EncryptedContent == "" {
			return "Item with id '" + i.ID + "' not found. Items are not persisted when `store` is set to false."
		}
		message.Thinking = json.RawMessage(i.EncryptedContent)
	case "function_call":
		if i.CallID == "" || len(i.CallID) > 64 || !toolName.MatchString(i.Name) {
			return "Invalid 'call_id' or 'name'."
		}
		message.Calls = append(message.Calls, model.Call{ID: i.CallID, Name: i.Name, Input: json.RawMessage(i.Arguments)})
	case "function_call_output":
		message.Results = append(message.Results, markedResult(i.CallID, i.Output))
	default:
		return "Invalid value: '" + i.Type + "'."
	}
	return ""
}
