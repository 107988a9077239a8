bad_request: ValidationException
error_namespace: http://internal.amazon.com/coral/com.amazon.bedrock/

stops:
  finished: end_turn
  tool_use: tool_use
  paused: end_turn
  truncated: max_tokens
  refused: content_filtered
  malformed: malformed_tool_use

reply: |
  {
    "output": {"message": {"role": "assistant", "content": [{{$comma := ""}}
      {{with .Thinking}} {"reasoningContent": {"reasoningText": {"text": {{json .}}, "signature": "{{$.Signature}}"}}} {{$comma = ","}}{{end}}
      {{with .Message.Text}}{{$comma}} {"text": {{json .}}} {{$comma = ","}}{{end}}
      {{range .Message.Calls}}{{$comma}}
        {"toolUse": {"toolUseId": {{json .ID}}, "name": {{json .Name}}, "input": {{json .Input}}}}
      {{$comma = ","}}{{end}}
    ]}},
    "stopReason": {{json .StopReason}},
    "usage": {
      "inputTokens": {{.Usage.Input}}, "outputTokens": {{.Usage.Output}},
      "cacheReadInputTokens": {{.Usage.CacheRead}}, "cacheWriteInputTokens": {{.Usage.CacheWrite}}, "totalTokens": {{.Usage.Total}}
    }
  }

rejection: |
  {"message": {{json .Message}}}

failures:
  busy: {status: 429, kind: ThrottlingException, message: "Too many tokens, please wait before trying again."}
  too_long: {status: 400, message: "The model returned the following errors: Input is too long for requested model."}
  rejected: {status: 403, kind: AccessDeniedException, message: You don't have access to the model with the specified model ID.}
  unanswered: {status: 500, kind: InternalServerException, message: The system encountered an unexpected error during processing.}

wording:
  wrong_role: "A conversation must start and end with a user message, and alternate between user and assistant roles: messages.%d"
  empty_message: >-
    The content field in the Message object at messages.%d is empty. Add a ContentBlock object to the content field and try again.
  repeated_id: "The toolUse blocks at messages.%d.content contain duplicate Ids: %s"
  unanswered_call: "Expected toolResult blocks after messages.%d.content for the following Ids: %s"
  stray_result: "The number of toolResult blocks at messages.%d.content exceeds the number of toolUse blocks of previous turn: %s"
