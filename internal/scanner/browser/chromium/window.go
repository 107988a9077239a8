package chromium

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdpruntime "github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"assay/internal/scanner/browser"
	"assay/internal/scanner/browser/proxy"
	"assay/internal/scanner/gate"
)

const (
	windowRequests = 5000
	windowPoll     = 200 * time.Millisecond
)

// NewRecorder gives a recorder that opens a window on the user's display, or says what is missing for one. It starts no process.
func NewRecorder(getenv func(string) string) (browser.Recorder, error) {
	path, err := Find(getenv)
	switch {
	case err != nil:
		return nil, err
	case path == "", strings.Contains(filepath.Base(path), "headless"):
		return nil, fmt.Errorf("recording needs Chromium or Chrome with a window: install one, or set %s to its path", Variable)
	case runtime.GOOS != "darwin" && runtime.GOOS != "windows" && getenv("DISPLAY") == "" && getenv("WAYLAND_DISPLAY") == "":
		return nil,
			errors.New("recording needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set: record on a desktop, and copy the file")
	}
	return func(ctx context.Context, g *gate.Gate, address string) ([]browser.Gesture, error) {
		p, err := launch{path: path, display: getenv}.start(ctx)
		if err != nil {
			return nil, fmt.Errorf("the browser could not open a window; check that the display works: %w", err)
		}
		defer p.stop()
		return recordIn(ctx, p, g, address)
	}, nil
}

// windowOptions leave the process as confined as a job's, but for the display.
func windowOptions(getenv func(string) string, home string, user *account) []chromedp.ExecAllocatorOption {
	// The process has another HOME, and may be another user's.
	authority := cmp.Or(getenv("XAUTHORITY"), filepath.Join(getenv("HOME"), ".Xauthority"))
	if user != nil {
		cookies, err := os.ReadFile(authority)
		if own := filepath.Join(home, ".Xauthority"); err == nil && os.WriteFile(own, cookies, 0o600) == nil && user.own(own) == nil {
			authority = own
		}
	}
	options := []chromedp.ExecAllocatorOption{
		chromedp.Flag("headless", false), chromedp.Flag("disable-software-rasterizer", false), chromedp.Flag("ozone-platform-hint", "auto"),
		chromedp.Env("XAUTHORITY=" + authority),
	}
	for _, name := range []string{"DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "XDG_SESSION_TYPE"} {
		if value := getenv(name); value != "" {
			options = append(options, chromedp.Env(name+"="+value))
		}
	}
	return options
}

func recordIn(ctx context.Context, p *process, g *gate.Gate, address string) ([]browser.Gesture, error) {
	working, end := context.WithCancelCause(ctx)
	traffic := newTraffic(g, newRecorder(), new(Cache).forUser(g.Session()), windowRequests, end)
	windowProxy, err := proxy.Start(working, traffic)
	if err != nil {
		end(err)
		return nil, err
	}
	defer windowProxy.Close()
	defer end(nil)
	t, err := openTab(working, p, windowProxy, traffic, "")
	if err != nil {
		return nil, err
	}
	defer t.close()
	var seen gestures
	if err := t.showAlone(working, address, &seen); err != nil {
		return nil, err
	}
	traffic.setCause(cause{label: "Sign in"})
	for open := true; ; open = t.isOpen() {
		list, problem := seen.read()
		switch unloaded := traffic.loadFailure(); {
		case problem != "":
			return nil, problem
		case unloaded != "":
			return nil, fmt.Errorf("%w. If the login goes to an identity provider, name it with --login-origin", unloaded)
		case !open:
			return list, nil
		}
		select {
		case <-working.Done():
			return nil, context.Cause(working)
		case <-time.After(windowPoll):
		}
	}
}

// showAlone begins to load a page whose gestures are seen, and closes the empty window with which the process started.
func (t *tab) showAlone(ctx context.Context, address string, seen *gestures) error {
	others, err := chromedp.Targets(t.process.ctx)
	if err != nil {
		return err
	}
	for _, other := range others {
		if other.Type == "page" && other.TargetID != t.session.TargetID {
			_ = command(t.process.browser, target.CloseTarget, target.CloseTargetParams{TargetID: other.TargetID})(ctx) // It is only in the way.
		}
	}
	if err := chromedp.Listen(t.ctx, seen.observe); err != nil {
		return err
	}
	if err := command(t.session, cdpruntime.AddBinding, cdpruntime.AddBindingParams{Name: gestureBinding})(ctx); err != nil {
		return err
	}
	return t.navigate(ctx, address)
}

func (t *tab) isOpen() bool {
	_, err := cdp.Call(t.process.ctx, t.process.browser, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: t.session.TargetID})
	return err == nil
}
