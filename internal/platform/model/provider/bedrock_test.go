package provider_test

import (
	"strings"
	"testing"

	"assay/internal/platform/model"
)

func TestBedrockStops(t *testing.T) {
	for reason, stop := range map[string]model.Stop{
		"end_turn": model.Finished, "stop_sequence": model.Finished, "novel": model.Finished,
		"max_tokens": model.Truncated, "model_context_window_exceeded": model.Truncated,
		"guardrail_intervened": model.Refused, "content_filtered": model.Refused, "refusal": model.Refused,
		"malformed_tool_use": model.Malformed, "malformed_model_output": model.Malformed,
	} {
		c := bedrockService.connect(t, literal(200, `{"output":{"message":{"role":"assistant","content":[{"text":"a"},{"novel":{}}]}},
			"usage":{"inputTokens":5,"outputTokens":2,"cacheReadInputTokens":90,"totalTokens":97},"stopReason":"`+reason+`"}`))
		equal(t, c.reply(opening()), model.Reply{
			Message: model.Message{Role: model.Assistant, Text: "a"}, Stop: stop, Detail: reason,
			Usage: model.Usage{Input: 5, Output: 2, CacheRead: 90},
		})
	}
	equal(t, bedrockService.connect(t, literal(200, `{"stopReason":"content_filtered"}`)).reply(opening()).Stop, model.Refused)
}

func TestBedrockErrors(t *testing.T) {
	for _, each := range []struct {
		status             int
		exception, message string
		fault              model.Fault
	}{
		{429, "ModelNotReadyException", "Model is not ready", model.Busy},
		{503, "ServiceUnavailableException", "Too many connections", model.Busy},
		{400, "ServiceQuotaExceededException", "Quota exceeded", model.Busy},
		{408, "ModelTimeoutException", "Model has timed out", model.Unanswered},
		{424, "ModelErrorException", "Model produced invalid sequence as part of ToolUse", model.Unanswered},
		{400, "ValidationException", "Too many input tokens. Max input tokens: 8192", model.TooLong},
		{400, "ValidationException", "The provided model identifier is invalid.", model.Rejected},
		{404, "ResourceNotFoundException", "This model version has reached the end of its life.", model.Rejected},
	} {
		c := bedrockService.connect(t,
			literal(each.status, `{"message":"`+each.message+`"}`, "X-Amzn-ErrorType", each.exception+":http://internal.amazon.com/"))
		if reason := c.fails(each.fault).Reason; !strings.HasSuffix(reason, each.message) {
			t.Errorf("the reason is %q", reason)
		}
		equal(t, len(c.requests()), 1)
	}
}

func TestBedrockGetsOnlySignedReasoningBackAndIsAskedToCache(t *testing.T) {
	c := bedrockService.connect(t, literal(200, `{"stopReason":"tool_use","output":{"message":{"role":"assistant","content":[
		{"reasoningContent":{"reasoningText":{"text":"unsigned"}}},{"reasoningContent":{"redactedContent":"AP8B"}},
		{"toolUse":{"toolUseId":"t1","name":"send","input":{}}}]}}}`))
	c.reply(continued(t, opening(), c.reply(opening())))
	const cache = `{"cachePoint":{"type":"default"}}`
	c.sent(`"Begin."},`+cache, `[{"reasoningContent":{"redactedContent":"AP8B"}},{"toolUse"`, `"toolResult"`, cache+`]`)
	c.sent(`"Test the shop."},` + cache)
}

func TestBedrockLearnsThatAModelTakesNoCachePoints(t *testing.T) {
	s := bedrockService
	s.model = "meta.llama-test"
	c := s.answering(t, model.Reply{}, nil)
	c.reply(opening())
	c.reply(opening())
	var cached []bool
	for _, request := range c.requests() {
		cached = append(cached, strings.Contains(request.body, "cachePoint"))
	}
	equal(t, cached, []bool{true, false, false})
}
