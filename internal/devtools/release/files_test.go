package release

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/platform/porttest"
	"assay/internal/transport/api/wire"
)

// scanResult is what these tests read of a scan's result, or of an export.
type scanResult struct {
	Scan     wire.Scan
	Findings []wire.FindingDetail
}

// startBookshop gives the site, and the arguments with which a scan or a replay reaches all of its flaws.
func startBookshop(t *testing.T, options bookshop.Options) (url string, flags []string) {
	site, config := harness.Site(t, options), filepath.Join(t.TempDir(), "assay.yaml")
	settings := fmt.Sprintf("authentication: {type: cookie, value: %q}\nlimits: {requests_per_second: 5000}\nallow_writes: [%s]\n",
		site.Cookie, strings.Join(bookshop.AllowWrites(), ", "))
	porttest.OK(t, os.WriteFile(config, []byte(settings), 0o600))
	return site.URL, []string{"--config", config}
}

func scanBookshop(t *testing.T, more ...string) string {
	url, flags := startBookshop(t, bookshop.Options{})
	return run(t, slices.Concat([]string{"scan", url, "--mode", "quick", "--application", "bookshop"}, flags, more)...)
}

func recordFiles(t *testing.T, dir string) {
	data, baseline := t.TempDir(), filepath.Join(dir, "baseline.json")
	scanBookshop(t, "--data", data, "--format", "json", "--output", baseline)
	run(t, "findings", "export", readJSON[scanResult](t, baseline).Scan.ID, "--data", data, "--output", filepath.Join(dir, "export.json"))
}

func eachFile(t *testing.T, test func(t *testing.T, path string, findings int)) {
	eachRelease(t, func(t *testing.T, dir string) {
		for _, name := range []string{"baseline.json", "export.json"} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				path := filepath.Join(dir, name)
				test(t, path, len(readJSON[scanResult](t, path).Findings))
			})
		}
	})
}

func TestAnEarlierFileIsABaselineForEveryFinding(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	eachFile(t, func(t *testing.T, path string, findings int) {
		want := fmt.Sprintf("0 new, 0 fixed, 0 not retested, %d unchanged", findings)
		if out := scanBookshop(t, "--baseline", path, "--fail-on", "low"); !strings.Contains(out, want) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	})
}

func TestTheProofsOfAnEarlierFileReplay(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	eachFile(t, func(t *testing.T, path string, findings int) {
		for _, c := range []struct {
			sound  bool
			exit   int
			result string
		}{{false, 3, "vulnerable"}, {true, 0, "fixed"}} {
			url, flags := startBookshop(t, bookshop.Options{Sound: c.sound})
			out := exits(t, c.exit, append([]string{"replay", path, "--target", url, "--format", "json"}, flags...)...)
			if got := strings.Count(out, fmt.Sprintf(`"result": %q`, c.result)); got != findings {
				t.Errorf("%d of %d are %s:\n%s", got, findings, c.result, out)
			}
		}
	})
}
