package recurrence

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/seeded"
	"assay/internal/platform/porttest"
)

func FuzzAnAcceptedTimingComesRound(f *testing.F) {
	seeds := []string{"monthly|31|2:30|Europe/Berlin", `weekly|"Sunday"|00:00|America/Santiago`, "daily|||", `monthly|"last"|23:59|Etc/GMT+12`}
	seeded.Fuzz(f, seeds, func(t testing.TB, text string) {
		parts := strings.Split(text+"|||", "|")
		timing, err := Timing{}.With(TimingRequest{Frequency(parts[0]), json.RawMessage(parts[1]), parts[2], parts[3]})
		if err != nil {
			return
		}
		if again, err := timing.With(TimingRequest{}); err != nil || again != timing {
			t.Fatalf("%v is not canonical: %v", timing, err)
		}
		now := time.Date(2028, 2, 28, 12, 0, 0, 0, time.UTC)
		if next := porttest.Must(timing.Calendar()).Next(now); !next.After(now) || next.After(now.AddDate(0, 0, 32)) {
			t.Errorf("%v next comes at %v", timing, next)
		}
	})
}
