package api_test

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"assay/internal/devtools/reporttest"
	"assay/internal/transport/api"
)

func TestEachRouteIsServedByItsOwnGroupAlone(t *testing.T) {
	s := reporttest.New(t).Service
	handlers := map[api.Group]http.Handler{
		api.Scans: api.ScansHandler(s), api.Findings: api.FindingsHandler(s), api.Reports: api.ReportsHandler(s),
		api.Share: api.ShareHandler(s), api.Account: api.AccountHandler(s),
	}
	variable := regexp.MustCompile(`\{\w+\}`)
	for _, operation := range api.Operations() {
		for group, handler := range handlers {
			request := httptest.NewRequestWithContext(t.Context(), operation.Method, variable.ReplaceAllString(operation.Path, "x"), nil)
			handler.ServeHTTP(httptest.NewRecorder(), request)
			if served := strings.HasSuffix(request.Pattern, " "+operation.Path); served != (group == operation.Group) {
				t.Errorf("%s %s belongs to %s, and %s matches it with %q", operation.Method, operation.Path, operation.Group, group, request.Pattern)
			}
		}
	}
}
