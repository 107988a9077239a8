package provider_test

import (
	"strings"
	"testing"
	"time"

	"assay/internal/platform/model"
)

func TestRepliesOfCompatibleServers(t *testing.T) {
	calling := func(arguments string) string {
		return `{"content":null,"tool_calls":[{"function":{"name":"send"` + arguments + `}}]}`
	}
	for _, each := range []struct {
		message, finish, usage string
		stop                   model.Stop
		text, input            string
	}{
		{message: `{"content":"Done."}`, finish: `null`, stop: model.Finished, text: "Done."},
		{message: `{"content":"Done.","tool_calls":[]}`, finish: `"eos"`, stop: model.Finished, text: "Done."},
		{message: `{"content":[{"type":"thinking"},{"type":"text","text":"Done."}]}`, finish: `"stop"`, stop: model.Finished, text: "Done."},
		{message: `{"content":null}`, finish: `"content_filter"`, stop: model.Refused},
		{message: calling(`,"arguments":"{\"id\":1}"`), finish: `"stop"`, stop: model.ToolUse, input: `{"id":1}`},
		{message: calling(`,"arguments":{"id":1}`), finish: `"tool_calls"`, stop: model.ToolUse, input: `{"id":1}`},
		{message: calling(`,"arguments":""`), finish: `"tool_calls"`, stop: model.ToolUse, input: `{}`},
		{message: calling(`,"arguments":null`), finish: `"tool_calls"`, stop: model.ToolUse, input: `{}`},
		{message: calling(``), finish: `"tool_calls"`, stop: model.ToolUse, input: `{}`},
		{message: calling(`,"arguments":"{'id': 1}"`), finish: `"stop"`, stop: model.Malformed},
		{message: calling(`,"arguments":"{\"id\":"`), finish: `"length"`, stop: model.Truncated},
		{message: calling(`,"arguments":"{\"id\":"`), finish: `"tool_calls"`, usage: `,"usage":{"completion_tokens":32000}`,
			stop: model.Truncated},
	} {
		c := localService.connect(t,
			literal(200, `{"error":null,"choices":[{"message":`+each.message+`,"finish_reason":`+each.finish+`}]`+each.usage+`}`))
		got, input := c.reply(opening()), ""
		for _, call := range got.Message.Calls {
			if input += string(call.Input); call.ID == "" {
				t.Errorf("%s gave a call with no id", each.message)
			}
		}
		if got.Stop != each.stop || got.Message.Text != each.text || input != each.input || each.usage == "" && got.Usage.Total() != 0 {
			t.Errorf("%s, %s gave %s", each.message, each.finish, asJSON(got))
		}
		equal(t, c.requests()[0].header.Values("Authorization"), nil)
	}
}

func TestOpenAICountsNoTokenTwice(t *testing.T) {
	for usage, want := range map[string]model.Usage{
		`{"prompt_tokens":100,"completion_tokens":9,"total_tokens":109,"prompt_tokens_details":{"cached_tokens":80},` +
			`"completion_tokens_details":{"reasoning_tokens":5}}`: {Input: 20, Output: 9, CacheRead: 80},

		`{"prompt_tokens":10,"prompt_tokens_details":{"cached_tokens":80,"cache_write_tokens":5}}`:  {CacheRead: 10},
		`{"prompt_tokens":10,"completion_tokens":2,"total_tokens":50,"prompt_tokens_details":null}`: {Input: 10, Output: 40},
		`null`: {},
	} {
		c := openAIService.connect(t, literal(200, `{"choices":[{"message":{"content":"a"}}],"usage":`+usage+`}`))
		equal(t, c.reply(opening()).Usage, want)
	}
}

func TestOpenAIRefusals(t *testing.T) {
	for detail, c := range map[string]*connection{
		"I can't help.":  openAIService.connect(t, literal(200, `{"choices":[{"message":{"refusal":"I can't help."},"finish_reason":"stop"}]}`)),
		"content_filter": openAIService.connect(t, literal(400, `{"error":{"code":"content_filter","message":"The prompt was filtered."}}`)),
		"invalid_prompt": openAIService.connect(t, literal(400, `{"error":{"code":"invalid_prompt","message":"Your prompt was flagged."}}`)),
	} {
		equal(t, c.reply(opening()), model.Reply{Message: model.Message{Role: model.Assistant}, Stop: model.Refused, Detail: detail})
	}
}

func TestErrorsOfOpenAIAndCompatibleServers(t *testing.T) {
	for _, each := range []struct {
		status int
		body   string
		fault  model.Fault
	}{
		{429, `{"error":{"message":"You exceeded your current quota.","type":"insufficient_quota","param":null,"code":"insufficient_quota"}}`,
			model.Rejected},
		{429, `{"error":{"message":"Request too large for gpt-4o on tokens per min (TPM)","code":"rate_limit_exceeded"}}`, model.TooLong},
		{400, `{"object":"error","message":"'max_tokens' or 'max_completion_tokens' is too large. ` +
			`This model's maximum context length is 4096 tokens","code":400}`, model.TooLong},
		{500, `{"error":{"code":500,"message":"the request exceeds the available context size","type":"exceed_context_size_error"}}`,
			model.TooLong},
		{400, `{"error":"Trying to keep the first 9000 tokens when the context length is 4096"}`, model.TooLong},
		{503, `{"error":{"code":503,"message":"Loading model"}}`, model.Busy},
		{200, `{"error":{"code":429,"message":"Rate limited upstream"}}`, model.Busy},
		{502, `<html>Bad gateway</html>`, model.Unanswered},
		{404, `404 page not found`, model.Rejected},
	} {
		c := localService.connect(t, literal(each.status, each.body))
		_ = c.fails(each.fault)
		equal(t, len(c.requests()), 1)
	}
}

func TestFormsOfRetryAfter(t *testing.T) {
	wait := func(headers ...string) time.Duration {
		return openAIService.connect(t, literal(429, "", headers...)).fails(model.Busy).RetryAfter
	}
	equal(t, wait("Retry-After", "2", "Retry-After-Ms", "1500"), 1500*time.Millisecond)
	for value, want := range map[string]time.Duration{
		"0.5": time.Second / 2, "-3": 0, "NaN": 0, "soon": 0, "1e300": 24 * time.Hour,
		"Mon, 01 Jan 2001 00:00:00 GMT": 0, "Fri, 01 Jan 2100 00:00:00 GMT": 24 * time.Hour,
	} {
		equal(t, wait("Retry-After", value), want)
	}
}

func TestOpenAILearnsThatAModelNeedsTheNewLimit(t *testing.T) {
	s := openAIService
	s.model = "gpt-5"
	c := s.answering(t, model.Reply{}, nil)
	c.reply(opening())
	c.reply(opening())
	var newLimit []bool
	for _, request := range c.requests() {
		newLimit = append(newLimit, strings.Contains(request.body, `"max_completion_tokens":32000`))
	}
	equal(t, newLimit, []bool{false, true, true})
}

func TestCompatibleServersGetTheirReasoningBack(t *testing.T) {
	c := localService.connect(t,
		literal(200, `{"choices":[{"message":{"reasoning_content":"why","reasoning_details":[{"signature":"s1"}],"tool_calls":[
		{"id":"a","function":{"name":"send","arguments":"{}"}},
		{"id":"b","function":{"name":"send","arguments":"{}"},"extra_content":{"google":{"thought_signature":"s2"}}}]}}]}`))
	c.reply(continued(t, opening(), c.reply(opening())))
	c.sent(`"reasoning_content":"why"`)
	c.sent(`"reasoning_details":[{"signature":"s1"}]`)
	c.sent(`"id":"b"`, `"extra_content":{"google":{"thought_signature":"s2"}}`)
}
