package modeltest_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"assay/internal/platform/model"
	"assay/internal/platform/model/modeltest"
)

// flaw replaces some text of a valid request, and should be rejected with a status and some words.
type flaw struct {
	old, new string
	status   int
	says     string
}

// rejects takes a valid request as its path, its headers and its body, a line for each of the first two.
func rejects(t *testing.T, server func(modeltest.Answer) http.Handler, valid string, flaws []flaw) {
	send := func(text string) (*httptest.ResponseRecorder, bool) {
		head, body, _ := strings.Cut(text, "\n\n")
		lines := strings.Split(head, "\n")
		request := httptest.NewRequest(http.MethodPost, lines[0], strings.NewReader(body))
		for _, line := range lines[1:] {
			name, value, _ := strings.Cut(line, ": ")
			request.Header.Set(name, value)
		}
		response, asked := httptest.NewRecorder(), false
		server(func(model.Request) (model.Reply, error) {
			asked = true
			return model.Reply{}, nil
		}).ServeHTTP(response, request)
		return response, asked
	}
	if response, asked := send(valid); response.Code != http.StatusOK || !asked {
		t.Fatalf("the valid request got %d %s", response.Code, response.Body)
	}
	for _, f := range flaws {
		response, asked := send(strings.Replace(valid, f.old, f.new, 1))
		if asked || response.Code != f.status || !strings.Contains(response.Body.String(), f.says) {
			t.Errorf("with %q for %q: %d %s", f.new, f.old, response.Code, response.Body)
		}
	}
}

func TestAnthropicRejects(t *testing.T) {
	const (
		text   = `{"type":"text","text":"Begin."}`
		call   = `{"type":"tool_use","id":"a","name":"send","input":{}}`
		result = `{"type":"tool_result","tool_use_id":"a","is_error":true,"content":[{"type":"text","text":"no"}]}`
	)
	rejects(t, modeltest.Anthropic, `/v1/messages
X-Api-Key: k
Anthropic-Version: 2023-06-01

{"model":"m","max_tokens":9,"tools":[{"name":"list","input_schema":{"type":"object"}}],"messages":[
{"role":"user","content":[`+text+`]},{"role":"assistant","content":[`+call+`]},{"role":"user","content":[`+result+`]}]}`, []flaw{
		{"/v1", "/v1/v1", 404, "not_found_error"},
		{"X-Api-Key", "X-Other", 401, "authentication_error"},
		{"Anthropic-Version", "X-Other", 400, "anthropic-version"},
		{`"model":"m",`, "", 400, "model: Field required"},
		{`"max_tokens":9,`, "", 400, "max_tokens: Field required"},
		{"max_tokens", "max_completion_tokens", 400, "Extra inputs"},
		{`"list"`, `"a list"`, 400, "should match pattern"},
		{`"object"`, `"array"`, 400, "input_schema"},
		{`"role":"user"`, `"role":"assistant"`, 400, "roles must alternate"},
		{"Begin.", " ", 400, "non-whitespace"},
		{text, "", 400, "non-empty content"},
		{text, strings.Repeat(`{"type":"text","text":"a","cache_control":{"type":"ephemeral"}},`, 5) + text, 400, "Found 5"},
		{`"id":"a"`, `"id":"a.b"`, 400, "should match pattern"},
		{`"input":{}`, `"input":"{}"`, 400, "valid dictionary"},
		{call, call + "," + call, 400, "must be unique"},
		{call, `{"type":"thinking","thinking":"x","signature":"s"},` + call, 400, "Invalid `signature`"},
		{call, text, 400, "unexpected `tool_use_id`"},
		{result, text, 400, "without `tool_result`"},
		{result, text + "," + result, 400, "before any text"},
		{`{"type":"text","text":"no"}`, "", 400, "cannot be empty"},
	})
}

func TestOpenAIRejects(t *testing.T) {
	const result = `{"role":"tool","tool_call_id":"a","content":"ok"}`
	rejects(t, modeltest.OpenAI, `/v1/chat/completions
Authorization: Bearer k

{"model":"m","max_tokens":9,"tools":[{"type":"function","function":{"name":"list","parameters":{"type":"object"}}}],"messages":[
{"role":"system","content":"s"},{"role":"user","content":"Begin."},
{"role":"assistant","tool_calls":[{"id":"a","type":"function","function":{"name":"send","arguments":"{}"}}]},`+result+`]}`, []flaw{
		{"/v1", "", 404, "Invalid URL"},
		{"Authorization", "X-Other", 401, "API key"},
		{`"model":"m",`, "", 400, "model parameter"},
		{`"m"`, `"o3"`, 400, "Use 'max_completion_tokens'"},
		{":9", `:9,"max_completion_tokens":9`, 400, "at the same time"},
		{":9", ":0", 400, "below minimum"},
		{":9", `:9,"system":"s"`, 400, "Unrecognized"},
		{`"list"`, `"a list"`, 400, "does not match pattern"},
		{`"object"`, `"array"`, 400, "Invalid schema"},
		{`"Begin."`, "null", 400, "got null"},
		{`"system"`, `"user"`, 400, "must alternate"},
		{`"id":"a"`, `"id":""`, 400, "tool_calls[0].id"},
		{`"send"`, `"se nd"`, 400, "function.name"},
		{`"arguments":"{}"`, `"arguments":{}`, 400, "invalid_request_error"},
		{result, `{"role":"user","content":"Go on."}`, 400, "must be followed by tool messages"},
		{result, result + "," + result, 400, "must be a response"},
	})
}

func TestBedrockRejects(t *testing.T) {
	const (
		text   = `{"text":"Begin."}`
		cache  = `,{"cachePoint":{"type":"default"}}`
		tools  = `"toolConfig":{"tools":[{"toolSpec":{"name":"list","description":"d","inputSchema":{"json":{"type":"object"}}}}]},`
		call   = `{"toolUse":{"toolUseId":"a","name":"send","input":{}}}`
		result = `{"toolResult":{"toolUseId":"a","content":[{"text":"ok"}]}}`
	)
	rejects(t, modeltest.Bedrock, `/model/claude/converse
X-Amz-Date: 20260101T000000Z
Authorization: AWS4-HMAC-SHA256 Credential=k/20260101/eu-west-1/bedrock/aws4_request, SignedHeaders=host, Signature=`+
		strings.Repeat("0", 64)+`

{"inferenceConfig":{"maxTokens":9},`+tools+`"messages":[
{"role":"user","content":[`+text+`]},{"role":"assistant","content":[`+call+`]},{"role":"user","content":[`+result+cache+`]}]}`, []flaw{
		{"/converse", "/chat", 404, "Unknown operation"},
		{"Authorization", "X-Other", 403, "Missing Authentication Token"},
		{"/bedrock/", "/s3/", 403, "Authorization header"},
		{"claude", "llama", 403, "prompt caching"},
		{cache, strings.Repeat(cache, 5), 400, "Found 5"},
		{":9", ":0", 400, "maxTokens"},
		{tools, "", 400, "toolConfig field must be defined"},
		{tools, `"toolConfig":{"tools":[]},`, 400, "toolConfig.tools"},
		{`"list"`, `"a list"`, 400, "toolSpec.name"},
		{`"d"`, `""`, 400, "toolSpec.description"},
		{`"object"`, `"array"`, 400, "inputSchema"},
		{`"role":"user"`, `"role":"assistant"`, 400, "alternate"},
		{"Begin.", " ", 400, "is blank"},
		{`"ok"`, `""`, 400, "is blank"},
		{text, "", 400, "is empty"},
		{`"toolUseId":"a"`, `"toolUseId":"a b"`, 400, "pattern"},
		{`"input":{}`, `"input":[]`, 400, "toolUse.input"},
		{call, call + "," + call, 400, "duplicate Ids"},
		{call, `{"reasoningContent":{"reasoningText":{"text":"x","signature":"s"}}},` + call, 400, "Invalid `signature`"},
		{call, text, 400, "exceeds the number"},
		{result, text, 400, "Expected toolResult blocks"},
	})
}

func TestResponsesRejects(t *testing.T) {
	const result = `{"type":"function_call_output","call_id":"a","output":"ok"}`
	rejects(t, modeltest.Responses, `/v1/responses
Authorization: Bearer k

{"model":"m","max_output_tokens":99,"store":false,"tools":[{"type":"function","name":"list","strict":false,"parameters":{"type":"object"}}],
"input":[{"role":"user","content":"Begin."},{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"1"},
{"type":"function_call","id":"fc_1","call_id":"a","name":"send","arguments":"{}"},`+result+`]}`, []flaw{
		{"/responses", "/chat/completions", 404, "Invalid URL"},
		{"max_output_tokens", "max_tokens", 400, "Unknown parameter"},
		{`"store":false,`, "", 400, "store"},
		{`"object"`, `"array"`, 400, "Invalid schema"},
		{`"summary":[],`, "", 400, "summary"},
		{`,"encrypted_content":"1"`, "", 400, "not persisted"},
		{`"id":"fc_1",`, "", 400, "required following item"},
		{result, `{"role":"user","content":"Go on."}`, 400, "No tool output found"},
		{result, result + "," + result, 400, "No tool call found"},
	})
}
