package bedrock

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"

	"assay/internal/platform/model"
	"assay/internal/platform/model/exchange"
)

var stops = map[types.StopReason]model.Stop{
	types.StopReasonEndTurn:                    model.Finished,
	types.StopReasonStopSequence:               model.Finished,
	types.StopReasonToolUse:                    model.ToolUse,
	types.StopReasonMaxTokens:                  model.Truncated,
	types.StopReasonModelContextWindowExceeded: model.Truncated,
	types.StopReasonGuardrailIntervened:        model.Refused,
	types.StopReasonContentFiltered:            model.Refused,
	types.StopReasonMalformedModelOutput:       model.Malformed,
	types.StopReasonMalformedToolUse:           model.Malformed,
	"refusal":                                  model.Refused, // Claude's own, which the SDK does not list
}

func draft(output *bedrockruntime.ConverseOutput) (exchange.Draft, error) {
	d := exchange.Draft{Stop: stops[output.StopReason], Detail: string(output.StopReason)}
	if used := output.Usage; used != nil {
		count := func(tokens *int32) int { return exchange.Tokens(aws.ToInt32(tokens)) }
		d.Usage = model.Usage{
			Input: count(used.InputTokens), Output: count(used.OutputTokens),
			CacheRead: count(used.CacheReadInputTokens), CacheWrite: count(used.CacheWriteInputTokens),
		}
	}
	message, ok := output.Output.(*types.ConverseOutputMemberMessage)
	if !ok {
		if d.Stop == "" {
			return d, exchange.ErrUnreadable
		}
		return d, nil
	}
	// In place of a block that it does not know the SDK repeats the one before, which could be a call.
	for _, block := range slices.Compact(message.Value.Content) {
		switch block := block.(type) {
		case *types.ContentBlockMemberText:
			d.Parts = append(d.Parts, exchange.Part{Text: block.Value})
		case *types.ContentBlockMemberReasoningContent:
			d.Parts = append(d.Parts, exchange.Part{Thought: signedThought(block.Value)})
		case *types.ContentBlockMemberToolUse:
			call := model.Call{ID: aws.ToString(block.Value.ToolUseId), Name: aws.ToString(block.Value.Name)}
			if block.Value.Input != nil {
				var err error
				if call.Input, err = block.Value.Input.MarshalSmithyDocument(); err != nil {
					return d, err
				}
			}
			d.Parts = append(d.Parts, exchange.Part{Call: &call})
		}
	}
	return d, nil
}

// signedThought gives nil for unsigned reasoning, which the models that write it may refuse to read.
func signedThought(block types.ReasoningContentBlock) *exchange.Thought {
	switch block := block.(type) {
	case *types.ReasoningContentBlockMemberRedactedContent:
		return &exchange.Thought{Redacted: block.Value}
	case *types.ReasoningContentBlockMemberReasoningText:
		if signature := aws.ToString(block.Value.Signature); signature != "" {
			return &exchange.Thought{Text: aws.ToString(block.Value.Text), Signature: signature}
		}
	}
	return nil
}
