package chromium

import (
	"context"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"assay/internal/scanner/browser/proxy"
	"assay/internal/scanner/gate"
)

const (
	setupTimeout = 30 * time.Second
	// closeTimeout is how long a healthy process may take to drop a context.
	closeTimeout = 10 * time.Second
)

// tab is the one page of a job, in a browser context of its own.
type tab struct {
	process *process
	profile cdp.BrowserContextID
	// ctx is the page's chromedp context, and detach ends it.
	ctx     context.Context
	detach  func()
	session *chromedp.Target

	gate     *gate.Gate
	traffic  *traffic
	record   *recorder
	activity *activity
	// proxyPassword answers the proxy's challenge, and is never shown to a page.
	proxyPassword string
	// opened is the address of the latest Open.
	opened string
}

func openTab(ctx context.Context, p *process, jobProxy *proxy.Proxy, traffic *traffic, marker string) (*tab, error) {
	ctx, cancel := context.WithTimeout(ctx, setupTimeout)
	defer cancel()
	created, err := cdp.Call(ctx, p.browser, target.CreateBrowserContext, target.CreateBrowserContextParams{
		// Without this entry, loopback addresses are reached directly.
		ProxyServer: jobProxy.URL(), ProxyBypassList: "<-loopback>",
	})
	if err != nil {
		return nil, err
	}
	t := &tab{
		process: p, profile: created.BrowserContextID, proxyPassword: jobProxy.Password,
		gate: traffic.gate, traffic: traffic, record: traffic.record, activity: traffic.activity,
	}
	t.ctx, t.detach = chromedp.NewContext(p.ctx, chromedp.WithExistingBrowserContext(t.profile), chromedp.WithDetachOnCancel())
	keep := context.AfterFunc(ctx, t.detach)
	err = chromedp.Do(t.ctx)
	if keep() && err == nil {
		t.session = chromedp.FromContext(t.ctx).Target
		err = t.prepare(ctx, marker)
	} else if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

// step is a protocol command whose result is not needed.
type step func(context.Context) error

func command[P, R any](to cdp.Session, c cdp.Command[P, R], params P) step {
	return func(ctx context.Context) error {
		_, err := cdp.Call(ctx, to, c, params)
		return err
	}
}

func (t *tab) prepare(ctx context.Context, marker string) error {
	hooks, err := pageScript(t.gate, marker)
	if err != nil {
		return err
	}
	if err := chromedp.Listen(t.ctx, t.observe); err != nil {
		return err
	}
	for _, do := range []step{
		// chromedp would mirror the whole document, which nothing here reads.
		command(t.session, css.Disable, cdp.Empty{}),
		command(t.session, dom.Disable, cdp.Empty{}),
		command(t.session, log.Disable, cdp.Empty{}),
		command(t.session, fetch.Enable, fetch.EnableParams{HandleAuthRequests: new(true)}),
		command(t.session, runtime.AddBinding, runtime.AddBindingParams{Name: bindingName}),
		command(t.session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: hooks}),
		command(t.process.browser, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
			Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: t.profile,
		}),
		t.seedCookies,
	} {
		if err := do(ctx); err != nil {
			return err
		}
	}
	return nil
}

// close drops the context, with any page that is stuck in it. A process that
// cannot do so is stopped, and the next job starts another.
func (t *tab) close() {
	ctx, cancel := context.WithTimeout(t.process.ctx, closeTimeout)
	defer cancel()
	if command(t.process.browser, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: t.profile})(ctx) != nil {
		t.process.stop()
	}
	t.detach()
}
