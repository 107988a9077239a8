package cli_test

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"assay/internal/platform/model"
	"assay/internal/platform/model/modeltest"
)

func TestAHalfSetModelIsAUsageError(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.env["ASSAY_MODEL_PROVIDER"] = "anthropic"
	s.run("serve", "--data", t.TempDir(), "--listen", "127.0.0.1:0").exits(2, "ASSAY_MODEL is not set")
	s.run("scan", "http://127.0.0.1:1").exits(2, "ASSAY_MODEL is not set")
	s.run("scan", "--help").exits(0, "ASSAY_MODEL_PROVIDER", "ASSAY_MODEL_URL", "ASSAY_MODEL_KEY")
}

func TestAScanInThisProcessAsksTheConfiguredModel(t *testing.T) {
	t.Parallel()
	var asked atomic.Bool
	provider := httptest.NewServer(modeltest.Local(func(model.Request) (model.Reply, error) {
		asked.Store(true)
		return model.Reply{Message: model.Message{Text: "Nothing to do."}}, nil
	}))
	defer provider.Close()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			http.NotFound(w, r)
			return
		}
		_, _ = w.Write([]byte("<html><title>Shop</title><p>Welcome"))
	}))
	defer site.Close()
	s := newShell(t)
	s.env["ASSAY_MODEL_PROVIDER"], s.env["ASSAY_MODEL"], s.env["ASSAY_MODEL_URL"] = "openai", "local", provider.URL
	if ran := s.run("scan", site.URL, "--rate", "1000"); !asked.Load() {
		t.Errorf("the model was not asked:\n%s%s", ran.stdout, ran.stderr)
	}
}
