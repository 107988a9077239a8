package exchange

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"math"
	"regexp"

	"assay/internal/platform/model"
)

// Draft is a reply as a provider gave it.
type Draft struct {
	Parts []Part
	// Stop is what the provider claims, or "" for a reason that the adapter does not know.
	Stop   model.Stop
	Detail string
	Usage  model.Usage
}

var toolName = regexp.MustCompile(`^[\w-]{1,64}$`)

// Reply holds a draft to the port's promises. Whether the model called tools is
// read from the calls, since servers misreport it. Calls that were cut short or
// refused are dropped, as are all of a turn's if one cannot be read.
func (d Draft) Reply(author string, request model.Request) model.Reply {
	reply := model.Reply{Message: model.Message{Role: model.Assistant}, Stop: cmp.Or(d.Stop, model.Finished),
		Detail: excerpt(d.Detail), Usage: d.Usage}
	message, readable := &reply.Message, true
	var thoughts []Thought
	for _, part := range d.Parts {
		switch {
		case part.Thought != nil:
			thought := *part.Thought
			thought.After = min(len(message.Text), 1) + len(message.Calls)
			thoughts = append(thoughts, thought)
		case part.Call != nil:
			input, ok := object(part.Call.Input)
			readable = readable && ok && toolName.MatchString(part.Call.Name)
			message.Calls = append(message.Calls, model.Call{ID: part.Call.ID, Name: part.Call.Name, Input: input})
		case !Blank(part.Text) || message.Text != "":
			message.Text += part.Text
		}
	}
	switch {
	case reply.Stop == model.Truncated, reply.Stop == model.Refused, reply.Stop == model.Malformed:
		message.Calls = nil
	case !readable, reply.Stop == model.ToolUse && len(message.Calls) == 0:
		reply.Stop, message.Calls = model.Malformed, nil
	case len(message.Calls) > 0:
		reply.Stop = model.ToolUse
	}
	distinguish(message.Calls, request.Messages)
	if len(thoughts) > 0 && (message.Text != "" || len(message.Calls) > 0) {
		message.Thinking = rememberSigned(author, thoughts, request)
	}
	return reply
}

// object takes no input at all for the empty object, as servers write it for a tool without parameters.
func object(input json.RawMessage) (json.RawMessage, bool) {
	input = bytes.TrimSpace(input)
	if len(input) == 0 || string(input) == "null" {
		return json.RawMessage("{}"), true
	}
	return input, input[0] == '{' && json.Valid(input)
}

// distinguish replaces the ids that are missing, or that the conversation already has.
func distinguish(calls []model.Call, earlier []model.Message) {
	taken := map[string]bool{"": true}
	for _, message := range earlier {
		for _, call := range message.Calls {
			taken[call.ID] = true
		}
	}
	for i := range calls {
		for taken[calls[i].ID] {
			calls[i].ID = rand.Text()[:9] // the one length that Mistral's chat templates take
		}
		taken[calls[i].ID] = true
	}
}

// Tokens bounds a provider's count, so that it can neither refund a budget nor overflow a sum.
func Tokens[N int32 | int64](count N) int { return int(min(max(count, 0), math.MaxInt32/4)) }
