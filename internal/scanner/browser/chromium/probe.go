package chromium

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"assay/internal/scanner/browser"
)

// probe loads a page with the probe's values in place, and records its trace.
func (t *tab) probe(ctx context.Context, p browser.Probe) error {
	if !isWeb(p.URL) || len(p.Markers) == 0 {
		return failure("the probe lacks an http or https URL, or a marker")
	}
	if t.declineRoute(p.URL) != nil {
		t.record.addTrace(browser.Trace{})
		return nil
	}
	// The last page must not see this probe, nor stay because only the fragment differs.
	if t.traffic.tracer.Load() != nil || t.opened != "" {
		if err := t.navigate(ctx, "about:blank"); err != nil {
			return err
		}
	}
	encoded, err := json.Marshal(p)
	if err != nil {
		return err
	}
	injected, err := cdp.Call(ctx, t.session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: fmt.Sprintf(`window[Symbol.for(%q)]("arm", [%s])`, bindingName, encoded),
	})
	if err != nil {
		return err
	}
	trace := &tracer{markers: p.Markers}
	t.traffic.tracer.Store(trace)
	t.traffic.setCause(cause{})
	t.activity.forget()
	navigation := page.NavigateParams{URL: p.URL}
	if p.Referrer != "" {
		navigation.Referrer, navigation.ReferrerPolicy = p.Referrer, page.ReferrerPolicyUnsafeURL
	}
	reply, err := cdp.Call(ctx, t.session, page.Navigate, navigation)
	if err != nil {
		return err
	}
	loaded := reply.ErrorText == "" && !reply.IsDownload
	if loaded {
		if err := t.exercise(ctx, p); err != nil {
			return err
		}
	}
	t.record.addTrace(trace.finish(loaded))
	return command(t.session, page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams(injected))(ctx)
}

// exercise takes a loading page through all that may set its probe off.
func (t *tab) exercise(ctx context.Context, p browser.Probe) error {
	if err := t.waitUntilIdle(ctx, afterLoading); err != nil {
		return err
	}
	t.traffic.setCause(cause{stayOnPage: true, dropMessages: true, readOnly: true})
	if p.Typed != "" {
		if err := t.trigger(ctx, p.URL, p.Typed); err != nil {
			return err
		}
	}
	if p.Message != "" {
		if _, err := call[none](ctx, t, "post", p.Message); fatal(err) != nil {
			return err
		}
		if err := t.waitUntilIdle(ctx, afterControl); err != nil {
			return err
		}
	}
	if _, err := call[none](ctx, t, "inspect"); fatal(err) != nil {
		return err
	}
	if err := t.trigger(ctx, p.URL, ""); err != nil {
		return err
	}
	_, err := call[none](ctx, t, "disarm")
	return fatal(err)
}

// trigger types text into the page's fields or, with none, sets off the
// elements that hold a probe. It leaves alone what the write policy refuses.
func (t *tab) trigger(ctx context.Context, address, text string) error {
	controls, err := call[[][]string](ctx, t, "triggers", text)
	if len(controls) == 0 {
		return fatal(err)
	}
	for i, words := range controls {
		if t.decline(address, words) != nil {
			continue
		}
		if _, err := call[none](ctx, t, "trigger", i); fatal(err) != nil {
			return err
		}
	}
	return t.waitUntilIdle(ctx, afterControl)
}
