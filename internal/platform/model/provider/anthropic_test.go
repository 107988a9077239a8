package provider_test

import (
	"strings"
	"testing"

	"assay/internal/platform/model"
)

func TestAnthropicStops(t *testing.T) {
	for _, each := range []struct {
		fields, detail string
		stop           model.Stop
	}{
		{`"end_turn"`, "end_turn", model.Finished},
		{`"stop_sequence"`, "stop_sequence", model.Finished},
		{`"pause_turn"`, "pause_turn", model.Paused},
		{`"max_tokens"`, "max_tokens", model.Truncated},
		{`"model_context_window_exceeded"`, "model_context_window_exceeded", model.Truncated},
		{`"refusal","stop_details":{"type":"refusal","category":"cyber","explanation":"No."}`, "cyber", model.Refused},
		{`"refusal","stop_details":{"type":"refusal","category":null,"explanation":"No."}`, "No.", model.Refused},
		{`"refusal","stop_details":null`, "refusal", model.Refused},
		{`"novel"`, "novel", model.Finished},
	} {
		c := anthropicService.connect(t,
			literal(200, `{"type":"message","content":[{"type":"text","text":"a"},{"type":"novel"},{"type":"text","text":"b"}],
			"usage":{"input_tokens":5,"output_tokens":2,"cache_read_input_tokens":90,"cache_creation_input_tokens":null},"stop_reason":`+
				each.fields+`}`))
		equal(t, c.reply(opening()), model.Reply{
			Message: model.Message{Role: model.Assistant, Text: "ab"}, Stop: each.stop, Detail: each.detail,
			Usage: model.Usage{Input: 5, Output: 2, CacheRead: 90},
		})
	}
}

func TestAnthropicErrors(t *testing.T) {
	for _, each := range []struct {
		status int
		error  string
		fault  model.Fault
	}{
		{529, `{"type":"overloaded_error","message":"Overloaded"}`, model.Busy},
		{409, `{"type":"conflict_error","message":"Conflict"}`, model.Busy},
		{408, `{"type":"timeout_error","message":"Timed out"}`, model.Unanswered},
		{413, `{"type":"request_too_large","message":"Request exceeds the maximum size"}`, model.TooLong},
		{400, `{"type":"invalid_request_error","message":"input length and max_tokens exceed context limit: 190000 + 20000 > 200000"}`,
			model.TooLong},
		{400, `{"type":"invalid_request_error","message":"Your credit balance is too low"}`, model.Rejected},
		{429, `{"type":"rate_limit_error","message":"Limit reached","details":{"error_code":"enforced_spend_limit_reached"}}`, model.Rejected},
	} {
		_ = anthropicService.connect(t, literal(each.status, `{"type":"error","error":`+each.error+`}`)).fails(each.fault)
	}
}

func TestAnthropicGetsThinkingBackInPlaceAndIsAskedToCache(t *testing.T) {
	c := anthropicService.connect(t, literal(200, `{"stop_reason":"tool_use","content":[
		{"type":"thinking","thinking":"","signature":"s1"},{"type":"text","text":"Trying."},{"type":"redacted_thinking","data":"r1"},
		{"type":"tool_use","id":"t1","name":"send","input":{}},{"type":"thinking","thinking":"more","signature":"s2"},
		{"type":"tool_use","id":"t2","name":"send","input":{}}]}`))
	c.reply(continued(t, opening(), c.reply(opening())))
	const cache = `"cache_control":{"type":"ephemeral"}`
	c.sent(`"Begin.",`+cache, `"signature":"s1","thinking":""`, `"Trying."`, `"data":"r1"`, `"id":"t1"`,
		`"signature":"s2","thinking":"more"`, `"id":"t2"`, `"tool_use_id":"t2"`, cache, `"role":"user"`)
	c.sent(`"Test the shop.",` + cache)
	c.sent(`"list_routes",` + cache)
	equal(t, strings.Count(c.requests()[1].body, cache), 4)
	equal(t, c.requests()[1].header.Get("Authorization"), "Bearer "+key)
}
