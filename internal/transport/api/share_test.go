package api_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/faulty"
	"assay/internal/devtools/reporttest"
	"assay/internal/domain/report"
	"assay/internal/domain/report/share"
	"assay/internal/platform/porttest"
)

func branded(t *testing.T) *reporttest.Fixture {
	f := reporttest.New(t)
	porttest.Must(f.Reports.SetBranding(t.Context(), f.Owner, report.Branding{CompanyName: "Acme <script>", PrimaryColor: "#C2185B"}))
	return f
}

func newLink(f *reporttest.Fixture, request share.Request) share.Issued {
	return porttest.Must(f.Shares.Create(f.T.Context(), f.Owner, f.Generate(report.Request{}).ID, request))
}

func post(f *reporttest.Fixture, address string, form url.Values) *httptest.ResponseRecorder {
	request := httptest.NewRequest(http.MethodPost, address, strings.NewReader(form.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return serve(f, request)
}

func TestEveryDeadLinkGivesTheSameReply(t *testing.T) {
	f, ctx := branded(t), t.Context()
	expired, revoked, deleted := newLink(f, share.Request{ExpiresIn: "1m"}), newLink(f, share.Request{}), newLink(f, share.Request{})
	f.Reports.Retention = time.Minute
	ofExpiredReport := newLink(f, share.Request{})
	porttest.OK(t, f.Shares.Revoke(ctx, f.Owner, revoked.ReportID, revoked.ID))
	porttest.OK(t, f.Reports.Delete(ctx, f.Owner, deleted.ReportID))
	f.Time.Advance(time.Minute)

	lasting := func(reply *httptest.ResponseRecorder) http.Header {
		maps.DeleteFunc(reply.Header(), func(name string, _ []string) bool {
			return name == "X-Request-Id" || strings.HasPrefix(name, "X-Ratelimit")
		})
		return reply.Header()
	}
	unknown := get(f, share.Path+"unknown")
	for _, link := range []share.Issued{expired, revoked, deleted, ofExpiredReport} {
		for _, reply := range []*httptest.ResponseRecorder{get(f, link.URL), post(f, link.URL, nil)} {
			if reply.Code != http.StatusNotFound || reply.Body.String() != unknown.Body.String() ||
				!maps.EqualFunc(lasting(reply), lasting(unknown), slices.Equal) {
				t.Errorf("%+v gives %d %v\n%s", link, reply.Code, reply.Header(), reply.Body)
			}
		}
	}
}

func TestOnlyTheOpenPageTellsOfTheReport(t *testing.T) {
	f := branded(t)
	link := newLink(f, share.Request{PasswordProtected: true})
	open := post(f, link.URL, url.Values{"password": {link.Password}})
	for _, reply := range []*httptest.ResponseRecorder{open, get(f, link.URL), post(f, link.URL, url.Values{"password": {"wrong"}})} {
		for _, text := range []string{reporttest.Target, "Acme &lt;script&gt;", "#c2185b", "Technical", "/file?pass="} {
			if strings.Contains(reply.Body.String(), text) != (reply == open) {
				t.Errorf("about %q, this page is wrong:\n%s", text, reply.Body)
			}
		}
		for name, want := range map[string]string{
			"Content-Security-Policy": "default-src 'none'", "Referrer-Policy": "no-referrer", "Cache-Control": "no-store",
			"X-Robots-Tag": "noindex",
		} {
			if !strings.HasPrefix(reply.Header().Get(name), want) {
				t.Errorf("%s is %q", name, reply.Header().Get(name))
			}
		}
	}
}

func TestThePageAnswersEveryAddressAlike(t *testing.T) {
	f := branded(t)
	link := newLink(f, share.Request{AllowedDomains: []string{"allowed.test"}})
	allowed, other := post(f, link.URL, url.Values{"email": {"ann@allowed.test"}}), post(f, link.URL, url.Values{"email": {"ann@other.test"}})
	if allowed.Code != other.Code || strings.ReplaceAll(allowed.Body.String(), "@allowed.test", "@other.test") != other.Body.String() {
		t.Errorf("the pages differ:\n%s\n%s", allowed.Body, other.Body)
	}
	f.RunJobs()
	code := strings.TrimSpace(strings.Split(f.Sent[0].Text, "\n")[2])
	if reply := post(f, link.URL,
		url.Values{"email": {"ann@allowed.test"}, "code": {code}}); !strings.Contains(reply.Body.String(), "Download PDF") {
		t.Errorf("the code gives %s", reply.Body)
	}
}

func TestRefusalsArePagesAndLogNoToken(t *testing.T) {
	f := branded(t)
	link := newLink(f, share.Request{PasswordProtected: true})
	var throttled *httptest.ResponseRecorder
	for range 11 {
		throttled = post(f, link.URL, url.Values{"password": {"wrong"}})
	}
	if throttled.Code != http.StatusTooManyRequests || throttled.Header().Get("Retry-After") == "" {
		t.Errorf("the eleventh guess gives %d %v", throttled.Code, throttled.Header())
	}
	f.Faults.Use(func(string) faulty.Fault { return faulty.Before })
	if broken := get(f, link.URL); broken.Code != http.StatusInternalServerError ||
		!strings.Contains(broken.Body.String(), "<h1>Something went wrong") {
		t.Errorf("a fault gives %d %s", broken.Code, broken.Body)
	}
	if log := f.Log.String(); !strings.Contains(log, "request failed") || strings.Contains(log, strings.TrimPrefix(link.URL, share.Path)) {
		t.Errorf("the log is:\n%s", log)
	}
}

var downloadButton = regexp.MustCompile(`class="button" href="([^"]+)"`)

func TestADownloadEndsWithItsLink(t *testing.T) {
	for _, protected := range []bool{false, true} {
		for _, size := range []int{10, report.MaxInline + 1} {
			f := reporttest.New(t)
			f.Produce = reporttest.Producing(make([]byte, size))
			link := newLink(f, share.Request{PasswordProtected: protected})
			button := downloadButton.FindStringSubmatch(post(f, link.URL, url.Values{"password": {link.Password}}).Body.String())[1]
			if file := get(f, button); file.Code != http.StatusOK || file.Body.Len() != size {
				t.Errorf("the button gives %d with %d bytes, want %d", file.Code, file.Body.Len(), size)
			}
			porttest.OK(t, f.Shares.Revoke(t.Context(), f.Owner, link.ReportID, link.ID))
			expectTheWayBack(t, get(f, button), link)
		}
	}
}

func expectTheWayBack(t *testing.T, reply *httptest.ResponseRecorder, link share.Issued) {
	t.Helper()
	if reply.Code != http.StatusFound || !strings.HasSuffix(reply.Header().Get("Location"), link.URL) {
		t.Errorf("got %d %v, want to be sent to the link's page", reply.Code, reply.Header())
	}
}

func TestAProtectedFileNeedsAFreshPassOfItsOwnLink(t *testing.T) {
	f := reporttest.New(t)
	link, other := newLink(f, share.Request{PasswordProtected: true}), newLink(f, share.Request{PasswordProtected: true})
	button := downloadButton.FindStringSubmatch(post(f, link.URL, url.Values{"password": {link.Password}}).Body.String())[1]
	expectTheWayBack(t, get(f, link.URL+share.FilePath), link)
	expectTheWayBack(t, get(f, strings.Replace(button, link.URL, other.URL, 1)), other)
	f.Time.Advance(share.PassLifetime)
	expectTheWayBack(t, get(f, button), link)
}

func TestVisitorsBehindATrustedProxyAreLimitedOneByOne(t *testing.T) {
	f := reporttest.New(t)
	link := newLink(f, share.Request{PasswordProtected: true})
	answer := func(visitor, password string) int {
		request := httptest.NewRequest(http.MethodPost, link.URL, strings.NewReader(url.Values{"password": {password}}.Encode()))
		request.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "X-Forwarded-For": {visitor}}
		request.RemoteAddr = "10.0.0.2:4000"
		return serve(f, request).Code
	}
	f.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}
	for n := range 70 { // which is past the limit on requests too
		answer(fmt.Sprintf("198.51.100.%d, 192.0.2.9", n), "wrong")
	}
	stranger, reader := answer("192.0.2.9", link.Password), answer("192.0.2.1", link.Password)
	if stranger != http.StatusTooManyRequests || reader != http.StatusOK {
		t.Errorf("the guesser gets %d, and another visitor %d", stranger, reader)
	}
}
