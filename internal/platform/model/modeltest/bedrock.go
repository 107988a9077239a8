package modeltest

import (
	"bytes"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"

	"assay/internal/platform/model"
)

// Bedrock serves /model/ID/converse to a client that signs with any credentials.
// Only models whose id names Claude or Nova take cache points, and Llama and Mistral take no text beside calls or results.
func Bedrock(answer Answer) http.Handler { return server{bedrock, readBedrock, answer} }

type bedrockRequest struct {
	System          []bedrockBlock
	Messages        []turn[bedrockBlock]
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

type bedrockBlock struct {
	Text             *string
	ReasoningContent *struct {
		ReasoningText struct{ Text, Signature string }
	}
	ToolUse *struct {
		ID    string `json:"toolUseId"`
		Name  string
		Input json.RawMessage
	}
	ToolResult *struct {
		ToolUseID, Status string
		Content           []bedrockBlock
	}
	CachePoint *typed
}

var (
	conversePath = regexp.MustCompile(`^/model/[^/]+/converse$`)
	signedV4     = regexp.MustCompile(
		`^AWS4-HMAC-SHA256 Credential=\w+/\d{8}/[\w-]+/bedrock/aws4_request, SignedHeaders=\S+, Signature=[0-9a-f]{64}$`)
	cachingModel = regexp.MustCompile(`claude|nova`)
	unmixedModel = regexp.MustCompile(`llama|mistral`)
	bedrockID    = regexp.MustCompile(`^[a-zA-Z0-9_.:-]{1,64}$`)
)

func readBedrock(r *http.Request, body []byte) (request model.Request, _ *rejection) {
	var sent bedrockRequest
	cachePoints := bytes.Count(body, []byte(`"cachePoint"`))
	switch err := decodeStrictly(body, &sent); {
	case r.Header.Get("Authorization") == "":
		return request, rejected(http.StatusForbidden, "MissingAuthenticationTokenException", "Missing Authentication Token")
	case !signedV4.MatchString(r.Header.Get("Authorization")) || r.Header.Get("X-Amz-Date") == "":
		return request, rejected(http.StatusForbidden, "IncompleteSignatureException",
			"Authorization header requires 'Credential', 'Signature' and 'SignedHeaders' parameters.")
	case r.Method != http.MethodPost || !conversePath.MatchString(r.URL.EscapedPath()):
		return request, rejected(http.StatusNotFound, "UnknownOperationException", "Unknown operation")
	case err != nil:
		return request, invalid("Malformed input request: %v", err)
	case cachePoints > 0 && !cachingModel.MatchString(r.URL.Path):
		return request, rejected(http.StatusForbidden, "AccessDeniedException",
			"You invoked an unsupported model or your request did not allow prompt caching. See the documentation for more information.")
	case cachePoints > mostCachePoints:
		return request, invalid(tooManyCachePoints, mostCachePoints, cachePoints)
	}
	request, refusal := sent.conversation()
	for i, message := range request.Messages {
		if message.Text != "" && len(message.Calls)+len(message.Results) > 0 && unmixedModel.MatchString(r.URL.Path) {
			kind := map[model.Role]string{model.User: "result", model.Assistant: "use"}[message.Role]
			return request, invalid("messages.%d.content: Conversation blocks and tool %s blocks cannot be provided in the same turn.", i, kind)
		}
	}
	return request, refusal
}

func (b bedrockRequest) conversation() (request model.Request, refusal *rejection) {
	if limit := b.InferenceConfig.MaxTokens; limit != nil {
		if request.MaxOutputTokens = *limit; *limit < 1 {
			return request, unsatisfied("inferenceConfig.maxTokens", "have value greater than or equal to 1")
		}
	}
	if request.Tools, refusal = b.tools(); refusal != nil {
		return request, refusal
	}
	var system model.Message
	if i, fault := gather(&system, b.System); fault != "" {
		return request, invalid("system.%d: %s", i, fault)
	}
	request.System = system.Text
	request.Messages, refusal = readTurns(request, b.Messages)
	usesTools := func(m model.Message) bool { return len(m.Calls)+len(m.Results) > 0 }
	if b.ToolConfig == nil && slices.ContainsFunc(request.Messages, usesTools) {
		return request, invalid("The toolConfig field must be defined when using toolUse and toolResult content blocks.")
	}
	return request, refusal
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
			return nil, unsatisfied("toolConfig.tools.%d.member.toolSpec.name", "satisfy regular expression pattern: %s", i+1, toolName)
		case !describesObject(tool.Schema):
			return nil, invalid("The value at toolConfig.tools.%d.toolSpec.inputSchema.json.type must be one of the following: object.", i)
		case declares(tools, spec.Name):
			return nil, invalid("The tool %s is already defined at toolConfig.tools.", spec.Name)
		case spec.Description != nil:
			if tool.Description = *spec.Description; tool.Description == "" {
				return nil, unsatisfied("toolConfig.tools.%d.member.toolSpec.description", "have length greater than or equal to 1", i+1)
			}
		}
		tools = append(tools, tool)
	}
	if len(tools) == 0 {
		return nil, unsatisfied("toolConfig.tools", "have length greater than or equal to 1")
	}
	return tools, nil
}

func (b bedrockBlock) thought() (text, signature string, is bool) {
	if b.ReasoningContent == nil {
		return "", "", false
	}
	return b.ReasoningContent.ReasoningText.Text, b.ReasoningContent.ReasoningText.Signature, true
}

func (b bedrockBlock) addTo(message *model.Message) (fault string) {
	switch {
	case b.Text != nil:
		if blank(*b.Text) {
			return "The text field in the ContentBlock object is blank. Add text to the text field, and try again."
		}
		message.Text += *b.Text
	case b.ReasoningContent != nil:
		message.Thinking = json.RawMessage(b.ReasoningContent.ReasoningText.Text)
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
		if _, fault := gather(&content, b.ToolResult.Content); fault != "" {
			return fault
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

func unsatisfied(member, constraint string, args ...any) *rejection {
	return invalid("Value at '"+member+"' failed to satisfy constraint: Member must "+constraint, args...)
}
