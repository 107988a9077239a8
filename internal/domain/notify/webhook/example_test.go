package webhook_test

import (
	"bufio"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/domain/notify/webhook"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
)

func TestTheManualsReceiverTellsARightSignatureFromAWrongOne(t *testing.T) {
	slow.Test(t)
	f, dir := start(t), t.TempDir()
	_, rest, _ := strings.Cut(string(porttest.Must(os.ReadFile("../../../../docs/webhooks.md"))), "```go")
	source, _, _ := strings.Cut(rest, "```")
	porttest.OK(t, os.WriteFile(filepath.Join(dir, "receiver.go"), []byte(source), 0o600))
	build := exec.Command("go", "build", "-o", "receiver", "receiver.go")
	build.Dir, build.Stderr = dir, t.Output()
	porttest.OK(t, build.Run())

	const secret = "whsec_c2VjcmV0"
	receiver := exec.CommandContext(t.Context(), filepath.Join(dir, "receiver"), "127.0.0.1:0")
	receiver.Env = append(os.Environ(), "HOOK_SECRET="+secret)
	lines := bufio.NewScanner(porttest.Must(receiver.StdoutPipe()))
	porttest.OK(t, receiver.Start())
	t.Cleanup(func() { _ = receiver.Wait() }) // The test's end kills it.
	if !lines.Scan() {
		t.Fatal("the receiver did not give its address")
	}

	f.cancelled(scan.WebhookRequest{URL: lines.Text(), Secret: secret}, scan.WebhookRequest{URL: lines.Text(), Secret: "another"})
	f.runJobs()
	accepted, refused := f.user.Deliveries("status="+string(webhook.Delivered)), f.user.Deliveries("status=pending")
	if len(accepted) != 1 || len(refused) != 1 || refused[0].Attempts[0].StatusCode != http.StatusUnauthorized {
		t.Fatalf("it accepted %+v and refused %+v", accepted, refused)
	}
	if !lines.Scan() || !strings.Contains(lines.Text(), "scan.cancelled") {
		t.Errorf("it printed %q", lines.Text())
	}
}
