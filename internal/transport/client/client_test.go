package client_test

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/faulty"
	"assay/internal/domain/account"
	"assay/internal/platform/porttest"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/client"
)

func TestACreationWhoseReplyIsLostHappensOnce(t *testing.T) {
	l := harness.OpenLocal(t, func(c *local.Config) { c.Logger = slog.New(slog.DiscardHandler) })
	user := l.NewUser()
	c := &client.Client{BaseURL: user.URL, Key: user.Key, HTTP: user.HTTP}
	lost := false
	l.Faults.Use(func(call string) faulty.Fault {
		if call != "table.Write" || lost {
			return faulty.None
		}
		lost = true
		return faulty.After
	})
	porttest.Must(client.Call[wire.Key](t.Context(), c, http.MethodPost, "/keys", account.KeyRequest{Name: "ci"}))
	keys := porttest.Must(client.All[wire.Key](t.Context(), c, "/keys", map[string][]string{"limit": {"1"}}))
	if len(keys) != 2 || l.Faults.Injected() != 1 {
		t.Errorf("after %d faults the keys are %+v", l.Faults.Injected(), keys)
	}
}

func TestSomethingElseAtTheAddress(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") }))
	c := &client.Client{BaseURL: server.URL, HTTP: server.Client()}
	if _, err := client.Call[wire.Account](t.Context(), c, http.MethodGet, "/account", nil); err == nil ||
		!strings.Contains(err.Error(), "address of the API") {
		t.Errorf("a web page: %v", err)
	}
	server.Close()
	if _, err := client.Call[wire.Account](t.Context(), c, http.MethodGet, "/account", nil); err == nil ||
		!strings.Contains(err.Error(), "cannot reach") {
		t.Errorf("a closed port: %v", err)
	}
}
