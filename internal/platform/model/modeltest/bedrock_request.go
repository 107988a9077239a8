package modeltest

import (
	"encoding/json"
	"net/http"
	"regexp"

	"assay/internal/platform/model"
)

type bedrockRequest struct {
	System          []bedrockBlock
	Messages        []bedrockMessage
	InferenceConfig struct{ MaxTokens *int }
	ToolConfig      *struct{ Tools []bedrockTool }
}

type bedrockTool struct {
	CachePoint *typed
	ToolSpec   struct {
		Name        string
		Description *string
		InputSchema struct{ JSON json.RawMessage }
	}
}

var (
	conversePath   = regexp.MustCompile(`^/model/[^/]+/converse$`)
	signedV4       = regexp.MustCompile(`^AWS4-HMAC-SHA256 Credential=\w+/\d{8}/[\w-]+/bedrock/aws4_request, SignedHeaders=\S+, Signature=[0-9a-f]{64}$`)
	cachingModel   = regexp.MustCompile(`claude|nova`)
	bedrockID      = regexp.MustCompile(`^[a-zA-Z0-9_.:-]{1,64}$`)
	bedrockWording = wording{
		wrongRole:      "A conversation must start and end with a user message, and alternate between user and assistant roles: messages.%d",
		emptyMessage:   "The content field in the Message object at messages.%d is empty. Add a ContentBlock object to the content field and try again.",
		repeatedID:     "The toolUse blocks at messages.%d.content contain duplicate Ids: %s",
		unansweredCall: "Expected toolResult blocks after messages.%d.content for the following Ids: %s",
		strayResult:    "The number of toolResult blocks at messages.%d.content exceeds the number of toolUse blocks of previous turn: %s",
	}
)

func (bedrock) read(r *http.Request, body []byte) (model.Request, *rejection) {
	var sent bedrockRequest
	switch err := decodeStrictly(body, &sent); {
	case r.Header.Get("Authorization") == "":
		return model.Request{}, rejected(http.StatusForbidden, "MissingAuthenticationTokenException", "Missing Authentication Token")
	case !signedV4.MatchString(r.Header.Get("Authorization")) || r.Header.Get("X-Amz-Date") == "":
		return model.Request{}, rejected(http.StatusForbidden, "IncompleteSignatureException", "Authorization header requires 'Credential', 'Signature' and 'SignedHeaders' parameters.")
	case r.Method != http.MethodPost || !conversePath.MatchString(r.URL.EscapedPath()):
		return model.Request{}, rejected(http.StatusNotFound, "UnknownOperationException", "Unknown operation")
	case err != nil:
		return model.Request{}, validation("Malformed input request: %v", err)
	case sent.cachePoints() > 0 && !cachingModel.MatchString(r.URL.Path):
		return model.Request{}, rejected(http.StatusForbidden, "AccessDeniedException",
			"You invoked an unsupported model or your request did not allow prompt caching. See the documentation for more information.")
	case sent.cachePoints() > mostCachePoints:
		return model.Request{}, validation("A maximum of %d blocks with cache_control may be provided. Found %d.", mostCachePoints, sent.cachePoints())
	}
	return sent.conversation()
}

func (b bedrockRequest) cachePoints() (count int) {
	blocks := append([]bedrockBlock{}, b.System...)
	for _, message := range b.Messages {
		blocks = append(blocks, message.Content...)
	}
	if b.ToolConfig != nil {
		for _, tool := range b.ToolConfig.Tools {
			blocks = append(blocks, bedrockBlock{CachePoint: tool.CachePoint})
		}
	}
	for _, block := range blocks {
		if block.CachePoint != nil {
			count++
		}
	}
	return count
}

func (b bedrockRequest) conversation() (request model.Request, refusal *rejection) {
	if limit := b.InferenceConfig.MaxTokens; limit != nil {
		if request.MaxOutputTokens = *limit; *limit < 1 {
			return request, validation("Value at 'inferenceConfig.maxTokens' failed to satisfy constraint: Member must have value greater than or equal to 1")
		}
	}
	if request.Tools, refusal = b.tools(); refusal != nil {
		return request, refusal
	}
	var system model.Message
	for i, block := range b.System {
		if fault := block.addTo(&system); fault != "" {
			return request, validation("system.%d: %s", i, fault)
		}
	}
	request.System = system.Text
	for i, sent := range b.Messages {
		message := model.Message{Role: sent.Role}
		for j, block := range sent.Content {
			if fault := block.addTo(&message); fault != "" {
				return request, validation("messages.%d.content.%d: %s", i, j, fault)
			}
		}
		if b.ToolConfig == nil && len(message.Calls)+len(message.Results) > 0 {
			return request, validation("The toolConfig field must be defined when using toolUse and toolResult content blocks.")
		}
		request.Messages = append(request.Messages, message)
	}
	if format, args := bedrockWording.checkTurns(request.Messages); format != "" {
		return request, validation(format, args...)
	}
	return request, nil
}

func (b bedrockRequest) tools() (tools []model.Tool, _ *rejection) {
	if b.ToolConfig == nil {
		return nil, nil
	}
	for i, sent := range b.ToolConfig.Tools {
		spec := sent.ToolSpec
		tool := model.Tool{Name: spec.Name, Schema: spec.InputSchema.JSON}
		switch {
		case sent.CachePoint != nil:
			continue
		case !toolName.MatchString(spec.Name):
			return nil, validation("Value at 'toolConfig.tools.%d.member.toolSpec.name' failed to satisfy constraint: Member must satisfy regular expression pattern: %s", i+1, toolName)
		case !describesObject(tool.Schema):
			return nil, validation("The value at toolConfig.tools.%d.toolSpec.inputSchema.json.type must be one of the following: object.", i)
		case declares(tools, spec.Name):
			return nil, validation("The tool %s is already defined at toolConfig.tools.", spec.Name)
		case spec.Description != nil:
			if tool.Description = *spec.Description; tool.Description == "" {
				return nil, validation("Value at 'toolConfig.tools.%d.member.toolSpec.description' failed to satisfy constraint: Member must have length greater than or equal to 1", i+1)
			}
		}
		tools = append(tools, tool)
	}
	if len(tools) == 0 {
		return nil, validation("Value at 'toolConfig.tools' failed to satisfy constraint: Member must have length greater than or equal to 1")
	}
	return tools, nil
}

func (b bedrockBlock) addTo(message *model.Message) (fault string) {
	switch {
	case b.Text != nil:
		if blank(*b.Text) {
			return "The text field in the ContentBlock object is blank. Add text to the text field, and try again."
		}
		message.Text += *b.Text
	case b.Reasoning != nil:
		if b.Reasoning.Signed.Signature != signature(b.Reasoning.Signed.Text) {
			return "Invalid `signature` in `thinking` block"
		}
		message.Thinking = json.RawMessage(b.Reasoning.Signed.Text)
	case b.ToolUse != nil:
		if !bedrockID.MatchString(b.ToolUse.ID) || !toolName.MatchString(b.ToolUse.Name) {
			return "toolUse failed to satisfy constraint: Member must satisfy regular expression pattern"
		}
		if !isObject(b.ToolUse.Input) {
			return "The format of the value at toolUse.input is invalid. Provide a json object for the field and try again."
		}
		message.Calls = append(message.Calls, model.Call(*b.ToolUse))
	case b.ToolResult != nil:
		var content model.Message
		for _, inner := range b.ToolResult.Content {
			if fault := inner.addTo(&content); fault != "" {
				return fault
			}
		}
		if message.Text != "" || content.Text == "" {
			return "A toolResult block must have content, and come before any text."
		}
		result := markedResult(b.ToolResult.ToolUseID, content.Text)
		result.IsError = result.IsError || b.ToolResult.Status == "error"
		message.Results = append(message.Results, result)
	case b.CachePoint == nil || b.CachePoint.Type != "default":
		return "The ContentBlock object must set one of the following keys: text, toolUse, toolResult, cachePoint, reasoningContent."
	}
	return ""
}
