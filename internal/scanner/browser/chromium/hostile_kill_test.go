//go:build linux && !race

package chromium_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"assay/internal/platform/porttest"
	"assay/internal/scanner/browser/browsertest"
	"assay/internal/scanner/browser/chromium"
)

func TestTheFilesOfAKilledProgramGoWhenTheNextBrowserStarts(t *testing.T) {
	const asVictim = "BROWSE_UNTIL_KILLED"
	browsertest.Chromium(t)
	start := func() *chromium.Browser {
		port, s := chromium.New(porttest.Must(chromium.Find(os.Getenv)), chromium.Options{}), newSite(t, nil)
		t.Cleanup(port.Close)
		job := opening(s.URL)
		job.Actions = nil
		porttest.Must(port.Run(t.Context(), newGate(t, scanOf(s.URL)), job))
		return port
	}
	if os.Getenv(asVictim) != "" {
		start()
		fmt.Println("started")
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	scratch := porttest.Must(os.MkdirTemp("", ""))
	defer func() { porttest.OK(t, os.RemoveAll(scratch)) }()
	porttest.OK(t, os.Chmod(scratch, 0o711))
	t.Setenv("TMPDIR", scratch)
	files := func() []string { return porttest.Must(filepath.Glob(filepath.Join(scratch, "*"))) }

	living := start()
	inUse := files()
	victim := exec.Command(os.Args[0], "-test.run", "^"+t.Name()+"$")
	victim.Env = append(os.Environ(), asVictim+"=1")
	porttest.Must(victim.StdinPipe())
	output := porttest.Must(victim.StdoutPipe())
	porttest.OK(t, victim.Start())
	said, _ := bufio.NewReader(output).ReadString('\n')
	_, _ = victim.Process.Kill(), victim.Wait()
	if said != "started\n" || len(files()) <= len(inUse) {
		t.Fatalf("the program said %q, and left %q", said, files())
	}

	// Its Chromium is dying too, and may still write to its profile.
	for _, dir := range files() {
		for !slices.Contains(inUse, dir) && isNamedByAProcess(dir) {
			time.Sleep(10 * time.Millisecond)
		}
	}
	for _, lock := range porttest.Must(filepath.Glob(filepath.Join(scratch, "*", "browser.lock"))) {
		porttest.OK(t, os.Chtimes(lock, time.Time{}, time.Now().Add(-time.Hour)))
	}
	start().Close()
	if left := files(); !slices.Equal(left, inUse) {
		t.Errorf("left %q, want only those in use: %q", left, inUse)
	}
	if living.Close(); len(files()) > 0 {
		t.Errorf("an orderly close left %q", files())
	}
}

func isNamedByAProcess(dir string) bool {
	return slices.ContainsFunc(porttest.Must(filepath.Glob("/proc/[0-9]*/cmdline")), func(file string) bool {
		arguments, _ := os.ReadFile(file) // A process that has just ended names nothing.
		return bytes.Contains(arguments, []byte(dir))
	})
}
