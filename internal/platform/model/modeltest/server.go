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
// Input. Its Thinking is any JSON, which all but chat completions hand
// back in later requests. A *model.Error becomes the provider's answer for that
// fault, and any other error a server error.
type Answer = func(model.Request) (model.Reply, error)

type rejection struct {
	Status        int
	Kind, Message string
	// Code is OpenAI's alone.
	Code string
}

func rejected(status int, kind, format string, args ...any) *rejection {
	return &rejection{Status: status, Kind: kind, Message: fmt.Sprintf(format, args...)}
}

type server struct {
	dialect
	read   func(request *http.Request, body []byte) (model.Request, *rejection)
	answer Answer
}

func (s server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the client has gone
	}
	request, refusal := s.read(r, body)
	if refusal = cmp.Or(refusal, s.Wording.checkTurns(request.Messages)); refusal == nil {
		reply, err := s.answer(request)
		if err == nil {
			reply = completed(reply)
			thinking := string(reply.Message.Thinking)
			send(w, http.StatusOK, s.Reply, replyView{
				Reply: reply, Thinking: thinking, Signature: signature(request, thinking), StopReason: s.Stops[reply.Stop],
				Fingerprint: s.Fingerprint, PromptTokens: reply.Usage.Total() - reply.Usage.Output,
			})
			return
		}
		failed, known := errors.AsType[*model.Error](err)
		if !known {
			failed = &model.Error{Fault: model.Unanswered, Reason: err.Error()}
		}
		refusal = new(cmp.Or(s.Failures[failed.Fault], s.Failures[model.Unanswered]))
		if failed.Fault != model.TooLong { // which is known by its words
			refusal.Message = cmp.Or(failed.Reason, refusal.Message)
		}
		if failed.RetryAfter > 0 {
			w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(failed.RetryAfter.Seconds()))))
		}
	}
	refusal.Kind = cmp.Or(refusal.Kind, s.BadRequest)
	if s.ErrorNamespace != "" {
		w.Header().Set("X-Amzn-Errortype", refusal.Kind+":"+s.ErrorNamespace)
	}
	send(w, refusal.Status, s.Rejection, refusal)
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

func invalid(format string, args ...any) *rejection {
	return rejected(http.StatusBadRequest, "", format, args...)
}
