package scan_test

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"assay/internal/domain/scan"
	"assay/internal/scanmodel/outcome"
)

func TestTheSummaryOfWritesClaimsOnlyWhatWasCounted(t *testing.T) {
	accounted, earlier := scan.Run{Snapshot: "folder", Accounted: true}, scan.Run{Snapshot: "folder"}
	write := func(url string, effect outcome.Effect) outcome.Write {
		return outcome.Write{Method: "POST", URL: url, Count: 3, Effect: effect}
	}
	for _, test := range []struct {
		run      scan.Run
		coverage outcome.Coverage
		want     string
	}{
		{scan.Run{}, outcome.Coverage{}, "The scan has saved no account of its writes."},
		{scan.Run{Snapshot: "folder", Accounted: true, LostWork: true}, outcome.Coverage{}, "may have written more than it counted"},
		{earlier, outcome.Coverage{}, "counted writes to 0 routes. It began on a version"},
		{earlier, outcome.Coverage{Writes: []outcome.Write{write("/a", "")}}, "counted writes to 1 route. It began on a version"},
		{accounted, outcome.Coverage{Writes: []outcome.Write{write("/search", outcome.Query)}}, "The scan wrote nothing"},
		{accounted, outcome.Coverage{Writes: []outcome.Write{write("/edit", outcome.Open)}}, "opened 1 page that may have made a draft"},
		{
			accounted, outcome.Coverage{Writes: []outcome.Write{write("/a", outcome.Create), write("/a", outcome.Own)},
				Records: outcome.Records{Created: 3, Removed: 1}},
			"wrote to 1 route. It created at most 3 records, removed 1 and left at most 2. Search the target for the marker assay123",
		},
	} {
		test.coverage.Marker = "assay123"
		got := scan.WritesOf(scan.Scan{StartedAt: new(time.Now()), Run: test.run}, test.coverage)
		if !strings.Contains(got.Summary, test.want) || (got.Records != nil) != test.run.Accounted {
			t.Errorf("got %+v, want %q", got, test.want)
		}
	}
}

func TestTheFlagIsOneWordToAShell(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("this test needs sh")
	}
	const entry = `POST /it's/$(echo a)/"b" \ *;c?d=!e&f`
	out, err := exec.CommandContext(t.Context(), "sh", "-c", "printf '%s\\n' "+scan.AllowWriteFlag(entry)).Output()
	if err != nil || string(out) != "--allow-write\n"+entry+"\n" {
		t.Errorf("the shell read %q: %v", out, err)
	}
}
