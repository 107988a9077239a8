package acceptance_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/scan"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
)

func TestAServerSideFetchIsProvedByAnAddressThatWorksOnce(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user := harness.Start(t).NewUser()
	var mu sync.Mutex
	var statuses []int
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if address := r.FormValue("url"); strings.HasPrefix(address, "http://127.0.0.1:") && strings.Contains(address, scan.CallbackPath) {
			for range 2 {
				if resp, err := http.Get(address); err == nil {
					mu.Lock()
					statuses = append(statuses, resp.StatusCode)
					mu.Unlock()
					_ = resp.Body.Close()
				}
			}
		}
		_, _ = io.WriteString(w, "fetched")
	}))
	defer site.Close()
	id := user.Scan(scan.Request{Target: site.URL + "/?url=https://news.invalid/", Mode: spec.Quick,
		Limits: spec.Limits{RequestsPerSecond: 5000}})
	if findings := user.Findings(id); !slices.ContainsFunc(findings, func(f wire.FindingDetail) bool { return f.Check == "ssrf" }) {
		t.Errorf("findings: %+v", findings)
	}
	mu.Lock()
	defer mu.Unlock()
	if len(statuses) < 2 || statuses[0] != http.StatusOK || statuses[1] != http.StatusNotFound {
		t.Errorf("the address answered %v", statuses)
	}
}
