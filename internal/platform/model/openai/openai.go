// Package openai is the model port on OpenAI's Responses API, and on the chat completions of compatible servers.
package openai

import (
	"cmp"
	"errors"
	"regexp"
	"strings"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"assay/internal/platform/model"
	"assay/internal/platform/model/exchange"
)

const (
	// OwnURL is OpenAI's own service.
	OwnURL = "https://api.openai.com/v1"
	// ResponsesPath at the end of another server's URL chooses the Responses API there.
	ResponsesPath = "/responses"
)

// ownService also matches OpenAI's regional hosts.
var ownService = regexp.MustCompile(`^https://(\w+\.)?api\.openai\.com/`)

// New takes a URL with its /v1, and needs no key. Unlike the SDK's client, the services that it uses read no variable.
func New(endpoint exchange.Endpoint) model.Model {
	address, chosen := strings.CutSuffix(cmp.Or(endpoint.URL, OwnURL), ResponsesPath)
	options := []option.RequestOption{
		option.WithBaseURL(address), option.WithAPIKey(endpoint.Key),
		option.WithHTTPClient(exchange.Client{Transport: endpoint.Transport}), option.WithMaxRetries(0),
	}
	if chosen || ownService.MatchString(address) {
		return responsesAdapter{model: endpoint.Model, service: responses.NewResponseService(options...)}
	}
	return &chatAdapter{model: endpoint.Model, completions: sdk.NewChatCompletionService(options...)}
}

// policyCode is an error by which OpenAI and Azure refuse a prompt.
var policyCode = regexp.MustCompile(`^(content_filter|invalid_prompt|\w+_policy(_violation)?)$`)

// refusal gives the reply that an error stands for, if it is a refusal of the prompt.
func refusal(err error) (_ model.Reply, refused bool) {
	failure, ok := errors.AsType[*exchange.Failure](err)
	if !ok || !policyCode.MatchString(failure.Code) {
		return model.Reply{}, false
	}
	return exchange.Draft{Stop: model.Refused, Detail: failure.Code}.Reply("", model.Request{}), true
}

// parts leaves out the reasoning, of which each API has its own record.
func parts(message model.Message) []exchange.Part {
	message.Thinking = nil
	return exchange.Parts("", message)
}

// usage takes the cached tokens out of the prompt's. Some servers count reasoning only in the total.
func usage(prompt, cached, written, output, total int64) model.Usage {
	input := exchange.Tokens(prompt)
	used := model.Usage{Output: max(exchange.Tokens(output), exchange.Tokens(total)-input), CacheRead: min(exchange.Tokens(cached), input)}
	used.CacheWrite = min(exchange.Tokens(written), input-used.CacheRead)
	used.Input = input - used.CacheRead - used.CacheWrite
	return used
}
