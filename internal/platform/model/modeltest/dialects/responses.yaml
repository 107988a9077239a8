bad_request: invalid_request_error

stops:
  finished: completed
  tool_use: completed
  paused: completed
  truncated: incomplete
  refused: completed
  malformed: completed

reply: |
  {
    "id": "resp_1", "object": "response", "status": {{json .StopReason}}, "error": null,
    "incomplete_details": {{if eq .Stop "truncated"}} {"reason": "max_output_tokens"} {{else}} null {{end}},
    "output": [{{$comma := ""}}
      {{with .Thinking}} {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": {{json .}}} {{$comma = ","}}{{end}}
      {{with .Message.Text}}{{$comma}}
        {"type": "message", "id": "msg_1", "role": "assistant", "content": [{"type": "output_text", "text": {{json .}}, "annotations": []}]}
      {{$comma = ","}}{{end}}
      {{if eq .Stop "refused"}}{{$comma}}
        {"type": "message", "id": "msg_2", "role": "assistant", "content": [{"type": "refusal", "refusal": {{json (or .Detail "No.")}}}]}
      {{$comma = ","}}{{end}}
      {{range $i, $call := .Message.Calls}}{{$comma}}
        {"type": "function_call", "id": "fc_{{$i}}", "call_id": {{json .ID}}, "name": {{json .Name}},
         "arguments": {{json (printf "%s" .Input)}}}
      {{$comma = ","}}{{else}}{{if or (eq .Stop "malformed") (eq .Stop "tool_use")}}{{$comma}}
        {"type": "function_call", "id": "fc_0", "call_id": "call_broken", "name": "tool", "arguments": "{\"a\":"}
      {{end}}{{end}}
    ],
    "usage": {
      "input_tokens": {{.PromptTokens}}, "output_tokens": {{.Usage.Output}}, "total_tokens": {{.Usage.Total}},
      "input_tokens_details": {"cached_tokens": {{.Usage.CacheRead}}, "cache_write_tokens": {{.Usage.CacheWrite}}}
    }
  }

rejection: |
  {"error": {"message": {{json .Message}}, "type": {{json .Kind}}{{with .Code}}, "code": {{json .}}{{end}}}}

failures:
  busy: {status: 429, kind: tokens, code: rate_limit_exceeded, message: Rate limit reached on tokens per min (TPM).}
  too_long: {status: 400, code: context_length_exceeded, message: Your input exceeds the context window of this model.}
  rejected: {status: 404, code: model_not_found, message: The model does not exist or you do not have access to it.}
  unanswered: {status: 500, kind: server_error, message: The server had an error while processing your request.}

wording:
  wrong_role: "Turn %d of 'input' has the wrong role."
  empty_message: "Turn %d of 'input' is empty."
  repeated_id: "Turn %d: Duplicate item found with id %s."
  unanswered_call: "Turn %d: No tool output found for function call %s."
  stray_result: "Turn %d: No tool call found for function call output with call_id %s."
