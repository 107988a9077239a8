package monitor

import (
	"context"
	"net/http"
	"testing"

	"assay/internal/scanner/endpoint"
)

// site answers members and strangers each with one page.
type site struct{ loggedIn, anonymous *endpoint.Response }

func (s *site) Send(_ context.Context, req endpoint.Request) (*endpoint.Response, error) {
	if req.Anonymous {
		return s.anonymous, nil
	}
	return s.loggedIn, nil
}

func reply(status int, body string) *endpoint.Response {
	return &endpoint.Response{Status: status,
		Header: http.Header{"Content-Type": {"text/html"}, "Location": {"/users/sign_in"}}, Body: []byte(body)}
}

func TestWatch(t *testing.T) {
	loggedIn := reply(http.StatusOK, `Hello <a href="/logout">bye</a>`)
	for name, c := range map[string]struct {
		anonymous    *endpoint.Response
		worked, lost bool
	}{
		"401":                {reply(http.StatusUnauthorized, ""), true, true},
		"redirect":           {reply(http.StatusFound, ""), true, true},
		"login form":         {reply(http.StatusOK, `<input type=password> logout`), true, true},
		"no logout link":     {reply(http.StatusOK, "Hello"), true, true},
		"only other content": {reply(http.StatusOK, "Hi, logout"), true, true},
		"the same page":      {loggedIn, false, false},
	} {
		target := &site{loggedIn, c.anonymous}
		w := NewWatch(target, State{})
		if _, err := w.Send(t.Context(), endpoint.Request{Method: http.MethodGet, URL: "http://shop.invalid/"}); err != nil {
			t.Fatal(err)
		}
		target.loggedIn = reply(http.StatusBadGateway, "")
		if w.Recheck(t.Context()); w.State().Worked() != c.worked || w.State().Lost {
			t.Errorf("%s, before the loss: %+v", name, w.State())
		}
		target.loggedIn = c.anonymous
		if w.Recheck(t.Context()); w.State().Lost != c.lost {
			t.Errorf("%s, after the loss: %+v", name, w.State())
		}
	}
}

func TestOnlyOtherPagesDemandALogin(t *testing.T) {
	redirect := reply(http.StatusFound, "")
	if !DemandsLogin("http://auth.invalid/account", redirect) || DemandsLogin("http://shop.invalid/login", redirect) {
		t.Error("a redirect to the login page was misread")
	}
}
