package provider_test

import (
	"strings"
	"testing"

	"assay/internal/platform/model"
)

func TestResponsesGetReasoningAndPhaseBackInPlace(t *testing.T) {
	c := responsesService.connect(t, literal(200, `{"status":"completed","output":[
		{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"e1"},
		{"type":"message","id":"msg_1","role":"assistant","phase":"commentary","content":[{"type":"output_text","text":"Trying."}]},
		{"type":"reasoning","id":"rs_2","summary":[],"encrypted_content":"e2"},
		{"type":"function_call","id":"fc_1","call_id":"a","name":"send","arguments":"{}"},
		{"type":"reasoning","id":"rs_unkept","summary":[]},{"type":"novel"},
		{"type":"function_call","id":"fc_unkept","call_id":"b","name":"send","arguments":"{}"}]}`))
	request := continued(t, opening(), c.reply(opening()))
	c.reply(request)
	c.sent(`"rs_1"`, `"e1"`, `"msg_1"`, `"Trying."`, `"phase":"commentary"`, `"rs_2"`, `"e2"`, `"fc_1"`, `"call_id":"b"`,
		`"function_call_output"`)
	c.sent(`"strict":false`)
	equal(t, strings.Contains(c.requests()[1].body, "unkept"), false)
	equal(t, responsesService.answering(t, model.Reply{}, nil).reply(request).Stop, model.Finished)
}

func TestResponsesThatEndEarly(t *testing.T) {
	for body, stop := range map[string]model.Stop{
		`{"status":"incomplete","incomplete_details":{"reason":"max_output_tokens"},"output":[]}`: model.Truncated,
		`{"status":"incomplete","incomplete_details":{"reason":"content_filter"},"output":[]}`:    model.Refused,
		`{"status":"failed","error":{"code":"invalid_prompt","message":"Flagged."},"output":[]}`:  model.Refused,
	} {
		equal(t, responsesService.connect(t, literal(200, body)).reply(opening()).Stop, stop)
	}
	for _, failure := range []string{`{"code":"server_error","message":"Failed."}`, `null`} {
		_ = responsesService.connect(t, literal(200, `{"status":"failed","output":[],"error":`+failure+`}`)).fails(model.Unanswered)
	}
}
