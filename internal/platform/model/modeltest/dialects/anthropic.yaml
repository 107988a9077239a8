bad_request: invalid_request_error

stops:
  finished: end_turn
  tool_use: tool_use
  paused: pause_turn
  truncated: max_tokens
  refused: refusal
  malformed: tool_use # with no call, since it has no reason of its own

reply: |
  {
    "id": "msg_1", "type": "message", "role": "assistant",
    "content": [{{$comma := ""}}
      {{with .Thinking}} {"type": "thinking", "thinking": {{json .}}, "signature": "{{$.Signature}}"} {{$comma = ","}}{{end}}
      {{with .Message.Text}}{{$comma}} {"type": "text", "text": {{json .}}} {{$comma = ","}}{{end}}
      {{range .Message.Calls}}{{$comma}}
        {"type": "tool_use", "id": {{json .ID}}, "name": {{json .Name}}, "input": {{json .Input}}}
      {{$comma = ","}}{{end}}
    ],
    "stop_reason": {{json .StopReason}},
    "stop_details": {{if eq .Stop "refused"}} {"type": "refusal"{{with .Detail}}, "category": {{json .}}{{end}}} {{else}} null {{end}},
    "usage": {
      "input_tokens": {{.Usage.Input}}, "output_tokens": {{.Usage.Output}},
      "cache_read_input_tokens": {{.Usage.CacheRead}}, "cache_creation_input_tokens": {{.Usage.CacheWrite}}
    }
  }

rejection: |
  {"type": "error", "error": {"type": {{json .Kind}}, "message": {{json .Message}}}}

failures:
  busy: {status: 429, kind: rate_limit_error, message: This request would exceed the rate limit for your organization.}
  too_long: {status: 400, message: "prompt is too long: 210000 tokens > 200000 maximum"}
  rejected: {status: 404, kind: not_found_error, message: "model: not found"}
  unanswered: {status: 500, kind: api_error, message: Internal server error}

wording:
  wrong_role: 'messages.%d: roles must alternate between "user" and "assistant", and begin and end with "user"'
  empty_message: "messages.%d: all messages must have non-empty content"
  repeated_id: "messages.%d: `tool_use` ids must be unique: %s"
  unanswered_call: "messages.%d: `tool_use` ids were found without `tool_result` blocks immediately after: %s"
  stray_result: "messages.%d: unexpected `tool_use_id` found in `tool_result` blocks: %s"
