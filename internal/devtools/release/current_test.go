package release

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/finding"
	"assay/internal/platform/porttest"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/dashboard/dashboardtest"
)

func TestAnEarlierDataFolderShowsItsOpenFlaws(t *testing.T) {
	t.Parallel()
	eachRelease(t, func(t *testing.T, dir string) {
		notes, data := unpack(t, dir)
		local, user := notes.open(t, data, func() time.Time { return notes.WrittenAt })
		var recorded wire.Stats
		porttest.OK(t, json.Unmarshal(notes.Replies["/findings/stats"], &recorded))
		open := recorded.ByStatus[finding.Open]

		browser := dashboardtest.NewClient(t, local.Base(), dashboardtest.SignUp(t, local.Operator, notes.AccountID, "reader@example.test"))
		if page := browser.Get("/").Body; open == 0 || !strings.Contains(page, fmt.Sprintf(`id="open">%d<`, open)) {
			t.Errorf("it had %d open flaws, and the overview is %s", open, page)
		}
		listed, first := map[finding.Status]int{finding.Fixed: 0, finding.FalsePositive: 0}, user.Finding(notes.Finding).ScanID
		for _, row := range harness.Data[[]wire.Finding](user.Get("/findings/current?status=all")) {
			if listed[row.Status]++; row.Application != "shop" || row.ScanID <= first || user.Finding(row.ID).Fingerprint != row.Fingerprint {
				t.Errorf("the row is not that of the latest scan: %+v", row)
			}
		}
		if !maps.Equal(listed, recorded.ByStatus) || !maps.Equal(user.Stats().ByStatus, recorded.ByStatus) {
			t.Errorf("it had %v, and now lists %v and counts %v", recorded.ByStatus, listed, user.Stats().ByStatus)
		}
	})
}
