package provider_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"assay/internal/platform/model"
	"assay/internal/platform/model/exchange"
)

func TestAConversationArrivesAsItWasSent(t *testing.T) {
	forEachService(t, func(t *testing.T, s service) {
		request := opening()
		for turn := range 6 {
			first, second := fmt.Sprint("a", turn), fmt.Sprint("b", turn)
			request.Messages = append(request.Messages,
				model.Message{Role: model.Assistant, Text: "Naïve 日本語 <b>\n",
					Calls: []model.Call{call(first, "send", `{"why":"x","id":9007199254740993}`), call(second, "list_routes", `{}`)}},
				model.Message{Role: model.User, Text: "Go on.",
					Results: []model.Result{{CallID: first, Text: "200 OK"}, {CallID: second, Text: "out of scope", IsError: true}}})
		}
		want := model.Reply{
			Stop: model.ToolUse, Usage: model.Usage{Input: 11, Output: 7, CacheRead: 300, CacheWrite: 40},
			Message: model.Message{Role: model.Assistant, Text: "Next.",
				Calls: []model.Call{call("c", "send", `{"id":9007199254740993}`), call("d", "list_routes", `{}`)}},
		}
		c := s.connect(t, s.handler(func(got model.Request) (model.Reply, error) {
			equal(t, got, request)
			return want, nil
		}))
		got := c.reply(request)
		got.Detail = ""
		equal(t, got, want)
		equal(t, c.Name(), s.provider+"/"+s.model)
		equal(t, len(c.requests()), 1)
		if header := asJSON(c.requests()[0].header); strings.Contains(header, "ambient") {
			t.Errorf("the SDK read its own variables: %s", header)
		}
	})
}

func TestNothingEmptyOrForeignMakesARequestInvalid(t *testing.T) {
	forEachService(t, func(t *testing.T, s service) {
		request := opening()
		request.System = " "
		request.Messages = append(request.Messages,
			model.Message{Role: model.Assistant, Text: "\n", Calls: []model.Call{call("a", "send", `{}`), call("functions.send:0 #", "send", `{}`)},
				Thinking: exchange.Remember("another/model", []exchange.Thought{{Text: "x", Signature: "foreign"}})},
			model.Message{Role: model.User, Text: " ",
				Results: []model.Result{{CallID: "a"}, {CallID: "functions.send:0 #", Text: "\n", IsError: true}}},
			model.Message{Role: model.Assistant, Text: " "}, model.Message{Role: model.User, Text: "\t\xff\x00"})
		c := s.answering(t, model.Reply{}, nil)
		equal(t, c.reply(request).Message, model.Message{Role: model.Assistant})
		request.Tools = nil
		equal(t, c.reply(request).Stop, model.Finished)
	})
}

func TestOnlyToolUseComesWithCalls(t *testing.T) {
	forEachService(t, func(t *testing.T, s service) {
		calls := model.Message{Text: "So", Calls: []model.Call{call("a", "send", `{}`)}}
		for _, each := range []struct {
			given model.Reply
			want  model.Stop
			calls int
		}{
			{model.Reply{Stop: model.Finished, Message: calls}, model.ToolUse, 1},
			{model.Reply{Stop: model.Truncated, Message: calls}, model.Truncated, 0},
			{model.Reply{Stop: model.Refused, Message: calls}, model.Refused, 0},
			{model.Reply{Stop: model.ToolUse}, model.Malformed, 0},
			{model.Reply{Stop: model.Malformed}, model.Malformed, 0},
			{model.Reply{Message: model.Message{Calls: []model.Call{call("a", "send", `{}`), call("b", "send", `[1]`)}}}, model.Malformed, 0},
			{model.Reply{Message: model.Message{Calls: []model.Call{call("a", "send<|channel|>", `{}`)}}}, model.Malformed, 0},
		} {
			if got := s.answering(t, each.given, nil).reply(opening()); got.Stop != each.want || len(got.Message.Calls) != each.calls {
				t.Errorf("%s gave %s", asJSON(each.given), asJSON(got))
			}
		}
	})
}

func TestRepeatedIDsAreReplaced(t *testing.T) {
	forEachService(t, func(t *testing.T, s service) {
		c := s.answering(t,
			model.Reply{Message: model.Message{Calls: []model.Call{call("call_0", "send", `{}`), call("call_0", "send", `{}`)}}}, nil)
		request, ids := opening(), map[string]bool{}
		for range 3 {
			reply := c.reply(request)
			request = continued(t, request, reply)
			ids[reply.Message.Calls[0].ID], ids[reply.Message.Calls[1].ID] = true, true
		}
		equal(t, len(ids), 6)
	})
}

func TestNegativeCountsAreZero(t *testing.T) {
	forEachService(t, func(t *testing.T, s service) {
		c := s.answering(t, model.Reply{Usage: model.Usage{Input: -1, Output: -2, CacheRead: -3, CacheWrite: -4}}, nil)
		equal(t, c.reply(opening()).Usage, model.Usage{})
	})
}

func TestFaultsAreSortedAndNotRetried(t *testing.T) {
	forEachService(t, func(t *testing.T, s service) {
		for fault, wait := range map[model.Fault]time.Duration{model.Busy: 7 * time.Second, model.Unanswered: 0,
			model.TooLong: 0, model.Rejected: 0} {
			c := s.answering(t, model.Reply{}, &model.Error{Fault: fault, RetryAfter: wait})
			equal(t, c.fails(fault).RetryAfter, wait)
			equal(t, len(c.requests()), 1)
		}
	})
}

func TestAnUnreadableReplyIsUnanswered(t *testing.T) {
	forEachService(t, func(t *testing.T, s service) {
		for _, body := range []string{"", "null", "{}", "[]", `{"content":[`, "<html>Sign in</html>", `{"choices":[]}`} {
			_ = s.connect(t, literal(200, body)).fails(model.Unanswered)
		}
		_ = s.connect(t, literal(200, "{", "Content-Length", "100")).fails(model.Unanswered)
		_ = s.connect(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })).fails(model.Unanswered)
		huge := model.Reply{Message: model.Message{Text: strings.Repeat("a", exchange.LargestReply)}}
		equal(t, s.answering(t, huge, nil).fails(model.Unanswered).Reason, "the model's reply is over 4 MB")
	})
}

func TestTheKeyGoesNowhereElse(t *testing.T) {
	forEachService(t, func(t *testing.T, s service) {
		c := s.connect(t, literal(307, "", "Location", "/elsewhere"))
		_ = c.fails(model.Rejected)
		equal(t, len(c.requests()), 1)
		_ = s.connect(t, literal(401, `{"error":{"message":"Incorrect API key provided: `+key[:8]+`****6789"}}`)).fails(model.Rejected)
		if s.model != localService.model {
			echo := &model.Error{Fault: model.Rejected, Reason: "no access for " + key + strings.Repeat(" and more", 500)}
			if reason := s.answering(t, model.Reply{}, echo).fails(model.Rejected).Reason; !strings.Contains(reason, "no access for [redacted]") {
				t.Errorf("the reason is %q", reason)
			}
		}
	})
}

func TestACancelledCallGivesTheContextsError(t *testing.T) {
	forEachService(t, func(t *testing.T, s service) {
		ctx, cancel := context.WithCancel(t.Context())
		c := s.connect(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			cancel()
			<-r.Context().Done()
		}))
		if _, err := c.Reply(ctx, opening()); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
}

func TestConcurrentCallsGetTheirOwnReplies(t *testing.T) {
	forEachService(t, func(t *testing.T, s service) {
		c := s.connect(t, s.handler(func(request model.Request) (model.Reply, error) {
			return model.Reply{Message: model.Message{Text: request.System}}, nil
		}))
		var calls sync.WaitGroup
		for i := range 8 {
			calls.Go(func() {
				request := opening()
				request.System = fmt.Sprint("agent ", i)
				if reply, err := c.Reply(t.Context(), request); err != nil || reply.Message.Text != request.System {
					t.Errorf("%s got %q, %v", request.System, reply.Message.Text, err)
				}
			})
		}
		calls.Wait()
	})
}

func TestSignedThinkingGoesBack(t *testing.T) {
	for _, s := range []service{anthropicService, bedrockService, responsesService} {
		var thinking string
		c := s.connect(t, s.handler(func(request model.Request) (model.Reply, error) {
			if len(request.Messages) > 1 {
				thinking = string(request.Messages[1].Thinking)
			}
			return model.Reply{Message: model.Message{Thinking: []byte(`"a <coupon>"`), Calls: []model.Call{{Name: "send"}}}}, nil
		}))
		c.reply(continued(t, opening(), c.reply(opening())))
		equal(t, thinking, `"a <coupon>"`)

		alone := model.Reply{Stop: model.Truncated, Message: model.Message{Thinking: []byte(`"and then"`)}}
		equal(t, s.answering(t, alone, nil).reply(opening()).Message, model.Message{Role: model.Assistant})
	}
}
