package cli_test

import (
	"bufio"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"

	"assay/internal/platform/porttest"
	"assay/internal/transport/dashboard/dashboardtest"
)

func TestAFirstStartPrintsALinkThatSignsIn(t *testing.T) {
	t.Parallel()
	cmd := exec.Command(os.Args[0], "serve", "--listen", "127.0.0.1:0", "--data", t.TempDir(), "--log-level", "warn")
	cmd.Env, cmd.Stderr = append(os.Environ(), asCommand+"=1"), t.Output()
	lines := bufio.NewScanner(porttest.Must(cmd.StdoutPipe()))
	porttest.OK(t, cmd.Start())
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()

	for lines.Scan() && !strings.Contains(lines.Text(), "/welcome/") && !strings.Contains(lines.Text(), "only with permission") {
		t.Log(lines.Text())
	}
	link := porttest.Must(url.Parse(strings.TrimSpace(lines.Text())))
	browser := dashboardtest.NewClient(t, "http://"+link.Host, "")
	browser.Post(link.Path, url.Values{"password": {dashboardtest.Password}})
	if reply := browser.Get("/settings/keys"); reply.Status != http.StatusOK || !strings.Contains(reply.Body, "first key") {
		t.Errorf("after the link, the keys' page answered %d: %s", reply.Status, reply.Body)
	}
}
