// Package agenttest gives models for tests, which follow a script and understand nothing.
package agenttest

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"assay/internal/platform/model"
	"assay/internal/scanner/agent"
)

// Model answers with a function, and keeps what it was asked.
type Model struct {
	Answer func(ctx context.Context, request model.Request) (model.Reply, error)

	mu       sync.Mutex
	requests []model.Request
}

// Name implements model.Model.
func (*Model) Name() string { return "test/scripted" }

// Reply implements model.Model.
func (m *Model) Reply(ctx context.Context, request model.Request) (model.Reply, error) {
	m.mu.Lock()
	m.requests = append(m.requests, request)
	m.mu.Unlock()
	return m.Answer(ctx, request)
}

// Requests lists the calls so far.
func (m *Model) Requests() []model.Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// Turn is the calls of one reply, each a tool's name, a space and its input.
// $ID stands for the last id that a result has shown.
type Turn []string

// Script gives each agent's turns. An agent that has had them says that it is done.
type Script map[agent.Role][]Turn

// Model gives a model that follows the script.
func (s Script) Model() *Model {
	return &Model{Answer: func(_ context.Context, request model.Request) (model.Reply, error) { return s.Reply(request) }}
}

var shownID = regexp.MustCompile(`"id":(\d+)`)

// Reply gives the next turn of a conversation.
func (s Script) Reply(request model.Request) (model.Reply, error) {
	turns, had := s[RoleOf(request)], len(request.Messages)/2
	if had >= len(turns) {
		return Done(), nil
	}
	id := ""
	for _, message := range request.Messages {
		for _, result := range message.Results {
			if m := shownID.FindStringSubmatch(result.Text); m != nil {
				id = m[1]
			}
		}
	}
	calls := slices.Clone(turns[had])
	for i := range calls {
		calls[i] = strings.ReplaceAll(calls[i], "$ID", id)
	}
	return Calling(had, calls...), nil
}

// Usage is what each scripted reply reports.
var Usage = model.Usage{Input: 100, CacheRead: 900, Output: 50}

// Done is the reply that ends a conversation.
func Done() model.Reply {
	return model.Reply{Stop: model.Finished, Usage: Usage, Message: model.Message{Role: model.Assistant, Text: "I am done."}}
}

// Calling is a reply with the calls of a Turn. number keeps their ids apart from other turns'.
func Calling(number int, calls ...string) model.Reply {
	reply := model.Reply{Stop: model.ToolUse, Usage: Usage, Message: model.Message{Role: model.Assistant}}
	for i, call := range calls {
		name, input, _ := strings.Cut(call, " ")
		reply.Message.Calls = append(reply.Message.Calls,
			model.Call{ID: fmt.Sprintf("call_%d_%d", number, i), Name: name, Input: json.RawMessage(input)})
	}
	return reply
}

var titles = map[string]agent.Role{
	"explore": agent.Explorer, "business logic": agent.BusinessLogic, "access control": agent.AccessControl,
	"authentication flows": agent.Authentication, "leads": agent.Leads, "tailor the advice": agent.Adviser,
}

// RoleOf says which agent a request is from.
func RoleOf(request model.Request) agent.Role {
	title, _, _ := strings.Cut(request.Messages[0].Text, "\n")
	return titles[strings.TrimPrefix(title, "# Your task: ")]
}
