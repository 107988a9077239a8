package finding_test

import (
	"testing"

	"assay/internal/domain/finding"
	"assay/internal/scanmodel/outcome"
)

func TestAFlawKeepsTheFingerprintFromBeforeItsRouteLostASecret(t *testing.T) {
	before := finding.Fingerprint("shop", outcome.Replayable{Check: "csrf", Route: "/feeds/bluehorse42"})
	for given, keeps := range map[string]bool{before: true, "": false, "../no digest": false} {
		got := finding.Fingerprint("shop", outcome.Replayable{Check: "csrf", Route: "/feeds/{id}", Fingerprint: given})
		if (got == before) != keeps || len(got) != len(before) {
			t.Errorf("%q gave %q", given, got)
		}
	}
}
