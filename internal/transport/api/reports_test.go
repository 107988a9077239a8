package api_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"assay/internal/devtools/reporttest"
	"assay/internal/domain/report"
	"assay/internal/platform"
	"assay/internal/platform/porttest"
	"assay/internal/transport/api"
	"assay/internal/transport/api/wire"
)

func get(f *reporttest.Fixture, address string) *httptest.ResponseRecorder {
	return serve(f, httptest.NewRequest(http.MethodGet, address, nil))
}

func serve(f *reporttest.Fixture, request *http.Request) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	api.HandlerAs(f.Service, f.Owner).ServeHTTP(reply, request)
	return reply
}

func TestALargeReportComesByALinkThatExpires(t *testing.T) {
	f := reporttest.New(t)
	download := func(size int) *httptest.ResponseRecorder {
		f.Produce = reporttest.Producing(make([]byte, size))
		return get(f, "/v1/reports/"+f.Generate(report.Request{}).ID+"/download")
	}
	if reply := download(report.MaxInline); reply.Body.Len() != report.MaxInline {
		t.Errorf("at the limit: %d with %d bytes", reply.Code, reply.Body.Len())
	}
	redirect := download(report.MaxInline + 1)
	if redirect.Code != http.StatusFound {
		t.Fatalf("above the limit: %d", redirect.Code)
	}
	link := redirect.Header().Get("Location")
	if reply := get(f, link); reply.Body.Len() != report.MaxInline+1 || reply.Header().Get("Content-Type") != "application/pdf" {
		t.Errorf("the link gives %d bytes with %v", reply.Body.Len(), reply.Header())
	}
	if f.Time.Advance(platform.LinkLifetime); get(f, link).Code != http.StatusNotFound {
		t.Error("the link does not expire")
	}
}

func TestAddressesBeginWithThePublicOneOrTheRequests(t *testing.T) {
	f := reporttest.New(t)
	id := f.Generate(report.Request{}).ID
	for _, c := range []struct{ public, forwarded, want string }{
		{"", "", "http://inner.test:8080"}, {"", "https", "https://inner.test:8080"},
		{"https://public.test/assay", "http", "https://public.test/assay"},
	} {
		f.PublicURL, f.Reports.PublicURL = c.public, c.public
		request := httptest.NewRequest(http.MethodGet, "http://inner.test:8080/v1/reports/"+id, nil)
		request.Header.Set("X-Forwarded-Proto", c.forwarded)
		var reply wire.Envelope[wire.ReportDetail]
		porttest.OK(t, json.Unmarshal(serve(f, request).Body.Bytes(), &reply))
		if reply.Data.DownloadURL != c.want+"/v1/reports/"+id+"/download" ||
			!strings.HasPrefix(reply.Data.PresignedURL, c.want+platform.LinkPath) {
			t.Errorf("%+v gives %s and %s", c, reply.Data.DownloadURL, reply.Data.PresignedURL)
		}
	}
}
