package harness

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/domain/scan"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
)

// FastScan asks for a logged-in scan of the practice site, as fast as it goes. Name the paths that
// the test is about, if it needs no others.
func FastScan(site *bookshop.Site, only ...string) scan.Request {
	return scan.Request{
		Scope:  spec.Scope{Include: only},
		Target: site.URL, Mode: spec.Quick, AllowWrites: bookshop.AllowWrites(), Limits: spec.Limits{RequestsPerSecond: 5000},
		Authentication: &spec.Authentication{Type: spec.AuthBearer, Token: site.Token},
	}
}

// SlowScan asks for a scan that runs for minutes, and so until a test ends it.
func SlowScan(site *bookshop.Site) scan.Request {
	return scan.Request{Target: site.URL, Limits: spec.Limits{RequestsPerSecond: 2}}
}

// Start creates a scan.
func (u User) Start(request scan.Request) wire.Scan {
	u.T.Helper()
	return Data[wire.Scan](u.Do("POST /scans", request).Is(201))
}

// Status polls a scan once.
func (u User) Status(id string) wire.ScanStatus {
	u.T.Helper()
	return Data[wire.ScanStatus](u.Get("/scans/" + id + "/status"))
}

// Await polls a scan until it has the status, and checks that its progress never falls.
func (u User) Await(id string, want scan.Status) (status wire.ScanStatus) {
	u.T.Helper()
	Eventually(u.T, "the scan is "+string(want), func() bool {
		before := status.Progress
		if status = u.Status(id); status.Progress < before {
			u.T.Errorf("progress fell from %d to %d", before, status.Progress)
		}
		return status.Status == want || status.Status.Ended()
	})
	if status.Status != want {
		u.T.Fatalf("the scan is %s, want %s: %v", status.Status, want, status.Warnings)
	}
	return status
}

// Scan runs a scan to completion, and returns its id.
func (u User) Scan(request scan.Request) string {
	u.T.Helper()
	return u.Await(u.Start(request).ID, scan.Completed).ID
}

// Cancel cancels scans.
func (u User) Cancel(ids ...string) {
	u.T.Helper()
	for _, id := range ids {
		u.Do("POST /scans/"+id+"/cancel", nil).Is(200)
	}
}

// Findings reads every finding of a scan in full, and checks that the scan counted just those.
func (u User) Findings(scanID string) (details []wire.FindingDetail) {
	u.T.Helper()
	reply := u.Get("/findings?limit=100&scan_id=" + scanID)
	for _, listed := range Data[[]wire.Finding](reply) {
		details = append(details, Data[wire.FindingDetail](u.Get("/findings/"+listed.ID)))
	}
	if reply.Pagination.Total != len(details) {
		u.T.Errorf("the scan counts %d findings and lists %d", reply.Pagination.Total, len(details))
	}
	return details
}

// FlawOf gives a finding's identity as the practice site lists it.
func FlawOf(f wire.FindingDetail) bookshop.Flaw {
	return bookshop.Flaw{Check: f.Check, Method: f.Endpoint.Method, Route: f.Route, In: f.Endpoint.In, Parameter: f.Endpoint.Parameter}
}

// ExpectFlaws checks that found is exactly want, each once.
func ExpectFlaws(t testing.TB, found []wire.FindingDetail, want []bookshop.Flaw) {
	t.Helper()
	var got, wanted []string
	for _, f := range found {
		got = append(got, fmt.Sprint(FlawOf(f)))
	}
	for _, flaw := range want {
		flaw.NeedsLogin = false
		wanted = append(wanted, fmt.Sprint(flaw))
	}
	slices.Sort(got)
	if slices.Sort(wanted); !slices.Equal(got, wanted) {
		t.Errorf("found:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(wanted, "\n"))
	}
}
