package dashboardtest

import (
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assay/internal/platform/ids"
	"assay/internal/platform/porttest"
)

// SessionCookie is the name of the session's cookie over plain HTTP. Over HTTPS it has a prefix.
const SessionCookie = "assay_session"

// Client is a browser that keeps cookies and follows no redirect. It is for one goroutine.
type Client struct {
	// Cookies and Header go with every request.
	Cookies map[string]string
	Header  http.Header
	// Transport is http.DefaultTransport unless it is replaced.
	Transport http.RoundTripper

	t    testing.TB
	base string
}

// Reply is an answer, read.
type Reply struct {
	Status         int
	Location, Body string
	Header         http.Header
}

// NewClient browses the dashboard at base, as a stranger if sessionSecret is "".
func NewClient(t testing.TB, base, sessionSecret string) *Client {
	c := &Client{Cookies: map[string]string{}, Header: http.Header{"Accept": {"text/html"}},
		Transport: http.DefaultTransport, t: t, base: base}
	if sessionSecret != "" {
		c.Cookies[c.sessionCookie()] = sessionSecret
	}
	return c
}

func (c *Client) sessionCookie() string {
	if strings.HasPrefix(c.base, "https:") {
		return "__Host-" + SessionCookie
	}
	return SessionCookie
}

// Get asks for a page.
func (c *Client) Get(path string) Reply {
	c.t.Helper()
	return c.do(http.MethodGet, path, nil)
}

// Post sends a form, with the session's csrf_token unless the form has one.
func (c *Client) Post(path string, form url.Values) Reply {
	c.t.Helper()
	sent := url.Values{"csrf_token": {ids.Digest("form", c.Cookies[c.sessionCookie()])}}
	maps.Copy(sent, form)
	return c.do(http.MethodPost, path, strings.NewReader(sent.Encode()))
}

func (c *Client) do(method, path string, form io.Reader) Reply {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.base+path, form)
	porttest.OK(c.t, err)
	request.Header = c.Header.Clone()
	if form != nil {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	for name, value := range c.Cookies {
		request.AddCookie(&http.Cookie{Name: name, Value: value})
	}
	response, err := c.Transport.RoundTrip(request)
	porttest.OK(c.t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	porttest.OK(c.t, err)
	for _, cookie := range response.Cookies() {
		if c.Cookies[cookie.Name] = cookie.Value; cookie.MaxAge < 0 {
			delete(c.Cookies, cookie.Name)
		}
	}
	return Reply{Status: response.StatusCode, Location: response.Header.Get("Location"), Body: string(body), Header: response.Header}
}
