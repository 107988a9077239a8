package local_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
)

func TestAScanKeepsItsBaselineAfterThePartsExpire(t *testing.T) {
	t.Parallel()
	s := newStill(t)
	user, request := s.NewUser(), harness.SlowScan(s.site)
	upload := func(findings string) harness.Reply {
		return user.Do("POST /scans/baseline-parts", `{"findings": [`+findings+`]}`)
	}
	upload("").Refused(400, problem.Validation, "findings")
	upload(`{"route": "`+strings.Repeat("<", 100_000)+`"}`).Refused(413, problem.PayloadTooLarge, "fewer")
	request.Baseline.PartIDs = []string{harness.Data[scan.UploadedPart](upload(`{"route": "/a"}, {"route": "/b"}`)).ID}
	queued := porttest.Must(s.Operator.Scans.Get(t.Context(), account.Operator(user.AccountID), user.Start(request).ID))

	s.Clock.Advance(61 * time.Minute)
	if kept := porttest.Must(s.Operator.Scans.BaselineFindings(t.Context(), queued, request.Baseline)); len(kept) != 2 {
		t.Errorf("the scan has %+v", kept)
	}
	user.Do("POST /scans", request).Refused(404, problem.NotFound, "baseline part")
	request.Baseline.PartIDs = slices.Repeat(request.Baseline.PartIDs, scan.MaxBaselineParts+1)
	user.Do("POST /scans", request).Refused(400, problem.Validation, "baseline.part_ids")
}
