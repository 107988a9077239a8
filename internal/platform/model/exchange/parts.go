package exchange

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"

	"assay/internal/platform/model"
)

// Part is a block of a message. One of its fields is set.
type Part struct {
	Text    string
	Thought *Thought
	Call    *model.Call
	Result  *model.Result
}

// Thought is a block of reasoning, which its provider wants back unchanged and in its place.
type Thought struct {
	Text      string `json:"text,omitempty"`
	Signature string `json:"signature,omitempty"`
	Redacted  []byte `json:"redacted,omitempty"`
	// After counts the message's text and calls that came before it.
	After int `json:"after,omitempty"`
}

// Parts lays a message out for the model that author names: results, text and
// calls, with its own thoughts where they were. It gives some, and no blank text.
func Parts(author string, message model.Message) (parts []Part) {
	for _, result := range message.Results {
		result.Text = orPlaceholder(result.Text)
		parts = append(parts, Part{Result: &result})
	}
	if !Blank(message.Text) || len(message.Results)+len(message.Calls) == 0 {
		parts = append(parts, Part{Text: orPlaceholder(message.Text)})
	}
	for _, call := range message.Calls {
		parts = append(parts, Part{Call: &call})
	}
	count := len(parts)
	for _, thought := range slices.Backward(Recall[[]Thought](author, message)) {
		if thought.After >= 0 && thought.After < count { // a message may not end in a thought
			parts = slices.Insert(parts, thought.After, Part{Thought: &thought})
		}
	}
	return parts
}

// Blank says whether providers would take text for empty.
func Blank(text string) bool { return strings.TrimSpace(text) == "" }

func orPlaceholder(text string) string {
	if Blank(text) {
		return "(empty)"
	}
	return text
}

// Marked is a result's text for a format that cannot flag an error.
func Marked(result model.Result) string {
	if result.IsError {
		return "Error: " + result.Text
	}
	return result.Text
}

// FitID gives a call's id in a form that a provider allows. Only a conversation that another began needs a new one.
func FitID(id string, allowed *regexp.Regexp) string {
	if allowed.MatchString(id) {
		return id
	}
	sum := sha256.Sum256([]byte(id))
	return hex.EncodeToString(sum[:12])
}

// EndsCache says whether a cache breakpoint follows a message. The latest one
// writes the cache. The user's turn before it is where the last request wrote,
// and a provider looks back only some twenty blocks for that by itself.
func EndsCache(index int, messages []model.Message) bool {
	return index == len(messages)-1 || index == len(messages)-3
}
