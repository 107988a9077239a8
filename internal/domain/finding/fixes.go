package finding

import (
	"slices"
	"time"

	"assay/internal/scanmodel/outcome"
)

// Fix is the latest replay that found a flaw gone from an origin. The flaw need never have been seen there.
type Fix struct {
	Origin string    `json:"origin"`
	At     time.Time `json:"at"`
	ScanID string    `json:"scan_id" doc:"The scan that replayed it, or whose finding was retested."`
}

const maxFixes = 30

// Follows reports whether the fix came after a scan's sighting of the flaw.
func (f Fix) Follows(scanID string, seenAt time.Time) bool {
	return f.At.After(seenAt) || f.At.Equal(seenAt) && f.ScanID >= scanID // ids sort by time
}

func (t Triage) fixIndex(origin string) int {
	return slices.IndexFunc(t.Fixes, func(f Fix) bool { return f.Origin == origin })
}

// noteFix remembers a replay whose result was fixed. Origins that never had the flaw give way first, since any preview is one.
func (t *Triage) noteFix(result Retest, scanID string) {
	if result.Result != outcome.Fixed {
		return
	}
	t.Fixes = slices.DeleteFunc(slices.Clone(t.Fixes), func(f Fix) bool { return f.Origin == result.Origin })
	if len(t.Fixes) >= maxFixes {
		at := max(0, slices.IndexFunc(t.Fixes, func(f Fix) bool { return t.hostIndex(f.Origin) < 0 }))
		t.Fixes = slices.Delete(t.Fixes, at, at+1)
	}
	t.Fixes = append(t.Fixes, Fix{Origin: result.Origin, At: result.At, ScanID: scanID})
}
