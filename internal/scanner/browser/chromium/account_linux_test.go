package chromium_test

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"assay/internal/platform/porttest"
	"assay/internal/scanner/browser/browsertest"
	"assay/internal/scanner/browser/chromium"
)

// processFile reads a file of /proc. A process that has just ended has none.
func processFile(pid, name string) string {
	content, _ := os.ReadFile(filepath.Join("/proc", pid, name))
	return string(content)
}

// familyOf lists a process and its descendants.
func familyOf(pid int) []string {
	family, parentOf := []string{fmt.Sprint(pid)}, regexp.MustCompile(`PPid:\s+(\d+)`)
	for i := 0; i < len(family); i++ {
		for _, entry := range porttest.Must(os.ReadDir("/proc")) {
			if m := parentOf.FindStringSubmatch(processFile(entry.Name(), "status")); m != nil && m[1] == family[i] {
				family = append(family, entry.Name())
			}
		}
	}
	return family
}

// runAsRoot opens a page with the program at path, sees that no process of it is root's, and gives its command line and log.
func runAsRoot(t *testing.T, path string) (commandLine, log string) {
	t.Helper()
	var logged strings.Builder
	port := chromium.New(path, chromium.Options{Logger: slog.New(slog.NewTextHandler(&logged, nil))})
	defer port.Close()
	s := newSite(t, map[string]string{"/": `<script>document.write("hel" + "lo")</script>`})
	wantText(t, porttest.Must(port.Run(t.Context(), newGate(t, scanOf(s.URL)), opening(s.URL))), "hello")
	family := familyOf(port.Process().Pid)
	hasRoot := regexp.MustCompile(`(?m)^(?:Uid|Gid|Groups):.*\b0\b`)
	if len(family) < 2 || slices.ContainsFunc(family, func(pid string) bool { return hasRoot.MatchString(processFile(pid, "status")) }) {
		t.Errorf("of the processes %v, one is root's: %s", family, processFile(family[0], "status"))
	}
	return processFile(family[0], "cmdline"), logged.String()
}

func rootsChromium(t *testing.T) string {
	if browsertest.Chromium(t); os.Geteuid() != 0 {
		t.Skip("only root has privileges to drop")
	}
	return porttest.Must(chromium.Find(os.Getenv))
}

func TestRootRunsPagesAsAnotherUserWithTheSandboxOrAWarning(t *testing.T) {
	path := rootsChromium(t)
	t.Setenv("TMPDIR", porttest.Must(os.MkdirTemp(t.TempDir(), ""))) // Only root can enter it.
	commandLine, log := runAsRoot(t, path)
	if t.Log(log); strings.Contains(commandLine, "--no-sandbox") != strings.Contains(log, "without it") {
		t.Errorf("the log says %q of %q", log, commandLine)
	}
}

func TestOnlyASystemThatRefusesTheSandboxGoesWithout(t *testing.T) {
	path := rootsChromium(t)
	dir := porttest.Must(os.MkdirTemp("", ""))
	defer func() { porttest.OK(t, os.RemoveAll(dir)) }()
	refusing := filepath.Join(dir, "chromium")
	script := fmt.Sprintf("#!/bin/sh\ncase \"$*\" in *--no-sandbox*) exec %q \"$@\";; esac\necho No usable sandbox >&2\nexit 1\n", path)
	porttest.OK(t, os.WriteFile(refusing, []byte(script), 0o755))

	// The folder is root's alone as yet.
	port := chromium.New(refusing, chromium.Options{})
	defer port.Close()
	s := newSite(t, nil)
	_, err := port.Run(t.Context(), newGate(t, scanOf(s.URL)), opening(s.URL))
	if !strings.Contains(fmt.Sprint(err), "must be able to run it") {
		t.Errorf("a browser that only root can run gave %v", err)
	}

	porttest.OK(t, os.Chmod(dir, 0o711))
	if _, log := runAsRoot(t, refusing); !strings.Contains(log, "without it") || !strings.Contains(log, "No usable sandbox") {
		t.Errorf("the log says %q", log)
	}
}

func TestPagesRunWithLambdasFlags(t *testing.T) {
	path := rootsChromium(t)
	t.Setenv("AWS_LAMBDA_FUNCTION_NAME", "browser")
	commandLine, _ := runAsRoot(t, path)
	for _, flag := range []string{"no-sandbox", "no-zygote", "in-process-gpu", "disable-dev-shm-usage", "disable-background-networking"} {
		if !strings.Contains(commandLine, "--"+flag) {
			t.Errorf("no %s in %q", flag, commandLine)
		}
	}
}
