package provider_test

import (
	"errors"
	"strings"
	"testing"

	"assay/internal/platform/model"
	"assay/internal/platform/model/modeltest"
)

func withResult(text string) model.Request {
	request := opening()
	request.Messages = append(request.Messages, model.Message{Role: model.Assistant, Calls: []model.Call{call("a", "send", `{}`)}},
		model.Message{Role: model.User, Results: []model.Result{{CallID: "a", Text: text}}})
	return request
}

func TestAPromptThatOllamaCutIsNotTakenForAnswered(t *testing.T) {
	for _, each := range []struct {
		context, sentences int
		fault              model.Fault
	}{{4096, 300, ""}, {4096, 600, model.Rejected}, {32768, 600, ""}, {32768, 5000, model.TooLong}} {
		c := localService.connect(t, modeltest.Ollama(each.context, func(model.Request) (model.Reply, error) { return model.Reply{}, nil }))
		_, err := c.Reply(t.Context(), withResult(strings.Repeat("Every order ships within days. ", each.sentences)))
		failed, _ := errors.AsType[*model.Error](err)
		if each.fault == "" && err != nil ||
			each.fault != "" && (failed == nil || failed.Fault != each.fault || !strings.Contains(failed.Reason, "OLLAMA_CONTEXT_LENGTH=64000")) {
			t.Errorf("%+v gave %#v", each, err)
		}
	}
}

func TestFewTokensAreNotAlwaysACut(t *testing.T) {
	const reply = `"choices":[{"message":{"content":"a"}}]`
	words, padding := strings.Repeat("word ", 5000), strings.Repeat(" ", 20000)+strings.Repeat("-", 20000)
	for body, text := range map[string]string{
		`{"system_fingerprint":"fp_ollama",` + reply + `,"usage":{"prompt_tokens":900}}`: padding,
		`{"system_fingerprint":"fp_ollama",` + reply + `}`:                               words,
		`{"system_fingerprint":"another",` + reply + `,"usage":{"prompt_tokens":900}}`:   words,
	} {
		equal(t, localService.connect(t, literal(200, body)).reply(withResult(text)).Message.Text, "a")
	}
}
