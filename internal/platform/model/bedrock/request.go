package bedrock

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/document"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"

	"assay/internal/platform/model"
	"assay/internal/platform/model/exchange"
)

var (
	callID     = regexp.MustCompile(`^[\w.:-]{1,64}$`)
	cachePoint = types.CachePointBlock{Type: types.CachePointTypeDefault}
)

// input puts no cache point among the tools, where Nova takes none. They come before the next one, and are cached with it.
func (a *adapter) input(request model.Request, cache, mix bool) *bedrockruntime.ConverseInput {
	input := &bedrockruntime.ConverseInput{
		ModelId: &a.model, ToolConfig: toolConfig(request.Tools),
		InferenceConfig: &types.InferenceConfiguration{MaxTokens: new(int32(request.MaxOutputTokens))},
	}
	if !exchange.Blank(request.System) {
		input.System = []types.SystemContentBlock{&types.SystemContentBlockMemberText{Value: request.System}}
		if cache {
			input.System = append(input.System, &types.SystemContentBlockMemberCachePoint{Value: cachePoint})
		}
	}
	for i, message := range request.Messages {
		if !mix && input.ToolConfig != nil {
			message = withoutTextBesideTools(message)
		}
		var blocks []types.ContentBlock
		for _, part := range exchange.Parts(a.Name(), message) {
			if input.ToolConfig == nil {
				part = retold(part)
			}
			blocks = append(blocks, block(part))
		}
		if cache && exchange.EndsCache(i, request.Messages) {
			blocks = append(blocks, &types.ContentBlockMemberCachePoint{Value: cachePoint})
		}
		input.Messages = append(input.Messages, types.Message{Role: types.ConversationRole(message.Role), Content: blocks})
	}
	return input
}

// withoutTextBesideTools drops the model's remarks on its calls, and moves the user's text to the end of the last result.
func withoutTextBesideTools(message model.Message) model.Message {
	if last := len(message.Results) - 1; last >= 0 && !exchange.Blank(message.Text) {
		message.Results = slices.Clone(message.Results)
		message.Results[last].Text += "\n\n" + message.Text
	}
	if len(message.Results)+len(message.Calls) > 0 {
		message.Text = ""
	}
	return message
}

func toolConfig(tools []model.Tool) *types.ToolConfiguration {
	if len(tools) == 0 {
		return nil
	}
	var config types.ToolConfiguration
	for _, tool := range tools {
		spec := types.ToolSpecification{Name: &tool.Name, InputSchema: &types.ToolInputSchemaMemberJson{Value: verbatim{json: tool.Schema}}}
		if tool.Description != "" {
			spec.Description = &tool.Description
		}
		config.Tools = append(config.Tools, &types.ToolMemberToolSpec{Value: spec})
	}
	return &config
}

// retold turns a call or a result into text, since Bedrock takes neither in a request that offers no tools.
func retold(part exchange.Part) exchange.Part {
	switch {
	case part.Call != nil:
		return exchange.Part{Text: fmt.Sprintf("Call %s: %s %s\n", part.Call.ID, part.Call.Name, part.Call.Input)}
	case part.Result != nil:
		return exchange.Part{Text: fmt.Sprintf("Result of call %s: %q\n", part.Result.CallID, exchange.Marked(*part.Result))}
	}
	return part
}

func block(part exchange.Part) types.ContentBlock {
	switch {
	case part.Result != nil: // only some models take a result's status
		return &types.ContentBlockMemberToolResult{Value: types.ToolResultBlock{
			ToolUseId: new(exchange.FitID(part.Result.CallID, callID)),
			Content:   []types.ToolResultContentBlock{&types.ToolResultContentBlockMemberText{Value: exchange.Marked(*part.Result)}},
		}}
	case part.Call != nil:
		return &types.ContentBlockMemberToolUse{Value: types.ToolUseBlock{
			ToolUseId: new(exchange.FitID(part.Call.ID, callID)), Name: &part.Call.Name, Input: verbatim{json: part.Call.Input},
		}}
	case part.Thought == nil:
		return &types.ContentBlockMemberText{Value: part.Text}
	case len(part.Thought.Redacted) > 0:
		return &types.ContentBlockMemberReasoningContent{Value: &types.ReasoningContentBlockMemberRedactedContent{Value: part.Thought.Redacted}}
	default:
		return &types.ContentBlockMemberReasoningContent{Value: &types.ReasoningContentBlockMemberReasoningText{
			Value: types.ReasoningTextBlock{Text: &part.Thought.Text, Signature: &part.Thought.Signature},
		}}
	}
}

// verbatim is a document that is sent as it is. The SDK's own orders an
// object's members anew for each request, which would miss the prompt cache.
type verbatim struct {
	document.Interface
	json json.RawMessage
}

func (v verbatim) MarshalSmithyDocument() ([]byte, error) { return v.json, nil }
