package agent

import (
	"net/http/httptest"
	"strings"
	"testing"

	"assay/internal/platform/model"
	"assay/internal/platform/model/anthropic"
	"assay/internal/platform/model/exchange"
	"assay/internal/platform/model/modeltest"
)

func TestClaudeAcceptsATrimmedConversationAndKeepsTheThinkingThatFollows(t *testing.T) {
	var sent model.Request
	server := httptest.NewServer(modeltest.Anthropic(func(request model.Request) (model.Reply, error) {
		sent = request
		return model.Reply{Message: model.Message{Thinking: []byte(`"hm"`), Calls: []model.Call{{Name: "send"}}}}, nil
	}))
	defer server.Close()
	claude := anthropic.New(exchange.Endpoint{Model: "claude-test", URL: server.URL, Key: "key"})

	var r run
	r.Messages = []model.Message{{Role: model.User, Text: "Begin."}}
	trims := 0
	for turn := range 20 {
		trimmed := r.trim(10_000) > 0
		reply, err := claude.Reply(t.Context(), model.Request{Messages: r.Messages, MaxOutputTokens: 100})
		if err != nil {
			t.Fatalf("turn %d: %v", turn, err)
		}
		if trimmed {
			trims++
		} else if turn > 0 && sent.Messages[len(sent.Messages)-2].Thinking == nil {
			t.Errorf("turn %d lost the thinking of the turn before", turn)
		}
		result := model.Result{CallID: reply.Message.Calls[0].ID, Text: strings.Repeat("a", 1000)}
		r.Messages = append(r.Messages, reply.Message, model.Message{Role: model.User, Results: []model.Result{result}})
	}
	if trims < 2 {
		t.Errorf("the conversation was trimmed %d times", trims)
	}
}
