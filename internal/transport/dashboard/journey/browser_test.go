//go:build !race

package journey

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/platform/porttest"
	"assay/internal/scanner/browser/chromium"
)

var shots = flag.String("shots", "", "a folder in which to leave a picture of each page")

// tab is a browser that reaches only loopback.
type tab struct {
	*testing.T
	ctx  context.Context
	base string

	mu       sync.Mutex
	problems []string
}

func openTab(t *testing.T, base string) *tab {
	t.Helper()
	slow.Test(t)
	path := porttest.Must(chromium.Find(os.Getenv))
	if path == "" {
		t.Skipf("this test needs Chromium: install it, or set %s to its path", chromium.Variable)
	}
	// The limit only keeps a broken test from hanging.
	limited, expire := context.WithTimeout(context.Background(), 8*time.Minute)
	allocator, release := chromedp.NewExecAllocator(limited, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.NoSandbox, chromedp.DisableGPU, chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	ctx, cancel := chromedp.NewContext(allocator)
	t.Cleanup(func() { cancel(); release(); expire() })
	b := &tab{T: t, ctx: ctx, base: base}
	porttest.Must(chromedp.Call(ctx, log.Enable, cdp.Empty{}))
	porttest.OK(t, chromedp.Listen(ctx, b.hear))
	return b
}

func (b *tab) hear(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *log.EventEntryAdded:
		if e.Entry.Level == "error" {
			b.problems = append(b.problems, e.Entry.Text+" "+e.Entry.URL)
		}
	case *runtime.EventExceptionThrown:
		b.problems = append(b.problems, e.ExceptionDetails.Exception.Description)
	case *runtime.EventConsoleAPICalled:
		b.problems = append(b.problems, "console."+string(e.Type))
	case *page.EventJavascriptDialogOpening:
		if e.Type != page.DialogTypeConfirm {
			b.problems = append(b.problems, "a dialog said "+e.Message)
		}
		go func() {
			_, _ = chromedp.Call(b.ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
		}()
	}
}

// consoleErrors gives those since it was last asked.
func (b *tab) consoleErrors() (problems []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	problems, b.problems = b.problems, nil
	return problems
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	porttest.OK(b, chromedp.Do(b.ctx, steps...))
}

func (b *tab) open(path string) {
	b.Helper()
	b.do(chromedp.Navigate(b.base + path))
}

// evaluate takes a script in which each %s is an argument, as a string literal.
func evaluate[T any](b *tab, script string, args ...string) (T, error) {
	literals := make([]any, len(args))
	for i, arg := range args {
		literals[i] = string(porttest.Must(json.Marshal(arg)))
	}
	if len(args) > 0 {
		script = fmt.Sprintf(script, literals...)
	}
	return chromedp.Run(b.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
}

func (b *tab) text(selector string) string {
	text, _ := evaluate[string](b, `document.querySelector(%s)?.innerText ?? ""`, selector) // A page that is being left has none.
	return text
}

// see waits until the page says something, without loading it again.
func (b *tab) see(words string) {
	b.Helper()
	harness.Eventually(b, "the page says "+words, func() bool {
		porttest.OK(b, b.ctx.Err())
		seen, _ := evaluate[bool](b, `document.readyState == "complete" && document.body.innerText.includes(%s)`, words)
		return seen
	})
}

// focus goes to the control that a person would find by these words.
func (b *tab) focus(words string) {
	b.Helper()
	found, err := evaluate[bool](b, `{
		const words = %s, named = [...document.querySelectorAll("main a, main button, main label, main [aria-label], header a, header button")]
			.filter(e => e.checkVisibility() && (e.ariaLabel ?? e.innerText).trim().startsWith(words));
		const best = named.find(e => e.innerText.trim() == words) ?? named[0], control = best?.control ?? best;
		control?.focus();
		document.activeElement == control
	}`, words)
	if err != nil || !found {
		b.Fatalf("no control %q takes the keyboard (%v) on:\n%s", words, err, b.text("body"))
	}
}

// enter types into a field, chooses from a list by its first letters, or with a space ticks a box.
func (b *tab) enter(label, keys string) {
	b.Helper()
	b.focus(label)
	b.do(chromedp.KeyEvent(keys))
}

// press works a link or a button by keyboard, and waits for what the next page says.
func (b *tab) press(words, next string) {
	b.Helper()
	b.enter(words, "\r")
	b.see(next)
}

func (b *tab) emulate(width int64, scheme string) {
	b.Helper()
	b.do(chromedp.EmulateViewport(width, 800))
	porttest.Must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia,
		emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}))
}

func (b *tab) photograph(name string) {
	b.Helper()
	if *shots != "" {
		porttest.OK(b, os.WriteFile(filepath.Join(*shots, name+".png"), porttest.Must(chromedp.Run(b.ctx, chromedp.FullScreenshot(100))), 0o600))
	}
}
