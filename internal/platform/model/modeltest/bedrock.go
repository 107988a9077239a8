package modeltest

import (
	"encoding/json"
	"net/http"

	"assay/internal/platform/model"
)

// Bedrock serves /model/ID/converse to a client that signs with any credentials.
// Only models whose id names Claude or Nova take cache points.
func Bedrock(answer Answer) http.Handler { return server{bedrock{}, answer} }

type bedrock struct{}

type bedrockMessage struct {
	Role    model.Role     `json:"role"`
	Content []bedrockBlock `json:"content"`
}

type bedrockBlock struct {
	Text       *string           `json:"text,omitempty"`
	Reasoning  *bedrockReasoning `json:"reasoningContent,omitempty"`
	ToolUse    *bedrockCall      `json:"toolUse,omitempty"`
	ToolResult *bedrockResult    `json:"toolResult,omitempty"`
	CachePoint *typed            `json:"cachePoint,omitempty"`
}

type bedrockReasoning struct {
	Signed struct {
		Text      string `json:"text"`
		Signature string `json:"signature"`
	} `json:"reasoningText"`
}

type bedrockCall struct {
	ID    string          `json:"toolUseId"`
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`
}

type bedrockResult struct {
	ToolUseID, Status string
	Content           []bedrockBlock
}

type bedrockUsage struct {
	Input      int `json:"inputTokens"`
	Output     int `json:"outputTokens"`
	CacheRead  int `json:"cacheReadInputTokens"`
	CacheWrite int `json:"cacheWriteInputTokens"`
	Total      int `json:"totalTokens"`
}

var bedrockStops = map[model.Stop]string{
	model.Finished: "end_turn", model.Paused: "end_turn", model.ToolUse: "tool_use", model.Truncated: "max_tokens",
	model.Refused: "content_filtered", model.Malformed: "malformed_tool_use",
}

func (bedrock) reply(reply model.Reply) any {
	content := []bedrockBlock{}
	if thinking := string(reply.Message.Thinking); thinking != "" {
		var reasoning bedrockReasoning
		reasoning.Signed.Text, reasoning.Signed.Signature = thinking, signature(thinking)
		content = append(content, bedrockBlock{Reasoning: &reasoning})
	}
	if reply.Message.Text != "" {
		content = append(content, bedrockBlock{Text: &reply.Message.Text})
	}
	for _, call := range reply.Message.Calls {
		content = append(content, bedrockBlock{ToolUse: new(bedrockCall(call))})
	}
	type output struct {
		Message bedrockMessage `json:"message"`
	}
	used := reply.Usage
	return struct {
		Output     output       `json:"output"`
		StopReason string       `json:"stopReason"`
		Usage      bedrockUsage `json:"usage"`
	}{output{bedrockMessage{model.Assistant, content}}, bedrockStops[reply.Stop], bedrockUsage{used.Input, used.Output, used.CacheRead, used.CacheWrite, used.Total()}}
}

func (bedrock) failure(fault model.Fault) *rejection {
	switch fault {
	case model.Busy:
		return rejected(http.StatusTooManyRequests, "ThrottlingException", "Too many tokens, please wait before trying again.")
	case model.TooLong:
		return validation("The model returned the following errors: Input is too long for requested model.")
	case model.Rejected:
		return rejected(http.StatusForbidden, "AccessDeniedException", "You don't have access to the model with the specified model ID.")
	default:
		return rejected(http.StatusInternalServerError, "InternalServerException", "The system encountered an unexpected error during processing.")
	}
}

func (bedrock) reject(header http.Header, r rejection) any {
	header.Set("X-Amzn-Errortype", r.kind+":http://internal.amazon.com/coral/com.amazon.bedrock/")
	return struct {
		Message string `json:"message"`
	}{r.message}
}

func validation(format string, args ...any) *rejection {
	return rejected(http.StatusBadRequest, "ValidationException", format, args...)
}
