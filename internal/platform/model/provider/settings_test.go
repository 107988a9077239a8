package provider_test

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"assay/internal/platform/model"
	"assay/internal/platform/model/anthropic"
	"assay/internal/platform/model/bedrock"
	"assay/internal/platform/model/exchange"
	"assay/internal/platform/model/openai"
	"assay/internal/platform/model/provider"
)

func TestNoSettingsGiveNoModel(t *testing.T) {
	if m, err := provider.FromEnv(t.Context(), settings{provider: " "}.getenv); m != nil || err != nil {
		t.Errorf("got %v, %v", m, err)
	}
}

func TestABadSettingIsNamedAndNotQuoted(t *testing.T) {
	for s, variable := range map[settings]string{
		{model: "m"}:                "ASSAY_MODEL_PROVIDER",
		{key: key}:                  "ASSAY_MODEL_PROVIDER",
		{url: "http://127.0.0.1"}:   "ASSAY_MODEL_PROVIDER",
		{provider: key, model: "m"}: "ASSAY_MODEL_PROVIDER",
		{"openai", "", "", key}:     "ASSAY_MODEL",
		{"openai", "a\nb", "", key}: "ASSAY_MODEL",

		{"anthropic", "m", "", ""}:                       "ASSAY_MODEL_KEY",
		{"anthropic", "m", "", "Bearer " + key}:          "ASSAY_MODEL_KEY",
		{"openai", "m", "", ""}:                          "ASSAY_MODEL_KEY",
		{"openai", "m", "https://api.openai.com/", ""}:   "ASSAY_MODEL_KEY",
		{"bedrock", "m", "", key}:                        "ASSAY_MODEL_KEY",
		{"openai", "m", "localhost:11434", ""}:           "ASSAY_MODEL_URL",
		{"openai", "m", "ftp://localhost", ""}:           "ASSAY_MODEL_URL",
		{"openai", "m", "http://u:" + key + "@host", ""}: "ASSAY_MODEL_URL",
		{"openai", "m", "http://host/?key=" + key, ""}:   "ASSAY_MODEL_URL",
	} {
		m, err := provider.FromEnv(t.Context(), s.getenv)
		if m != nil || err == nil || !strings.HasPrefix(err.Error(), variable+" ") || strings.Contains(err.Error(), key) {
			t.Errorf("%q gave %v, %v", s, m, err)
		}
	}
}

func TestBedrockNeedsARegion(t *testing.T) {
	m, err := provider.FromEnv(t.Context(), func(name string) string {
		return strings.TrimPrefix(settings{provider: "bedrock", model: "m"}.getenv(name), "eu-west-1")
	})
	if m != nil || err == nil || !strings.Contains(err.Error(), "AWS_REGION") {
		t.Errorf("got %v, %v", m, err)
	}
}

func TestSettingsAreTakenAsPeopleWriteThem(t *testing.T) {
	for s, path := range map[settings]string{
		{" OpenAI ", " m ", "", key + "\n"}:         "/v1/chat/completions",
		{"openai", "m", "/ ", ""}:                   "/v1/chat/completions",
		{"openai", "m", "/v1/", ""}:                 "/v1/chat/completions",
		{"openai", "m", "/api", ""}:                 "/api/v1/chat/completions",
		{"openai", "m", "/v1beta/openai/", ""}:      "/v1beta/openai/chat/completions",
		{"openai", "m", "/ai/chat/completions", ""}: "/ai/chat/completions",
		{"openai", "m", "/v1/responses/", ""}:       "/v1/responses",
		{"openai", "m", "/ai/responses", ""}:        "/ai/responses",
		{"ANTHROPIC", "m", "/", key}:                "/v1/messages",
		{"anthropic", "m", "/v1/", key}:             "/v1/messages",
		{"anthropic", "m", "/ai/v1/messages", key}:  "/ai/v1/messages",
		{"Bedrock", "m", "/v1/", ""}:                "/model/m/converse",
	} {
		c := s.connect(t, http.NotFoundHandler())
		equal(t, len(c.requests()), 0)
		_ = c.fails(model.Rejected)
		equal(t, c.requests()[0].path, path)
	}
}

// recorder is a transport that opens no connection.
type recorder func(*http.Request) error

func (r recorder) RoundTrip(request *http.Request) (*http.Response, error) { return nil, r(request) }

func TestTheProvidersOwnAddresses(t *testing.T) {
	var address, body string
	endpoint := exchange.Endpoint{Model: "m", Key: key, Transport: recorder(func(r *http.Request) error {
		sent, _ := io.ReadAll(r.Body)
		address, body = r.URL.String(), string(sent)
		return errors.New("not sent with " + key)
	})}
	regional := endpoint
	regional.URL = "https://eu.api.openai.com/v1"
	onAWS, err := bedrock.New(t.Context(), endpoint, "eu-west-1")
	if err != nil {
		t.Fatal(err)
	}
	for _, each := range []struct {
		model.Model
		address, limit string
	}{
		{anthropic.New(endpoint), "https://api.anthropic.com/v1/messages", `"max_tokens"`},
		{openai.New(endpoint), "https://api.openai.com/v1/responses", `"max_output_tokens"`},
		{openai.New(regional), "https://eu.api.openai.com/v1/responses", `"max_output_tokens"`},
		{onAWS, "https://bedrock-runtime.eu-west-1.amazonaws.com/model/m/converse", `"maxTokens"`},
	} {
		_ = (&connection{Model: each.Model, t: t}).fails(model.Unanswered)
		if address != each.address || !strings.Contains(body, each.limit+":32000") {
			t.Errorf("%s would get %s", address, body)
		}
	}
}

func TestASilentServerIsGivenUpOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		endpoint := exchange.Endpoint{Model: "m", URL: "http://127.0.0.1", Transport: recorder(func(r *http.Request) error {
			<-r.Context().Done()
			return r.Context().Err()
		})}
		for _, m := range []model.Model{anthropic.New(endpoint), openai.New(endpoint)} {
			equal(t, (&connection{Model: m, t: t}).fails(model.Unanswered).Reason, "the model did not answer: it took too long")
		}
	})
}
