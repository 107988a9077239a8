package modeltest

import (
	"encoding/json"
	"net/http"

	"assay/internal/platform/model"
)

// Ollama is a Local server with a context of some tokens. It silently cuts a longer prompt to half of that, and counts only what is left.
func Ollama(context int, answer Answer) http.Handler {
	const bytesPerToken = 4
	imitated := openAI
	imitated.Fingerprint = "fp_ollama"
	return server{imitated, openAIReader{local: true}.read, func(request model.Request) (model.Reply, error) {
		prompt, _ := json.Marshal(request) // it was read from JSON
		reply, err := answer(request)
		if reply.Usage = (model.Usage{Input: len(prompt) / bytesPerToken, Output: 1}); reply.Usage.Input > context {
			reply.Usage.Input = context / 2
		}
		return reply, err
	}}
}
