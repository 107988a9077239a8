package modeltest

import (
	"cmp"
	"net/http"

	"assay/internal/platform/model"
)

// OpenAI serves /v1/chat/completions to a client with any key.
func OpenAI(answer Answer) http.Handler { return server{openAI{}, answer} }

// Local is an OpenAI-compatible server that wants no key, and ignores max_completion_tokens.
func Local(answer Answer) http.Handler { return server{openAI{local: true}, answer} }

type openAI struct{ local bool }

type openAIMessage struct {
	Role       string       `json:"role"`
	Content    *string      `json:"content"`
	Refusal    string       `json:"refusal,omitempty"`
	ToolCalls  []openAICall `json:"tool_calls,omitempty"`
	ToolCallID string       `json:"tool_call_id,omitempty"`
}

type openAICall struct {
	ID       string         `json:"id"`
	Type     string         `json:"type"`
	Function openAIFunction `json:"function"`
}

type openAIFunction struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

type openAIChoice struct {
	Message      openAIMessage `json:"message"`
	FinishReason string        `json:"finish_reason"`
}

type openAIUsage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	Total      int `json:"total_tokens"`
	Details    struct {
		Cached  int `json:"cached_tokens"`
		Written int `json:"cache_write_tokens"`
	} `json:"prompt_tokens_details"`
}

func (openAI) reply(reply model.Reply) any {
	choice := openAIChoice{Message: openAIMessage{Role: "assistant"}, FinishReason: "stop"}
	if reply.Message.Text != "" {
		choice.Message.Content = &reply.Message.Text
	}
	for _, call := range reply.Message.Calls {
		choice.Message.ToolCalls = append(choice.Message.ToolCalls, openAICall{call.ID, "function", openAIFunction{call.Name, string(call.Input)}})
	}
	switch reply.Stop {
	case model.ToolUse:
		choice.FinishReason = "tool_calls"
	case model.Truncated:
		choice.FinishReason = "length"
	case model.Refused:
		choice.Message.Refusal = cmp.Or(reply.Detail, "I cannot help with that.")
	case model.Malformed:
		choice.FinishReason, choice.Message.ToolCalls = "tool_calls", []openAICall{{"call_broken", "function", openAIFunction{"tool", `{"a":`}}}
	}
	usage := openAIUsage{Prompt: reply.Usage.Total() - reply.Usage.Output, Completion: reply.Usage.Output, Total: reply.Usage.Total()}
	usage.Details.Cached, usage.Details.Written = reply.Usage.CacheRead, reply.Usage.CacheWrite
	return struct {
		ID      string         `json:"id"`
		Object  string         `json:"object"`
		Choices []openAIChoice `json:"choices"`
		Usage   openAIUsage    `json:"usage"`
	}{"chatcmpl-1", "chat.completion", []openAIChoice{choice}, usage}
}

func (openAI) failure(fault model.Fault) *rejection {
	switch fault {
	case model.Busy:
		return &rejection{http.StatusTooManyRequests, "tokens", "Rate limit reached on tokens per min (TPM).", "rate_limit_exceeded"}
	case model.TooLong:
		return &rejection{http.StatusBadRequest, invalidRequest, "This model's maximum context length is 128000 tokens. Please reduce the length of the messages.", "context_length_exceeded"}
	case model.Rejected:
		return &rejection{http.StatusNotFound, invalidRequest, "The model does not exist or you do not have access to it.", "model_not_found"}
	default:
		return rejected(http.StatusInternalServerError, "server_error", "The server had an error while processing your request.")
	}
}

func (openAI) reject(_ http.Header, r rejection) any {
	type detail struct {
		Message string `json:"message"`
		Type    string `json:"type"`
		Code    string `json:"code,omitempty"`
	}
	return struct {
		Error detail `json:"error"`
	}{detail{r.message, r.kind, r.code}}
}
