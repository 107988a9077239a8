package nosql_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/injection/nosql"
)

func TestAValueThatMatchesNoRecordIsNeverWidened(t *testing.T) {
	for _, flawed := range []bool{true, false} {
		target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/people" {
				http.NotFound(w, r)
				return
			}
			query := r.URL.Query()
			if (!query.Has("name") && query.Get("name[$eq]") != "nobody") || strings.Contains(query.Get("name"), "||") {
				t.Errorf("%s could match other records", query)
			}
			for key := range query {
				if key != "name" && (!flawed || (key != "name[$eq]" && key != "name[$ne]")) {
					http.Error(w, "Failed.", http.StatusInternalServerError)
					return
				}
			}
			_ = json.NewEncoder(w).Encode([]string{})
		})
		target.Env.Mode = spec.Deep
		checktest.Expect(t, target.Query(nosql.Injection(), "/people?name=nobody"), flawed)
	}
}
