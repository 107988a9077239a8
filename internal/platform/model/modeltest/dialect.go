package modeltest

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"net/http"
	"text/template"

	"go.yaml.in/yaml/v3"

	"assay/internal/platform/model"
)

//go:embed dialects
var dialectFiles embed.FS

var anthropic, bedrock, openAI, responses = mustLoad("anthropic"), mustLoad("bedrock"), mustLoad("openai"), mustLoad("responses")

// dialect is what one provider answers, as dialects/NAME.yaml gives it.
type dialect struct {
	// Reply and Rejection are templates of JSON bodies, for a replyView and a rejection.
	Reply, Rejection string
	// BadRequest is the kind of a rejection that names none.
	BadRequest string `yaml:"bad_request"`
	// ErrorNamespace is set when the kind is sent in a header, as AWS does.
	ErrorNamespace string `yaml:"error_namespace"`
	// Fingerprint is the system_fingerprint of a chat completion.
	Fingerprint string
	Stops       map[model.Stop]string
	Failures    map[model.Fault]rejection
	Wording     wording
}

type replyView struct {
	model.Reply
	Thinking, Signature, StopReason, Fingerprint string
	PromptTokens                                 int
}

func mustLoad(name string) (d dialect) {
	content, err := dialectFiles.ReadFile("dialects/" + name + ".yaml")
	if err := errors.Join(err, yaml.Unmarshal(content, &d)); err != nil {
		panic(err)
	}
	return d
}

var templateFuncs = template.FuncMap{"json": func(value any) (string, error) {
	encoded, err := json.Marshal(value)
	return string(encoded), err
}}

// send answers with one of a dialect's templates.
func send(w http.ResponseWriter, status int, source string, view any) {
	var spaced, body bytes.Buffer
	err := template.Must(template.New("body").Funcs(templateFuncs).Parse(source)).Execute(&spaced, view)
	if err := errors.Join(err, json.Compact(&body, spaced.Bytes())); err != nil {
		http.Error(w, "the scripted reply is not JSON: "+err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // fails only if the client has gone
}
