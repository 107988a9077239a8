package chromium

import (
	"cmp"
	"context"
	"strings"
	"time"

	"assay/internal/scanner/gate/session"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"assay/internal/scanner/browser"
)

// waitLimits bounds the wait for a page to go idle.
type waitLimits struct {
	// timer is the longest delay of a timer that is waited for.
	timer time.Duration
	// busy is how long the page may go on beginning new things.
	busy time.Duration
}

var (
	afterLoading = waitLimits{timer: 1500 * time.Millisecond, busy: 15 * time.Second}
	afterControl = waitLimits{timer: 500 * time.Millisecond, busy: 4 * time.Second}
)

// maxRounds bounds a chain in which each reply leads, after a pause, to another request.
const maxRounds = 12

func (t *tab) open(ctx context.Context, address string) error {
	if !isWeb(address) {
		return failure("the address is not an http or https URL")
	}
	if refusal := t.declineRoute(address); refusal != nil {
		return failure("the page was not opened, because " + refusal.Reason)
	}
	if err := t.load(ctx, address); err != nil {
		return err
	}
	t.opened = address
	return t.snapshot(ctx)
}

// load gives the tab a new document, even when only the fragment differs from the last.
func (t *tab) load(ctx context.Context, address string) error {
	t.traffic.setCause(cause{})
	t.activity.forget()
	if t.opened != "" && strings.Contains(address, "#") {
		if err := t.navigate(ctx, "about:blank"); err != nil {
			return err
		}
	}
	if err := t.navigate(ctx, address); err != nil {
		return err
	}
	return t.waitUntilIdle(ctx, afterLoading)
}

func (t *tab) navigate(ctx context.Context, address string) error {
	reply, err := cdp.Call(ctx, t.session, page.Navigate, page.NavigateParams{URL: address})
	switch {
	case err != nil:
		return err
	case reply.ErrorText != "" || reply.IsDownload:
		return cmp.Or(t.traffic.loadFailure(), "the address gave no page")
	default:
		return nil
	}
}

// waitUntilIdle waits until the page has no request pending and begins none while its
// scripts finish. A page that never goes idle is taken as it is.
func (t *tab) waitUntilIdle(ctx context.Context, p waitLimits) error {
	late := time.Now().Add(p.busy)
	for range maxRounds {
		before := t.activity.await(ctx, late)
		_, err := call[none](ctx, t, "idle", p.timer.Milliseconds())
		if fatal(err) != nil {
			return err
		}
		if after, _, _ := t.activity.state(); (err == nil && after == before) || time.Now().After(late) {
			break
		}
	}
	return nil
}

// snapshot records the page as it is.
func (t *tab) snapshot(ctx context.Context) error {
	seen, err := call[struct {
		Pages     []browser.Page
		Routes    []struct{ URL, Label string }
		Origin    string
		Storage   []session.Stored
		Libraries map[string]string
	}](ctx, t, "snapshot")
	if err != nil {
		return fatal(err)
	}
	for _, p := range seen.Pages {
		t.record.addPage(p)
	}
	for _, route := range seen.Routes {
		if t.decline(route.URL, append(routeWords(route.URL), route.Label)) == nil {
			t.record.addRoute(route.URL)
		}
	}
	t.record.setStorage(seen.Origin, seen.Storage)
	t.record.addLibraries(seen.Libraries)
	return nil
}
