package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/scan"
	"assay/internal/scanmodel/catalog"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
)

func TestAScanThatKeepsKillingTheServerFailsAndItsNeighbourCompletes(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	// The test kills the server whenever one scan asks for its page. The other is at work for as long as it runs beside that one.
	var deaths atomic.Int32
	fatal, beside := make(chan struct{}), make(chan struct{})
	site := func(page func(*http.Request)) scan.Request {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/page" {
				page(r)
			}
			fmt.Fprint(w, `<!doctype html><a href="/page?q=1">Page</a>`)
		}))
		t.Cleanup(server.Close)
		return scan.Request{
			Target: server.URL, Mode: spec.Quick, Limits: spec.Limits{RequestsPerSecond: 1000},
			Checks: catalog.Selection{Include: []string{"reflected-xss"}},
		}
	}
	hang := func(r *http.Request, arrived chan<- struct{}) {
		select {
		case arrived <- struct{}{}:
			<-r.Context().Done()
		case <-r.Context().Done():
		}
	}
	killer := site(func(r *http.Request) { hang(r, fatal) })
	neighbour := site(func(r *http.Request) {
		if deaths.Load() < 2 {
			hang(r, beside)
		}
	})

	data := t.TempDir()
	user, server := startProcess(t, data, "", []string{"ASSAY_BROWSER=off"})
	newShell(t).run("admin", "update-account", "--data", data, "--rpm", "1000000",
		"--account", harness.Data[wire.Account](user.Get("/account")).ID).exits(0)
	killerID, neighbourID := user.Start(killer).ID, user.Start(neighbour).ID
	for range 4 {
		if <-fatal; deaths.Load() < 2 {
			<-beside
		}
		_, _ = server.Process.Kill(), server.Wait()
		deaths.Add(1)
		user, server = startProcess(t, data, user.Key, []string{"ASSAY_BROWSER=off"})
	}
	if status := user.Await(killerID, scan.Failed); !strings.Contains(strings.Join(status.Warnings, " "), "died 4 times in a row") {
		t.Errorf("status: %+v", status)
	}
	user.Await(neighbourID, scan.Completed)
}
