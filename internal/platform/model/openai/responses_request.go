package openai

import (
	"regexp"
	"slices"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"

	"assay/internal/platform/model"
	"assay/internal/platform/model/exchange"
)

// turnRecord is what must go back with a turn's text and calls, since OpenAI is asked to store nothing.
type turnRecord struct {
	Text  itemRecord   `json:"text,omitzero"`
	Calls []itemRecord `json:"calls,omitempty"`
}

// itemRecord holds the reasoning that came just before an item. The API takes that back only when the item follows with its id.
type itemRecord struct {
	ID        string               `json:"id,omitempty"`
	Phase     string               `json:"phase,omitempty"`
	Reasoning []encryptedReasoning `json:"reasoning,omitempty"`
}

type encryptedReasoning struct {
	ID      string `json:"id"`
	Content string `json:"content"`
}

func (r turnRecord) worthKeeping() bool {
	reasoned := func(item itemRecord) bool { return len(item.Reasoning) > 0 }
	return r.Text.Phase != "" || reasoned(r.Text) || slices.ContainsFunc(r.Calls, reasoned)
}

type inputItem = responses.ResponseInputItemUnionParam

var callID = regexp.MustCompile(`^.{1,64}$`)

func (a responsesAdapter) params(request model.Request) responses.ResponseNewParams {
	params := responses.ResponseNewParams{Model: a.model, MaxOutputTokens: sdk.Int(int64(request.MaxOutputTokens)), Store: sdk.Bool(false)}
	if !exchange.Blank(request.System) {
		params.Instructions = sdk.String(request.System)
	}
	for _, tool := range request.Tools {
		// Strict mode would make every optional property required.
		function := responses.FunctionToolParam{Name: tool.Name, Description: sdk.String(tool.Description), Strict: sdk.Bool(false)}
		function.SetExtraFields(extras{"parameters": tool.Schema}.forSDK()) // the SDK's own field would reorder the properties
		params.Tools = append(params.Tools, responses.ToolUnionParam{OfFunction: &function})
	}
	for _, message := range request.Messages {
		params.Input.OfInputItemList = append(params.Input.OfInputItemList, a.items(message)...)
	}
	return params
}

func (a responsesAdapter) items(message model.Message) (items []inputItem) {
	record := exchange.Recall[turnRecord](a.author(), message)
	for _, part := range parts(message) {
		switch {
		case part.Result != nil:
			result := responses.ResponseInputItemParamOfFunctionCallOutput(exchange.Marked(*part.Result))
			result.OfFunctionCallOutput.CallID = sdk.String(exchange.FitID(part.Result.CallID, callID))
			items = append(items, result)
		case part.Call != nil:
			var kept itemRecord
			if len(record.Calls) > 0 {
				kept, record.Calls = record.Calls[0], record.Calls[1:]
			}
			items = append(append(items, kept.reasoningItems()...), kept.callItem(*part.Call))
		default:
			items = append(append(items, record.Text.reasoningItems()...), record.Text.textItem(message.Role, part.Text))
		}
	}
	return items
}

func (r itemRecord) reasoningItems() (items []inputItem) {
	for _, reasoning := range r.Reasoning {
		item := responses.ResponseInputItemParamOfReasoning(reasoning.ID, []responses.ResponseReasoningItemSummaryParam{})
		item.OfReasoning.EncryptedContent = sdk.String(reasoning.Content)
		items = append(items, item)
	}
	return items
}

func (r itemRecord) callItem(call model.Call) inputItem {
	item := responses.ResponseInputItemParamOfFunctionCall(string(call.Input), exchange.FitID(call.ID, callID), call.Name)
	if len(r.Reasoning) > 0 {
		item.OfFunctionCall.ID = sdk.String(r.ID)
	}
	return item
}

func (r itemRecord) textItem(role model.Role, text string) inputItem {
	if len(r.Reasoning) == 0 {
		item := responses.ResponseInputItemParamOfMessage(text, responses.EasyInputMessageRole(role))
		item.OfMessage.Phase = responses.EasyInputMessagePhase(r.Phase)
		return item
	}
	written := responses.ResponseOutputTextParam{Text: text, Annotations: []responses.ResponseOutputTextAnnotationUnionParam{}}
	return inputItem{OfOutputMessage: &responses.ResponseOutputMessageParam{
		ID: r.ID, Status: responses.ResponseOutputMessageStatusCompleted, Phase: responses.ResponseOutputMessagePhase(r.Phase),
		Content: []responses.ResponseOutputMessageContentUnionParam{{OfOutputText: &written}},
	}}
}
