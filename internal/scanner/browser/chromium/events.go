package chromium

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"assay/internal/scanner/browser"
	"assay/internal/scanner/browser/proxy"
)

// navigating is the activity between a page's wish to leave and the outcome.
const navigating = "navigating"

// observe gets the tab's events in order. It must not wait for the browser.
func (t *tab) observe(event any) {
	switch e := event.(type) {
	case *fetch.EventRequestPaused:
		t.traffic.noteUse(e.Request.URL, resourceUse{kind: e.ResourceType, top: t.isTop(e.FrameID)})
		t.answer(command(t.session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID}))
	case *fetch.EventAuthRequired:
		params := fetch.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: t.credentialsFor(e.AuthChallenge)}
		t.answer(command(t.session, fetch.ContinueWithAuth, params))
	case *page.EventJavascriptDialogOpening:
		// A confirm or prompt is answered with no.
		leave := e.Type == page.DialogTypeBeforeunload
		t.answer(command(t.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: leave}))
	case *runtime.EventBindingCalled:
		t.takeReport(e.Payload)
	case *page.EventNavigatedWithinDocument:
		t.record.addRoute(e.URL)
	case *page.EventWindowOpen:
		t.noteWindow(e.URL)
	case *inspector.EventTargetCrashed:
		t.traffic.end(errCrashed)
	default:
		t.followActivity(event)
	}
}

// followActivity learns of requests from the page's side, where they are
// ordered with the answers to scripts. They reach the proxy only later.
func (t *tab) followActivity(event any) {
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		t.activity.begin(string(e.RequestID), e.Request.Method, e.Request.URL, e.Type)
	case *network.EventResponseReceived:
		// These finish only when a script reads them, if ever.
		if e.Type == network.ResourceTypeFetch || e.Type == network.ResourceTypeMedia {
			t.activity.end(string(e.RequestID))
		}
	case *network.EventLoadingFinished:
		t.activity.end(string(e.RequestID))
	case *network.EventLoadingFailed:
		t.activity.end(string(e.RequestID))
		if e.Type == network.ResourceTypeDocument {
			t.activity.end(navigating)
		}
	case *network.EventWebSocketCreated:
		t.activity.begin(string(e.RequestID), http.MethodGet, e.URL, network.ResourceTypeWebSocket)
	case *network.EventWebSocketHandshakeResponseReceived:
		t.activity.end(string(e.RequestID))
	case *network.EventWebSocketClosed:
		t.activity.end(string(e.RequestID))
	case *page.EventFrameRequestedNavigation:
		if t.isTop(e.FrameID) && e.Disposition == page.ClientNavigationDispositionCurrentTab {
			t.activity.begin(navigating, http.MethodGet, e.URL, network.ResourceTypeOther)
			if trace := t.traffic.tracer.Load(); trace != nil && e.Reason == page.ClientNavigationReasonScriptInitiated {
				trace.noteDeparture(e.URL)
			}
		}
	case *page.EventFrameStoppedLoading:
		if t.isTop(e.FrameID) {
			t.activity.end(navigating)
		}
	case *page.EventFrameNavigated:
		if t.isTop(e.Frame.ID) {
			t.activity.forget()
		}
	}
}

func (t *tab) isTop(frame cdp.FrameID) bool { return string(frame) == string(t.session.TargetID) }

// answer sends a command that fails only when its request, dialog or tab is gone.
func (t *tab) answer(do step) {
	go func() { _ = do(t.ctx) }()
}

// credentialsFor answers only the proxy. The gate answers for the target.
func (t *tab) credentialsFor(challenge *fetch.AuthChallenge) *fetch.AuthChallengeResponse {
	if challenge.Source != fetch.AuthChallengeSourceProxy {
		return &fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseCancelAuth}
	}
	return &fetch.AuthChallengeResponse{
		Response: fetch.AuthChallengeResponseResponseProvideCredentials, Username: proxy.Username, Password: t.proxyPassword,
	}
}

// takeReport reads what a hook passed to report in page/core.js. A page can forge one.
func (t *tab) takeReport(payload string) {
	var report struct{ Kind, Page, Value string }
	if json.Unmarshal([]byte(payload), &report) != nil {
		return
	}
	switch report.Kind {
	case "listener":
		t.record.addListener(browser.Listener{Page: report.Page, Source: report.Value})
	case "window":
		t.noteWindow(report.Value)
	default:
		if trace := t.traffic.tracer.Load(); trace != nil {
			trace.take(report.Kind, report.Value)
		}
	}
}

// noteWindow records the address of a window that was not opened.
func (t *tab) noteWindow(address string) {
	if isWeb(address) {
		t.record.addRequest(browser.Request{Purpose: browser.Navigation, Method: http.MethodGet, URL: address, Label: t.traffic.cause().label})
	}
}

func isWeb(address string) bool {
	return strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://")
}
