package modeltest

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"assay/internal/platform/model"
)

const (
	mostCachePoints    = 4
	tooManyCachePoints = "A maximum of %d blocks with cache_control may be provided. Found %d."
)

var toolName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

// wording is how a provider words each broken rule. Each has a verb for the
// message's index, and those about calls another for the id.
type wording struct {
	WrongRole      string `yaml:"wrong_role"`
	EmptyMessage   string `yaml:"empty_message"`
	RepeatedID     string `yaml:"repeated_id"`
	UnansweredCall string `yaml:"unanswered_call"`
	StrayResult    string `yaml:"stray_result"`
}

// checkTurns gives the first rule of a conversation's order that messages break, or nil.
func (w wording) checkTurns(messages []model.Message) *rejection {
	var open, seen []string
	for i, message := range messages {
		role := []model.Role{model.User, model.Assistant}[i%2]
		if message.Role != role || role == model.User && len(message.Calls) > 0 || role == model.Assistant && i == len(messages)-1 {
			return invalid(w.WrongRole, i)
		}
		if message.Text == "" && len(message.Calls)+len(message.Results) == 0 {
			return invalid(w.EmptyMessage, i)
		}
		for _, result := range message.Results {
			at := slices.Index(open, result.CallID)
			if at < 0 {
				return invalid(w.StrayResult, i, result.CallID)
			}
			open = slices.Delete(open, at, at+1)
		}
		if len(open) > 0 {
			return invalid(w.UnansweredCall, i-1, open[0])
		}
		for _, call := range message.Calls {
			if slices.Contains(seen, call.ID) {
				return invalid(w.RepeatedID, i, call.ID)
			}
			open, seen = append(open, call.ID), append(seen, call.ID)
		}
	}
	if len(messages) == 0 {
		return invalid(w.WrongRole, 0)
	}
	return nil
}

// turn is a message in a format that makes one of blocks.
type turn[Block any] struct {
	Role    model.Role
	Content []Block
}

type block interface {
	addTo(*model.Message) (fault string)
	thought() (text, signature string, is bool)
}

// gather adds blocks to a message, up to the first that is at fault.
func gather[B block](message *model.Message, blocks []B) (index int, fault string) {
	for i, b := range blocks {
		if fault := b.addTo(message); fault != "" {
			return i, fault
		}
	}
	return 0, ""
}

// readTurns reads the messages that follow a request's system prompt and tools.
func readTurns[B block](before model.Request, turns []turn[B]) ([]model.Message, *rejection) {
	for i, sent := range turns {
		message := model.Message{Role: sent.Role}
		if j, fault := gather(&message, sent.Content); fault != "" {
			return nil, invalid("messages.%d.content.%d: %s", i, j, fault)
		}
		for j, b := range sent.Content {
			if text, signed, is := b.thought(); is && signed != signature(before, text) {
				return nil, invalid("messages.%d.content.%d: Invalid `signature` in `thinking` block. "+
					"The block is bound to a different conversation.", i, j)
			}
		}
		before.Messages = append(before.Messages, message)
	}
	return before.Messages, nil
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

func isObject(value json.RawMessage) bool {
	return bytes.HasPrefix(bytes.TrimSpace(value), []byte("{"))
}

func describesObject(schema json.RawMessage) bool {
	var described struct{ Type string }
	return json.Unmarshal(schema, &described) == nil && described.Type == "object"
}

func declares(tools []model.Tool, name string) bool {
	return slices.ContainsFunc(tools, func(tool model.Tool) bool { return tool.Name == name })
}

// signature covers a thought and all that came before it, as Claude's does.
func signature(before model.Request, thinking string) string {
	before.MaxOutputTokens = 0
	prefix, _ := json.Marshal(before) // it was read from JSON
	sum := sha256.Sum256(append(prefix, thinking...))
	return hex.EncodeToString(sum[:])
}

// markedResult reads a result from a format in which only its text can say that it is an error.
func markedResult(callID, text string) model.Result {
	text, isError := strings.CutPrefix(text, "Error: ")
	return model.Result{CallID: callID, Text: text, IsError: isError}
}
