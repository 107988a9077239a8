package chromium_test

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"assay/internal/platform/porttest"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/browser/browsertest"
	"assay/internal/scanner/browser/chromium"
)

func TestTheProcessIsReusedRestartedAndStoppedWhenIdle(t *testing.T) {
	browsertest.Chromium(t)
	// The path of t.TempDir is so long that the files would go elsewhere.
	scratch := porttest.Must(os.MkdirTemp("", ""))
	defer func() { porttest.OK(t, os.RemoveAll(scratch)) }()
	porttest.OK(t, os.Chmod(scratch, 0o711))
	t.Setenv("TMPDIR", scratch)
	port := chromium.New(porttest.Must(chromium.Find(os.Getenv)), chromium.Options{Idle: 2 * time.Second})
	defer port.Close()

	s := newSite(t, map[string]string{"/": "hello"})
	pids := make(chan int, 10)
	s.HandleFunc("/crash", func(_ http.ResponseWriter, r *http.Request) {
		porttest.OK(t, port.Process().Kill())
		<-r.Context().Done()
	})
	open := func(path string) browser.Result {
		result := porttest.Must(port.Run(t.Context(), newGate(t, scanOf(s.URL)), opening(s.URL+path)))
		if process := port.Process(); process != nil && result.Failure == "" {
			pids <- process.Pid
		}
		return result
	}

	if port.Process() != nil {
		t.Error("the process started before any job")
	}
	wantText(t, open("/"), "hello")
	wantText(t, open("/"), "hello")
	if result := open("/crash"); !strings.Contains(result.Failure, "browser") {
		t.Errorf("a crash gave %+v", result)
	}
	wantText(t, open("/"), "hello")
	if len(pids) != 3 {
		t.Fatalf("%d jobs left a process", len(pids))
	}
	if first, second, third := <-pids, <-pids, <-pids; first != second || second == third {
		t.Errorf("the jobs ran in the processes %d, %d and %d", first, second, third)
	}

	for deadline := time.Now().Add(time.Minute); port.Process() != nil && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond)
	}
	if left := porttest.Must(os.ReadDir(scratch)); port.Process() != nil || len(left) > 0 {
		t.Errorf("when idle, the process is %v, and its files are %v", port.Process(), left)
	}
}
