package openai

import (
	"encoding/json"
	"fmt"
	"regexp"

	sdk "github.com/openai/openai-go/v3"

	"assay/internal/platform/model"
	"assay/internal/platform/model/exchange"
)

// leastUsefulContext is in tokens. In less, an agent's task and tools leave no room to work.
const leastUsefulContext = 8192

// checkOllamaReadAll fails if Ollama cut the prompt to fit its context. It reports that only by counting fewer tokens than were sent.
func checkOllamaReadAll(completion *sdk.ChatCompletion, request model.Request) error {
	var fingerprint string
	_ = json.Unmarshal([]byte(completion.JSON.SystemFingerprint.Raw()), &fingerprint) // most servers send none
	read := exchange.Tokens(completion.Usage.PromptTokens)
	if fingerprint != "fp_ollama" || read == 0 {
		return nil
	}
	sent := leastTokens(request)
	if read >= sent*9/10 { // a model's template may leave out a little
		return nil
	}
	fault := model.TooLong
	if read < leastUsefulContext {
		fault = model.Rejected
	}
	return &model.Error{Fault: fault, Reason: fmt.Sprintf(
		"Ollama cut a prompt of at least %d tokens to %d, to fit its context: start it with OLLAMA_CONTEXT_LENGTH=64000", sent, read)}
}

// token matches what tokenizers do not merge with its neighbours: a word, a number, or several marks in a row.
// Counting bytes would overrate padding, of which one token holds dozens.
var token = regexp.MustCompile(`[\pL\pM]+|\pN+|[\pP\pS]{2,}`)

// leastTokens is a lower bound on a prompt's size. It leaves out the tools' schemas, which Ollama passes on only in part.
func leastTokens(request model.Request) (count int) {
	add := func(text string) { count += len(token.FindAllStringIndex(text, -1)) }
	add(request.System)
	for _, tool := range request.Tools {
		add(tool.Description)
	}
	for _, message := range request.Messages {
		add(message.Text)
		for _, call := range message.Calls {
			add(string(call.Input))
		}
		for _, result := range message.Results {
			add(result.Text)
		}
	}
	return count
}
