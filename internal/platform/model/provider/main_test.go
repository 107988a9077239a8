package provider_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"

	"assay/internal/platform/model"
	"assay/internal/platform/model/modeltest"
	"assay/internal/platform/model/provider"
)

const key = "sk-test-0123456789"

// TestMain keeps the AWS SDK from this machine's credentials, and sets what the other SDKs must not read.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
		"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_SESSION_TOKEN": key, "AWS_MAX_ATTEMPTS": "5",
		"AWS_PROFILE": "", "AWS_REGION": "", "AWS_DEFAULT_REGION": "", "AWS_BEARER_TOKEN_BEDROCK": "", "AWS_ENDPOINT_URL": "",
		"OPENAI_API_KEY": "ambient", "OPENAI_ADMIN_KEY": "ambient", "OPENAI_ORG_ID": "ambient", "OPENAI_CUSTOM_HEADERS": "X-Extra: ambient",
		"OPENAI_BASE_URL": "http://ambient.invalid", "ANTHROPIC_BASE_URL": "http://ambient.invalid",
		"ANTHROPIC_API_KEY": "ambient", "ANTHROPIC_AUTH_TOKEN": "ambient", "ANTHROPIC_PROFILE": "ambient",
		"ANTHROPIC_CUSTOM_HEADERS": "X-Extra: ambient",
	} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

type settings struct{ provider, model, url, key string }

func (s settings) getenv(name string) string {
	return map[string]string{
		"ASSAY_MODEL_PROVIDER": s.provider, "ASSAY_MODEL": s.model, "ASSAY_MODEL_URL": s.url, "ASSAY_MODEL_KEY": s.key, "AWS_REGION": "eu-west-1",
	}[name]
}

// service is a provider, and the server that plays it.
type service struct {
	settings
	handler func(modeltest.Answer) http.Handler
}

var (
	anthropicService = service{settings{provider: "anthropic", model: "claude-test", key: key}, modeltest.Anthropic}
	openAIService    = service{settings{provider: "openai", model: "gpt-4-test", key: key}, modeltest.OpenAI}
	responsesService = service{settings{provider: "openai", model: "gpt-6-test", url: "/v1/responses", key: key}, modeltest.Responses}
	localService     = service{settings{provider: "openai", model: "local"}, modeltest.Local}
	bedrockService   = service{settings{provider: "bedrock",
		model: "arn:aws:bedrock:eu-west-1:1:inference-profile/eu.anthropic.claude-test-v1:0"}, modeltest.Bedrock}
)

func forEachService(t *testing.T, test func(*testing.T, service)) {
	for name, s := range map[string]service{"anthropic": anthropicService, "openai": openAIService,
		"responses": responsesService, "local": localService, "bedrock": bedrockService} {
		t.Run(name, func(t *testing.T) { test(t, s) })
	}
}

// connection is an adapter, and what its loopback server has received.
type connection struct {
	model.Model
	t        *testing.T
	mu       sync.Mutex
	received []received
}

type received struct {
	path, body string
	header     http.Header
}

func (s settings) connect(t *testing.T, handler http.Handler) *connection {
	t.Helper()
	c := &connection{t: t}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		c.mu.Lock()
		c.received = append(c.received, received{r.URL.Path, string(body), r.Header})
		c.mu.Unlock()
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL + s.url
	var err error
	if c.Model, err = provider.FromEnv(t.Context(), s.getenv); err != nil {
		t.Fatal(err)
	}
	return c
}

func (s service) answering(t *testing.T, reply model.Reply, err error) *connection {
	return s.connect(t, s.handler(func(model.Request) (model.Reply, error) { return reply, err }))
}

// literal answers with a body as it is, and headers as names and values.
func literal(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func (c *connection) requests() []received {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.received
}

func (c *connection) reply(request model.Request) model.Reply {
	c.t.Helper()
	reply, err := c.Reply(c.t.Context(), request)
	if err != nil {
		c.t.Fatal(err)
	}
	return reply
}

func (c *connection) fails(want model.Fault) *model.Error {
	c.t.Helper()
	_, err := c.Reply(c.t.Context(), opening())
	failed, ok := errors.AsType[*model.Error](err)
	if !ok || failed.Fault != want {
		c.t.Fatalf("got %#v, want the fault %s", err, want)
	}
	if failed.Reason == "" || len(failed.Reason) > 400 || strings.Contains(failed.Reason, key[:8]) {
		c.t.Errorf("the reason is %q", failed.Reason)
	}
	return failed
}

// sent checks that the latest request has each of fragments, in order.
func (c *connection) sent(fragments ...string) {
	c.t.Helper()
	requests := c.requests()
	body := requests[len(requests)-1].body
	rest := body
	for _, fragment := range fragments {
		var found bool
		if _, rest, found = strings.Cut(rest, fragment); !found {
			c.t.Fatalf("%s is missing, or out of order, in %s", fragment, body)
		}
	}
}

func opening() model.Request {
	return model.Request{
		System: "Test the shop.", MaxOutputTokens: 32000, Messages: []model.Message{{Role: model.User, Text: "Begin."}},
		Tools: []model.Tool{
			{Name: "send", Description: "Sends a request.", Schema: json.RawMessage(
				`{"type":"object","properties":{"why":{"type":"string"},"id":{"type":"integer","maximum":9007199254740993}},` +
					`"additionalProperties":false}`)},
			{Name: "list_routes", Schema: json.RawMessage(`{"type":"object"}`)},
		},
	}
}

// continued adds a reply, after the trip through JSON that a checkpoint gives it, and results for its calls.
func continued(t *testing.T, request model.Request, reply model.Reply) model.Request {
	var kept model.Message
	if err := json.Unmarshal([]byte(asJSON(reply.Message)), &kept); err != nil {
		t.Fatal(err)
	}
	next := model.Message{Role: model.User}
	for _, call := range kept.Calls {
		next.Results = append(next.Results, model.Result{CallID: call.ID, Text: "done"})
	}
	request.Messages = append(request.Messages, kept, next)
	return request
}

func asJSON(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %s\nwant %s", asJSON(got), asJSON(want))
	}
}

func call(id, name, input string) model.Call {
	return model.Call{ID: id, Name: name, Input: json.RawMessage(input)}
}
