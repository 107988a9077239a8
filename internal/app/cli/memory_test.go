//go:build linux && !race

package cli_test

import (
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/practice/costlylab"
	"assay/internal/devtools/slow"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/catalog"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
)

var allCostly = flag.Bool("all-costly", false, "scan every costly reply, with the default settings, which takes minutes")

// peakMB reads the most memory that a process has had resident.
func peakMB(pid int) int {
	status := porttest.Must(os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)))
	return porttest.Must(strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))) >> 10
}

func TestFourHostileSitesAtOnceFitIn512MB(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	sites := []costlylab.Site{costlylab.Descriptions(), costlylab.Scripts(), costlylab.Pages(), costlylab.Data()}
	named := []string{"/openapi.yaml", "/brackets.js", "/elements", ""}
	if !*allCostly {
		sites = []costlylab.Site{
			sites[0].Only("/openapi.yaml"), sites[1].Only("/brackets.js", "/mapped.js", "/mapped.js.map"),
			sites[2].Only("/elements"), sites[3].Only("/numbers"),
		}
	}
	data := t.TempDir()
	user, server := startProcess(t, data, "", []string{"ASSAY_BROWSER=off"})
	newShell(t).run("admin", "update-account", "--data", data, "--rpm", "1000000",
		"--account", harness.Data[wire.Account](user.Get("/account")).ID).exits(0)

	var ids []string
	for _, site := range sites {
		served := httptest.NewServer(site)
		t.Cleanup(served.Close)
		request := scan.Request{Target: served.URL}
		if !*allCostly {
			request.Mode, request.Limits.RequestsPerSecond = spec.Quick, 1000
			request.Checks = catalog.Selection{Include: []string{"reflected-xss"}}
		}
		ids = append(ids, user.Start(request).ID)
	}
	var slowest time.Duration
	for slices.ContainsFunc(ids, func(id string) bool { return !user.Status(id).Status.Ended() }) {
		began := time.Now()
		user.Health().Is(200)
		slowest = max(slowest, time.Since(began))
		if peak := peakMB(server.Process.Pid); peak >= 512 {
			t.Fatalf("the server has held %d MB", peak)
		}
		time.Sleep(200 * time.Millisecond)
	}
	t.Logf("the server held %d MB at most, and its slowest answer took %v", peakMB(server.Process.Pid), slowest)
	for i, id := range ids {
		status := user.Status(id)
		if status.Status != scan.Completed || !strings.Contains(strings.Join(status.Warnings, " "), named[i]) {
			t.Errorf("the scan that should complete, and name %q: %+v", named[i], status)
		}
		if !slices.ContainsFunc(user.Findings(id), func(f wire.FindingDetail) bool { return f.Check == "reflected-xss" }) {
			t.Errorf("scan %d missed the ordinary flaw: %+v", i, status)
		}
	}
}
