package checks_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/checks"
)

func TestOWASPTagsFollowFromTheCWE(t *testing.T) {
	listed := map[string]string{
		"CWE-347": "A02:2021 A04:2025", "CWE-209": "A04:2021 A10:2025", "CWE-922": "A01:2021 A01:2025", "CWE-346": "A07:2021 A07:2025",
		"CWE-89": "A03:2021 A05:2025", "CWE-1004": "A05:2021 A02:2025", "CWE-319": "A02:2021 A04:2025", "CWE-601": "A01:2021 A01:2025",
	}
	for _, c := range checks.All() {
		for _, variant := range append(slices.Collect(maps.Keys(porttest.Must(c.ReadAdvice()).Variants)), "") {
			var finding outcome.Finding
			porttest.OK(t, c.Describe(&finding, variant))
			tags := strings.Join(finding.Compliance.OWASPTop10, " ")
			if !strings.HasPrefix(tags, listed[finding.CWE]) || !strings.Contains(tags, ":2021") || !strings.Contains(tags, ":2025") {
				t.Errorf("%s/%s, with %s, is tagged %s", c.ID, variant, finding.CWE, tags)
			}
		}
	}
}
