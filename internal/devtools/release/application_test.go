package release

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/application"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/transport/api/wire"
)

func TestEarlierScansAndTriageJoinTheirApplication(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	notes, data := unpack(t, filepath.Join("testdata", "0.1.0"))
	behind := time.Since(notes.WrittenAt) - time.Hour
	local, user := notes.open(t, data, func() time.Time { return time.Now().Add(-behind) })
	hostOf := func(address string) string { return strings.TrimPrefix(address, "http://") }
	local.World.Route(hostOf(notes.Site), hostOf(harness.NewLeakySite(t, leaks).URL))
	local.World.Route(hostOf(notes.Receiver), hostOf(harness.NewReceiver(t, nil).URL))
	user.Cancel(notes.Unfinished...)
	porttest.OK(t, local.Home.Start(t.Context()))

	source := user.Finding(notes.Finding).ScanID
	before := map[string]wire.FindingDetail{}
	for _, each := range user.Findings(source) {
		before[each.Fingerprint] = each
	}
	made := user.SaveApplication(application.Request{Name: "A new name", ScanID: source})
	if !strings.Contains(string(user.Get("/applications/"+made.ID+"/scans").Body), source) || len(made.Scan.Sealed) == 0 {
		t.Errorf("%+v lacks the scan or its secrets", made)
	}
	started := harness.Data[wire.Scan](user.Do("POST /applications/"+made.ID+"/scans", nil))
	after := user.Findings(user.Await(started.ID, scan.Completed).ID)
	for _, is := range after {
		if was := before[is.Fingerprint]; len(after) != len(before) || is.Status != was.Status || is.Notes != was.Notes ||
			!is.FirstSeen.Equal(was.FirstSeen) {
			t.Errorf("%+v was %+v", is.Finding, was.Finding)
		}
	}
	if len(after) != notes.Findings {
		t.Errorf("the scan has %d findings", len(after))
	}
}
