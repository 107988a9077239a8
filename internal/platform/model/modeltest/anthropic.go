package modeltest

import (
	"encoding/json"
	"net/http"

	"assay/internal/platform/model"
)

// Anthropic serves /v1/messages to a client with any key.
func Anthropic(answer Answer) http.Handler { return server{anthropic{}, answer} }

type anthropic struct{}

type anthropicBlock struct {
	Type         string           `json:"type"`
	Text         string           `json:"text,omitempty"`
	Thinking     string           `json:"thinking,omitempty"`
	Signature    string           `json:"signature,omitempty"`
	ID           string           `json:"id,omitempty"`
	Name         string           `json:"name,omitempty"`
	Input        json.RawMessage  `json:"input,omitempty"`
	ToolUseID    string           `json:"tool_use_id,omitempty"`
	IsError      bool             `json:"is_error,omitempty"`
	Content      []anthropicBlock `json:"content,omitempty"`
	CacheControl *typed           `json:"cache_control,omitempty"`
}

type typed struct {
	Type string `json:"type"`
}

type anthropicRefusal struct {
	Type     string `json:"type"`
	Category string `json:"category,omitempty"`
}

type anthropicUsage struct {
	Input      int `json:"input_tokens"`
	Output     int `json:"output_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
}

var anthropicStops = map[model.Stop]string{
	model.Finished: "end_turn", model.ToolUse: "tool_use", model.Paused: "pause_turn", model.Truncated: "max_tokens", model.Refused: "refusal",
	model.Malformed: "tool_use", // with no call, since it has no reason of its own
}

func (anthropic) reply(reply model.Reply) any {
	content := []anthropicBlock{}
	if thinking := string(reply.Message.Thinking); thinking != "" {
		content = append(content, anthropicBlock{Type: "thinking", Thinking: thinking, Signature: signature(thinking)})
	}
	if reply.Message.Text != "" {
		content = append(content, anthropicBlock{Type: "text", Text: reply.Message.Text})
	}
	for _, call := range reply.Message.Calls {
		content = append(content, anthropicBlock{Type: "tool_use", ID: call.ID, Name: call.Name, Input: call.Input})
	}
	var refusal *anthropicRefusal
	if reply.Stop == model.Refused {
		refusal = &anthropicRefusal{"refusal", reply.Detail}
	}
	return struct {
		ID          string            `json:"id"`
		Type        string            `json:"type"`
		Role        model.Role        `json:"role"`
		Content     []anthropicBlock  `json:"content"`
		StopReason  string            `json:"stop_reason"`
		StopDetails *anthropicRefusal `json:"stop_details"`
		Usage       anthropicUsage    `json:"usage"`
	}{"msg_1", "message", model.Assistant, content, anthropicStops[reply.Stop], refusal, anthropicUsage(reply.Usage)}
}

func (anthropic) failure(fault model.Fault) *rejection {
	switch fault {
	case model.Busy:
		return rejected(http.StatusTooManyRequests, "rate_limit_error", "This request would exceed the rate limit for your organization.")
	case model.TooLong:
		return invalid("prompt is too long: 210000 tokens > 200000 maximum")
	case model.Rejected:
		return rejected(http.StatusNotFound, "not_found_error", "model: not found")
	default:
		return rejected(http.StatusInternalServerError, "api_error", "Internal server error")
	}
}

func (anthropic) reject(_ http.Header, r rejection) any {
	type detail struct {
		Type    string `json:"type"`
		Message string `json:"message"`
	}
	return struct {
		Type  string `json:"type"`
		Error detail `json:"error"`
	}{"error", detail{r.kind, r.message}}
}
