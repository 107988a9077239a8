package modeltest

import (
	"bytes"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"assay/internal/platform/model"
)

// Anthropic serves /v1/messages to a client with any key.
func Anthropic(answer Answer) http.Handler { return server{anthropic, readAnthropic, answer} }

type anthropicRequest struct {
	Model     string
	MaxTokens int `json:"max_tokens"`
	System    []anthropicBlock
	Messages  []turn[anthropicBlock]
	Tools     []struct {
		Name, Description string
		Schema            json.RawMessage `json:"input_schema"`
		CacheControl      *typed          `json:"cache_control"`
	}
}

type anthropicBlock struct {
	Type, Text          string
	Thinking, Signature string
	ID, Name            string
	Input               json.RawMessage
	ToolUseID           string `json:"tool_use_id"`
	IsError             bool   `json:"is_error"`
	Content             []anthropicBlock
	CacheControl        *typed `json:"cache_control"`
}

type typed struct{ Type string }

var (
	anthropicVersions = []string{"2023-06-01", "2026-10-21"}
	anthropicID       = regexp.MustCompile(`^[a-zA-Z0-9_-]+$`)
)

func readAnthropic(r *http.Request, body []byte) (request model.Request, _ *rejection) {
	var sent anthropicRequest
	cachePoints := bytes.Count(body, []byte(`"cache_control"`))
	switch err := decodeStrictly(body, &sent); {
	case r.Method != http.MethodPost || r.URL.Path != "/v1/messages":
		return request, rejected(http.StatusNotFound, "not_found_error", "Not found")
	case r.Header.Get("X-Api-Key") == "" && !strings.HasPrefix(r.Header.Get("Authorization"), "Bearer "):
		return request, rejected(http.StatusUnauthorized, "authentication_error", "x-api-key header is required")
	case !slices.Contains(anthropicVersions, r.Header.Get("Anthropic-Version")):
		return request, invalid("anthropic-version: header is required")
	case err != nil:
		return request, invalid("Extra inputs are not permitted: %v", err)
	case sent.Model == "":
		return request, invalid("model: Field required")
	case sent.MaxTokens < 1:
		return request, invalid("max_tokens: Field required")
	case cachePoints > mostCachePoints:
		return request, invalid(tooManyCachePoints, mostCachePoints, cachePoints)
	}
	return sent.conversation()
}

func (a anthropicRequest) conversation() (request model.Request, refusal *rejection) {
	request.MaxOutputTokens = a.MaxTokens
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
	request.Messages, refusal = readTurns(request, a.Messages)
	return request, refusal
}

func (b anthropicBlock) thought() (text, signature string, is bool) {
	return b.Thinking, b.Signature, b.Type == "thinking"
}

func (b anthropicBlock) addTo(message *model.Message) (fault string) {
	switch b.Type {
	case "text":
		if blank(b.Text) {
			return "text content blocks must contain non-whitespace text"
		}
		message.Text += b.Text
	case "thinking":
		if b.CacheControl != nil {
			return "thinking.cache_control: Extra inputs are not permitted"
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
		if _, fault := gather(&content, b.Content); fault != "" {
			return fault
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
