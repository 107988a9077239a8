package api_test

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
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
		for _, text := range []string{reporttest.Target, "Acme &lt;script&gt;", "#c2185b", "Technical", "/v1/files/"} {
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
