// Package model is the port to a language model that can call tools. It holds
// no SDK: each provider's adapter is a package below this one.
package model

import (
	"context"
	"encoding/json"
	"time"
)

// Model answers one turn of a conversation. It is safe for concurrent use.
type Model interface {
	// Name is the provider and the model, such as anthropic/claude-sonnet-5.
	Name() string
	// Reply makes one call and does not retry, since its caller reserves a
	// budget for each. Its error is ctx's or an *Error.
	Reply(ctx context.Context, request Request) (Reply, error)
}

// Request is a whole conversation so far. An adapter asks its provider to cache
// System, Tools and Messages, which the next request will begin with.
type Request struct {
	System string
	Tools  []Tool
	// Messages alternate, and begin and end with one from the User.
	Messages        []Message
	MaxOutputTokens int
}

// Tool is something that the model may ask for.
type Tool struct {
	Name, Description string
	// Schema is the JSON Schema of an object.
	Schema json.RawMessage
}

// Role says who wrote a message.
type Role string

// The roles.
const (
	User      Role = "user"
	Assistant Role = "assistant"
)

// Message is one turn. It survives a trip through JSON, and is never empty.
type Message struct {
	Role Role   `json:"role"`
	Text string `json:"text,omitempty"`
	// Calls are the Assistant's. The next message has one of Results for each.
	Calls   []Call   `json:"calls,omitempty"`
	Results []Result `json:"results,omitempty"`
	// Thinking is an adapter's own record of the signed reasoning that its
	// provider wants back. Another adapter ignores it.
	Thinking json.RawMessage `json:"thinking,omitempty"`
}

// Call is the model's use of a tool.
type Call struct {
	// ID is never empty, and differs from those of the message's other calls.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Input is always a JSON object.
	Input json.RawMessage `json:"input"`
}

// Result is what a call gave.
type Result struct {
	CallID  string `json:"call_id"`
	Text    string `json:"text"`
	IsError bool   `json:"is_error,omitempty"`
}

// Stop says why the model stopped writing.
type Stop string

// The reasons to stop. Only ToolUse comes with calls, and always with some.
const (
	Finished Stop = "finished"
	ToolUse  Stop = "tool_use"
	// Paused asks for another turn.
	Paused    Stop = "paused"
	Truncated Stop = "truncated"
	Refused   Stop = "refused"
	// Malformed is a tool call that could not be read.
	Malformed Stop = "malformed"
)

// Reply is the model's turn. Its message may be empty.
type Reply struct {
	Message Message
	Stop    Stop
	// Detail is the provider's reason for Refused, or its own name for the stop. It may be "".
	Detail string
	// Usage is zero when the provider gave none.
	Usage Usage
}

// Usage counts tokens. No token is in two of its fields.
type Usage struct {
	Input      int `json:"input"`
	Output     int `json:"output"`
	CacheRead  int `json:"cache_read"`
	CacheWrite int `json:"cache_write"`
}

// Total is what budgets count.
func (u Usage) Total() int { return u.Input + u.Output + u.CacheRead + u.CacheWrite }

// Fault is the sort of an Error.
type Fault string

// The faults.
const (
	// Busy is throttling or an overload. The call was not charged, and may be made again.
	Busy Fault = "busy"
	// Unanswered is a failed connection or an unreadable reply. The call may have been charged, and may be made again.
	Unanswered Fault = "unanswered"
	// TooLong means that the conversation does not fit the context window.
	TooLong Fault = "too_long"
	// Rejected is a wrong key, model or request, which no retry mends.
	Rejected Fault = "rejected"
)

// Error is a call that gave no reply.
type Error struct {
	Fault Fault
	// Reason is short, and holds no key.
	Reason string
	// RetryAfter is the wait that the provider asked for, or zero.
	RetryAfter time.Duration
}

func (e *Error) Error() string { return e.Reason }
