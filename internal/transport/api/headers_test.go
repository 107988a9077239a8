package api_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"assay/internal/devtools/reporttest"
	"assay/internal/transport/api"
)

func TestOnlyRepliesOverHTTPSAskToStayOnIt(t *testing.T) {
	handler := api.Handler(reporttest.New(t).Service)
	for address, want := range map[string]bool{"https://assay.test/healthz": true, "http://assay.test/healthz": false} {
		reply := httptest.NewRecorder()
		handler.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, address, nil))
		if header := reply.Header(); (header.Get("Strict-Transport-Security") != "") != want || header.Get("Cache-Control") != "no-store" {
			t.Errorf("%s answered with %v", address, header)
		}
	}
}
