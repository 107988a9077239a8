package chromium

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"assay/internal/scanner/browser"
	"assay/internal/scanner/gate/session"
)

// knownCookies are the names and values that came from the session or passed
// the gate. Any other cookie in the profile was set by a script.
type knownCookies struct {
	pairs sync.Map
	// closed is set once controls are activated. A cookie that one sets is a choice, such as a folded
	// menu, which an application may save for the user. So it is neither sent nor kept.
	closed atomic.Bool
}

func (k *knownCookies) add(name, value string) { k.pairs.Store(name+"="+strings.Trim(value, `"`), nil) }

func (k *knownCookies) has(name, value string) bool {
	_, known := k.pairs.Load(name + "=" + strings.Trim(value, `"`))
	return known
}

func (k *knownCookies) observe(reply http.Header) {
	for _, line := range reply.Values("Set-Cookie") {
		if set, err := http.ParseSetCookie(line); err == nil {
			k.add(set.Name, set.Value)
		}
	}
}

// permitted gives the pairs of a Cookie header that may be sent.
func (k *knownCookies) permitted(header string) string {
	if !k.closed.Load() {
		return header
	}
	return strings.Join(slices.DeleteFunc(strings.Split(header, "; "), func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		return !k.has(name, value)
	}), "; ")
}

// seedCookies lets scripts read the session's cookies. The gate sends them whether or not the profile took them.
func (t *tab) seedCookies(ctx context.Context) error {
	for _, c := range t.gate.Session().Cookies() {
		t.traffic.cookies.add(c.Name, c.Value)
		param := &network.CookieParam{Name: c.Name, Value: c.Value, Path: c.Path, Secure: c.Secure, Domain: c.Host}
		if c.Subdomains {
			param.Domain = "." + c.Host
		}
		// One at a time, since a cookie that Chromium dislikes fails its whole batch.
		batch := storage.SetCookiesParams{Cookies: []*network.CookieParam{param}, BrowserContextID: t.profile}
		_ = command(t.process.browser, storage.SetCookies, batch)(ctx)
	}
	return ctx.Err()
}

// keepCookies gives the session the cookies that scripts set. It asks the
// process and not the page, so it works after a page has hung.
func (t *tab) keepCookies() {
	held := t.traffic.cookies.closed.Load()
	ctx, cancel := context.WithTimeout(t.process.ctx, closeTimeout)
	defer cancel()
	profile, err := cdp.Call(ctx, t.process.browser, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: t.profile})
	if err != nil {
		return
	}
	var set []session.Cookie
	for _, c := range profile.Cookies {
		host, subdomains := strings.CutPrefix(c.Domain, ".")
		if c.Name == "" || c.HTTPOnly || t.traffic.cookies.has(c.Name, c.Value) {
			continue
		}
		if t.record.addCookie(browser.ScriptCookie{Name: c.Name, Held: held}); !held {
			t.traffic.cookies.add(c.Name, c.Value)
			set = append(set, session.Cookie{
				Host: strings.Trim(host, "[]"), Subdomains: subdomains, Path: c.Path, Name: c.Name, Value: c.Value, Secure: c.Secure,
			})
		}
	}
	t.gate.Session().Restore(set)
}
