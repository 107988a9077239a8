bad_request: invalid_request_error

stops:
  finished: stop
  tool_use: tool_calls
  paused: stop
  truncated: length
  refused: stop
  malformed: tool_calls

reply: |
  {
    "id": "chatcmpl-1", "object": "chat.completion", "system_fingerprint": {{json .Fingerprint}},
    "choices": [{
      "message": {
        "role": "assistant",
        "content": {{with .Message.Text}} {{json .}} {{else}} null {{end}}
        {{if eq .Stop "refused"}}, "refusal": {{json (or .Detail "I cannot help with that.")}}{{end}}
        {{if eq .Stop "malformed"}},
          "tool_calls": [{"id": "call_broken", "type": "function", "function": {"name": "tool", "arguments": "{\"a\":"}}]
        {{else if .Message.Calls}},
          "tool_calls": [{{range $i, $call := .Message.Calls}}{{if $i}},{{end}}
            {"id": {{json .ID}}, "type": "function", "function": {"name": {{json .Name}}, "arguments": {{json (printf "%s" .Input)}}}}
          {{end}}]
        {{end}}
      },
      "finish_reason": {{json (or .StopReason "stop")}}
    }],
    "usage": {
      "prompt_tokens": {{.PromptTokens}}, "completion_tokens": {{.Usage.Output}}, "total_tokens": {{.Usage.Total}},
      "prompt_tokens_details": {"cached_tokens": {{.Usage.CacheRead}}, "cache_write_tokens": {{.Usage.CacheWrite}}}
    }
  }

rejection: |
  {"error": {"message": {{json .Message}}, "type": {{json .Kind}}{{with .Code}}, "code": {{json .}}{{end}}}}

failures:
  busy: {status: 429, kind: tokens, code: rate_limit_exceeded, message: Rate limit reached on tokens per min (TPM).}
  too_long:
    status: 400
    code: context_length_exceeded
    message: This model's maximum context length is 128000 tokens. Please reduce the length of the messages.
  rejected: {status: 404, code: model_not_found, message: The model does not exist or you do not have access to it.}
  unanswered: {status: 500, kind: server_error, message: The server had an error while processing your request.}

wording:
  wrong_role: "messages.[%d]: conversation roles must alternate user/assistant/user/assistant/..."
  empty_message: "Invalid value for 'messages.[%d].content': expected a string, got null."
  repeated_id: "Invalid value for 'messages.[%d].tool_calls': duplicate id '%s'."
  unanswered_call: >-
    messages.[%d]: An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'.
    The following tool_call_ids did not have response messages: %s
  stray_result: >-
    messages.[%d]: Invalid parameter: messages with role 'tool' must be a response to a preceeding message with 'tool_calls': %s
