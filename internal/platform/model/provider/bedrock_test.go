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

func TestBedrockLearnsThatAModelTakesNoTextBesideCallsOrResults(t *testing.T) {
	for _, name := range []string{"meta.llama-test", "mistral.large-test"} {
		s, request := bedrockService, opening()
		s.model = name
		calls := []model.Call{call("a", "send", `{}`), call("b", "send", `{}`)}
		request.Messages = append(request.Messages, model.Message{Role: model.Assistant, Text: "Trying.", Calls: calls},
			model.Message{Role: model.User, Text: "Write less.", Results: []model.Result{{CallID: "a", Text: "1"}, {CallID: "b", Text: "2"}}})
		c := s.connect(t, s.handler(func(got model.Request) (model.Reply, error) {
			equal(t, got.Messages, []model.Message{request.Messages[0], {Role: model.Assistant, Calls: calls},
				{Role: model.User, Results: []model.Result{{CallID: "a", Text: "1"}, {CallID: "b", Text: "2\n\nWrite less."}}}})
			return model.Reply{}, nil
		}))
		c.reply(request)
		equal(t, len(c.requests()), 3) // with cache points, with text, and with neither
		c.reply(request)
		equal(t, len(c.requests()), 4)
	}
}

func TestBedrockSaysHowToEnableAModel(t *testing.T) {
	for _, each := range []struct {
		status             int
		exception, message string
		notEnabled         bool
	}{
		{404, "ResourceNotFoundException", "Model use case details have not been submitted for this account.", true},
		{403, "AccessDeniedException", "Model access is denied due to IAM user or service role is not authorized to perform the required " +
			"AWS Marketplace actions (aws-marketplace:ViewSubscriptions, aws-marketplace:Subscribe) to enable access to this model.", true},
		{403, "AccessDeniedException", "You don't have access to the model with the specified model ID.", true},
		{403, "AccessDeniedException", "User: scans is not authorized to perform: bedrock:InvokeModel", false},
	} {
		c := bedrockService.connect(t, literal(each.status, `{"message":"`+each.message+`"}`, "X-Amzn-ErrorType", each.exception))
		reason := c.fails(model.Rejected).Reason
		// A scan's warning quotes 300 characters.
		if strings.Contains(reason, "not enabled") != each.notEnabled || len(reason) > 300 || len(c.requests()) != 1 {
			t.Errorf("%s gave %q", each.message, reason)
		}
	}
}
