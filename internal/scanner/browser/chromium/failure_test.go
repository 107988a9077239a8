package chromium_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"assay/internal/scanner/browser"
	"assay/internal/scanner/browser/browsertest"
	"assay/internal/scanner/browser/chromium"
	"assay/internal/scanner/gate"
)

func TestAPageThatHangsOrFloodsCostsOnlyItsJob(t *testing.T) {
	s := newSite(t, map[string]string{
		"/hang":  `<script>for (;;) console.log("again")</script>`,
		"/flood": `<script>for (let i = 0; i < 100; i++) fetch("/call/" + i)</script>`,
		"/busy":  `<body><script>setInterval(() => { document.body.append("tick"); fetch("/poll?" + Date.now()) }, 50); fetch("/never")</script>`,
	})
	s.HandleFunc("/never", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	g := newGate(t, scanOf(s.URL))

	hang := opening(s.URL + "/hang")
	hang.Timeout = 2 * time.Second
	if result := attempt(t, g, hang); !strings.Contains(result.Failure, "time") {
		t.Errorf("a page that hangs gave %+v", result)
	}
	flood := opening(s.URL + "/flood")
	flood.MaxRequests = 10
	if result := attempt(t, g, flood); !strings.Contains(result.Failure, "too many requests") || len(s.seen("GET /call")) > 9 {
		t.Errorf("a page that floods gave %q, and the site saw %q", result.Failure, s.lines())
	}
	wantText(t, run(t, g, opening(s.URL+"/busy")), "ticktick")
}

func TestASpentBudgetAndACancelAreErrors(t *testing.T) {
	s := newSite(t, map[string]string{"/": `<script>fetch("/one").then(() => fetch("/two"))</script>`})
	port, g := browsertest.Chromium(t), newGate(t, scanOf(s.URL))
	g.LimitRequests(2)
	result, err := port.Run(t.Context(), g, opening(s.URL))
	if !errors.Is(err, gate.ErrBudgetSpent) {
		t.Errorf("with a spent budget the error is %v", err)
	}
	wantRequest(t, result, "GET", s.URL+"/one")

	cancelled := errors.New("cancelled by the user")
	ctx, cancel := context.WithCancelCause(t.Context())
	s.HandleFunc("/slow", func(http.ResponseWriter, *http.Request) { cancel(cancelled) })
	if _, err := port.Run(ctx, newGate(t, scanOf(s.URL)), opening(s.URL+"/slow")); !errors.Is(err, cancelled) {
		t.Errorf("after a cancel the error is %v", err)
	}
}

func TestAProgramThatIsNoBrowserIsUnavailable(t *testing.T) {
	port := chromium.New(filepath.Join(t.TempDir(), "missing"), chromium.Options{})
	defer port.Close()
	s := newSite(t, nil)
	if _, err := port.Run(t.Context(), newGate(t, scanOf(s.URL)), opening(s.URL)); !errors.Is(err, browser.ErrUnavailable) {
		t.Errorf("the error is %v", err)
	}
}

func TestFind(t *testing.T) {
	dir := t.TempDir()
	program, text := filepath.Join(dir, "google-chrome"), filepath.Join(dir, "notes")
	if err := errors.Join(os.WriteFile(program, nil, 0o700), os.WriteFile(text, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	for given, want := range map[string]string{"": program, program: program, "OFF": "", text: "error",
		dir: "error", filepath.Join(dir, "missing"): "error"} {
		got, err := chromium.Find(func(name string) string { return map[string]string{"PATH": dir, "ASSAY_BROWSER": given}[name] })
		if err != nil {
			got = "error"
		}
		if got != want {
			t.Errorf("with %q it found %q, want %q", given, got, want)
		}
	}
}
