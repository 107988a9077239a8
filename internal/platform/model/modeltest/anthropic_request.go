package modeltest

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"assay/internal/platform/model"
)

type anthropicRequest struct {
	Model     string
	MaxTokens int `json:"max_tokens"`
	System    []anthropicBlock
	Messages  []struct {
		Role    model.Role
		Content []anthropicBlock
	}
	Tools []struct {
		Name, Description string
		Schema            json.RawMessage `json:"input_schema"`
		CacheControl      *typed          `json:"cache_control"`
	}
}

var (
	anthropicVersions = []string{"2023-06-01", "2026-10-21"}
	anthropicID       = regexp.MustCompile(`^[a-zA-Z0-9_-]+$`)
	anthropicWording  = wording{
		wrongRole:      `messages.%d: roles must alternate between "user" and "assistant", and begin and end with "user"`,
		emptyMessage:   "messages.%d: all messages must have non-empty content",
		repeatedID:     "messages.%d: `tool_use` ids must be unique: %s",
		unansweredCall: "messages.%d: `tool_use` ids were found without `tool_result` blocks immediately after: %s",
		strayResult:    "messages.%d: unexpected `tool_use_id` found in `tool_result` blocks: %s",
	}
)

func (anthropic) read(r *http.Request, body []byte) (model.Request, *rejection) {
	var sent anthropicRequest
	switch err := decodeStrictly(body, &sent); {
	case r.Method != http.MethodPost || r.URL.Path != "/v1/messages":
		return model.Request{}, rejected(http.StatusNotFound, "not_found_error", "Not found")
	case r.Header.Get("X-Api-Key") == "" && !strings.HasPrefix(r.Header.Get("Authorization"), "Bearer "):
		return model.Request{}, rejected(http.StatusUnauthorized, "authentication_error", "x-api-key header is required")
	case !slices.Contains(anthropicVersions, r.Header.Get("Anthropic-Version")):
		return model.Request{}, invalid("anthropic-version: header is required")
	case err != nil:
		return model.Request{}, invalid("Extra inputs are not permitted: %v", err)
	case sent.Model == "":
		return model.Request{}, invalid("model: Field required")
	case sent.MaxTokens < 1:
		return model.Request{}, invalid("max_tokens: Field required")
	case sent.cachePoints() > mostCachePoints:
		return model.Request{}, invalid("A maximum of %d blocks with cache_control may be provided. Found %d.", mostCachePoints, sent.cachePoints())
	}
	return sent.conversation()
}

func (a anthropicRequest) cachePoints() (count int) {
	blocks := append([]anthropicBlock{}, a.System...)
	for _, message := range a.Messages {
		blocks = append(blocks, message.Content...)
	}
	for _, tool := range a.Tools {
		blocks = append(blocks, anthropicBlock{CacheControl: tool.CacheControl})
	}
	for _, block := range blocks {
		if block.CacheControl != nil {
			count++
		}
	}
	return count
}

func (a anthropicRequest) conversation() (model.Request, *rejection) {
	request := model.Request{MaxOutputTokens: a.MaxTokens}
	for _, block := range a.System {
		if blank(block.Text) {
			return request, invalid("system: text content blocks must contain non-whitespace text")
		}
		request.System += block.Text
	}
	for i, tool := range a.Tools {
		switch {
		case !toolName.MatchString(tool.Name):
			return request, invalid("tools.%d.custom.name: String should match pattern '%s'", i, toolName)
		case !describesObject(tool.Schema):
			return request, invalid("tools.%d.custom.input_schema.type: Input should be 'object'", i)
		case declares(request.Tools, tool.Name):
			return request, invalid("tools: Tool names must be unique.")
		}
		request.Tools = append(request.Tools, model.Tool{Name: tool.Name, Description: tool.Description, Schema: tool.Schema})
	}
	for i, sent := range a.Messages {
		message := model.Message{Role: sent.Role}
		for j, block := range sent.Content {
			if fault := block.addTo(&message); fault != "" {
				return request, invalid("messages.%d.content.%d: %s", i, j, fault)
			}
		}
		request.Messages = append(request.Messages, message)
	}
	if format, args := anthropicWording.checkTurns(request.Messages); format != "" {
		return request, invalid(format, args...)
	}
	return request, nil
}

func (b anthropicBlock) addTo(message *model.Message) (fault string) {
	switch b.Type {
	case "text":
		if blank(b.Text) {
			return "text content blocks must contain non-whitespace text"
		}
		message.Text += b.Text
	case "thinking":
		if b.Signature != signature(b.Thinking) || b.CacheControl != nil {
			return "Invalid `signature` in `thinking` block"
		}
		message.Thinking = json.RawMessage(b.Thinking)
	case "tool_use":
		if !anthropicID.MatchString(b.ID) || !toolName.MatchString(b.Name) {
			return "tool_use: String should match pattern '" + anthropicID.String() + "'"
		}
		if !isObject(b.Input) {
			return "tool_use.input: Input should be a valid dictionary"
		}
		message.Calls = append(message.Calls, model.Call{ID: b.ID, Name: b.Name, Input: b.Input})
	case "tool_result":
		var content model.Message
		for _, inner := range b.Content {
			if fault := inner.addTo(&content); fault != "" {
				return fault
			}
		}
		if message.Text != "" {
			return "`tool_result` blocks must come before any text"
		}
		if b.IsError && content.Text == "" {
			return "tool_result: content cannot be empty if `is_error` is true"
		}
		message.Results = append(message.Results, model.Result{CallID: b.ToolUseID, Text: content.Text, IsError: b.IsError})
	default:
		return "Input tag '" + b.Type + "' found using 'type' does not match any of the expected tags"
	}
	return ""
}
