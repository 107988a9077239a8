// Package modeltest plays the model providers for tests. Each handler speaks
// one wire format, rejects what the real service would, and leaves the rest to
// an Answer. It shares no code with the adapters, and links no SDK.
package modeltest

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"slices"
	"strconv"

	"assay/internal/platform/model"
)

// Answer plays the model. It gets only valid conversations, and may be called concurrently.
//
// A reply needs no Stop to finish or to call tools, and a call needs no ID or
// Input. Its Thinking is any JSON, which Anthropic and Bedrock sign and hand
// back in later requests. A *model.Error becomes the provider's answer for that
// fault, and any other error a server error.
type Answer = func(model.Request) (model.Reply, error)

// dialect is one provider's wire format.
type dialect interface {
	read(request *http.Request, body []byte) (model.Request, *rejection)
	reply(model.Reply) any
	failure(model.Fault) *rejection
	// reject sets the headers of a rejection, and gives its body.
	reject(http.Header, rejection) any
}

type rejection struct {
	status        int
	kind, message string
	// code is OpenAI's alone.
	code string
}

func rejected(status int, kind, format string, args ...any) *rejection {
	return &rejection{status: status, kind: kind, message: fmt.Sprintf(format, args...)}
}

type server struct {
	dialect
	answer Answer
}

func (s server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the client has gone
	}
	request, refusal := s.read(r, body)
	if refusal == nil {
		reply, err := s.answer(request)
		if err == nil {
			send(w, http.StatusOK, s.reply(completed(reply)))
			return
		}
		failed, known := errors.AsType[*model.Error](err)
		if !known {
			failed = &model.Error{Fault: model.Unanswered, Reason: err.Error()}
		}
		if refusal = s.failure(failed.Fault); failed.Fault != model.TooLong { // which is known by its words
			refusal.message = cmp.Or(failed.Reason, refusal.message)
		}
		if failed.RetryAfter > 0 {
			w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(failed.RetryAfter.Seconds()))))
		}
	}
	send(w, refusal.status, s.reject(w.Header(), *refusal))
}

func send(w http.ResponseWriter, status int, body any) {
	encoded, err := json.Marshal(body)
	if err != nil {
		http.Error(w, "the scripted reply is not JSON: "+err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(encoded) // fails only if the client has gone
}

func completed(reply model.Reply) model.Reply {
	calls := slices.Clone(reply.Message.Calls)
	for i := range calls {
		calls[i].ID = cmp.Or(calls[i].ID, "call_"+rand.Text())
		if len(calls[i].Input) == 0 {
			calls[i].Input = json.RawMessage("{}")
		}
	}
	if reply.Message.Calls = calls; len(calls) > 0 {
		reply.Stop = cmp.Or(reply.Stop, model.ToolUse)
	}
	reply.Stop = cmp.Or(reply.Stop, model.Finished)
	return reply
}

func decodeStrictly(body []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// invalidRequest is the type of error that both Anthropic and OpenAI give a bad request.
const invalidRequest = "invalid_request_error"

func invalid(format string, args ...any) *rejection {
	return rejected(http.StatusBadRequest, invalidRequest, format, args...)
}
