package agent

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"assay/internal/platform/model"
	"assay/internal/scanmodel/outcome"
)

const (
	// mostDiscarded useless turns in a row end an agent.
	mostDiscarded = 3
	// freeRepeats lets an agent send one request twice, as testing a rule may take.
	freeRepeats     = 1
	mostCallsInTurn = 24
	longestWords    = 4000
)

// takeReply takes in the model's turn.
func (t *Team) takeReply(r *run, reply model.Reply) {
	r.Calls++
	said := reply.Message
	said.Role, said.Text = model.Assistant, clip(strings.TrimSpace(said.Text), longestWords)
	if said.Text != "" {
		t.record(r, "model", "", said.Text)
	}
	switch {
	case reply.Stop == model.Refused:
		t.stop(r, fmt.Sprintf("The model refused the task (%.80s). Use a model that is permitted to do security testing.", reply.Detail))
	case reply.Stop == model.Malformed:
		t.discardTurn(r, "its tool calls could not be read", "Your last tool call could not be read. Make it again, with valid JSON.")
	case reply.Stop == model.Truncated:
		t.discardTurn(r, "its replies were cut off", "Your last reply was cut off. Write less, and make fewer calls at once.")
	case len(said.Calls) > 0:
		t.takeCalls(r, said)
	case said.Text == "":
		t.discardTurn(r, "its replies were empty", "Your last reply was empty. Call a tool, or say in a sentence that you are done.")
	case reply.Stop == model.Paused:
		r.Messages = append(r.Messages, said, model.Message{Role: model.User, Text: "Go on."})
	default:
		r.end(outcome.AgentsFinished, "")
	}
}

func (t *Team) takeCalls(r *run, said model.Message) {
	r.Dropped = max(0, len(said.Calls)-mostCallsInTurn)
	said.Calls = said.Calls[:len(said.Calls)-r.Dropped]
	digest := sha256.New()
	for _, call := range said.Calls {
		fmt.Fprintln(digest, call.Name, string(call.Input))
	}
	if turn := fmt.Sprintf("%x", digest.Sum(nil)); turn != r.LastTurn {
		r.LastTurn, r.Repeats = turn, 0
	} else if r.Repeats++; r.Repeats > freeRepeats {
		t.discardTurn(r, "it kept repeating itself",
			"You have just made these calls, and they were not run again. Try something else, or say that you are done.")
		return
	}
	r.Messages = append(r.Messages, said)
}

// discardTurn leaves a useless turn out of the conversation, and asks again with a hint.
func (t *Team) discardTurn(r *run, fault, hint string) {
	if r.Discarded++; r.Discarded >= mostDiscarded {
		t.stop(r, "The model was given up, because "+fault+". Use a model that is better at calling tools.")
		return
	}
	t.record(r, "note", "", hint)
	last := &r.Messages[len(r.Messages)-1]
	last.Text = strings.TrimSpace(last.Text + "\n\n" + hint)
}

// closeTurn hands the results of a turn's calls back to the model.
func (t *Team) closeTurn(r *run) {
	results := r.Results
	if r.Dropped > 0 {
		results[len(results)-1].Text += fmt.Sprintf("\n\nA turn runs %d calls, so your last %d were not run. Make them again.",
			mostCallsInTurn, r.Dropped)
	}
	r.Messages, r.Results = append(r.Messages, model.Message{Role: model.User, Results: results}), nil
	if slices.ContainsFunc(results, func(result model.Result) bool { return !result.IsError }) {
		r.Discarded = 0
	} else {
		t.discardTurn(r, "its tool calls were not valid", "None of those calls was valid. Read the tools' descriptions again.")
	}
}
