package exchange

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"assay/internal/platform/model"
)

// thinking names its author, since a signature is good for one model only.
type thinking[T any] struct {
	Model  string `json:"model"`
	Record T      `json:"record"`
	// Prefix is the digest of the request that signed thoughts answered.
	Prefix string `json:"prefix,omitempty"`
}

// Remember makes a message's Thinking from a model's record.
func Remember[T any](author string, record T) json.RawMessage {
	encoded, _ := json.Marshal(thinking[T]{Model: author, Record: record}) // a record is made of decoded JSON
	return encoded
}

// rememberSigned is Remember for thoughts whose signatures cover the request that they answer.
func rememberSigned(author string, thoughts []Thought, request model.Request) json.RawMessage {
	encoded, _ := json.Marshal(thinking[[]Thought]{author, thoughts, prefixes(request)[len(request.Messages)]}) // strings and bytes
	return encoded
}

// Recall gives the record in a message's Thinking, or zero if another model wrote it.
func Recall[T any](author string, message model.Message) (record T) {
	var kept thinking[T]
	if json.Unmarshal(message.Thinking, &kept) != nil || kept.Model != author {
		return record
	}
	return kept.Record
}

// WithValidThoughts leaves out the thoughts before which something has changed since they were signed, as when
// the oldest turns were trimmed. Claude rejects a request with such a thought, and accepts one without it.
func WithValidThoughts(request model.Request) model.Request {
	digests := prefixes(request)
	request.Messages = slices.Clone(request.Messages)
	for i, message := range request.Messages {
		var kept thinking[json.RawMessage]
		if json.Unmarshal(message.Thinking, &kept) != nil || kept.Prefix != digests[i] {
			request.Messages[i].Thinking = nil
		}
	}
	return request
}

// WithoutThoughts is for a request whose signatures were rejected all the same, as after a change of account.
func WithoutThoughts(request model.Request) model.Request {
	request.Messages = slices.Clone(request.Messages)
	for i := range request.Messages {
		request.Messages[i].Thinking = nil
	}
	return request
}

// BadSignature is how Claude's rejection of a thought begins, in lower case.
const BadSignature = "invalid `signature`"

// prefixes gives a digest of what comes before each message, and last of the whole request.
func prefixes(request model.Request) (digests []string) {
	hash := sha256.New()
	add := func(value any) {
		_ = json.NewEncoder(hash).Encode(value) // what is not JSON fails when the request is sent
		digests = append(digests, hex.EncodeToString(hash.Sum(nil)[:12]))
	}
	add(model.Request{System: request.System, Tools: request.Tools})
	for _, message := range request.Messages {
		message.Thinking = nil
		add(message)
	}
	return digests
}
