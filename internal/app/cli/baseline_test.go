package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/finding"
	"assay/internal/platform/porttest"
	"assay/internal/transport/api/wire"
)

var leaksA, leaksB, leaksBoth = harness.Leaks{Echo: []string{"a"}}, harness.Leaks{Echo: []string{"b"}}, harness.Leaks{Echo: []string{"a",
	"b"}}

// gate scans a site as a pipeline does.
func (s shell) gate(site *harness.LeakySite, more ...string) ran {
	return s.run(append([]string{"scan", site.URL, "--application", "shop", "--rate", "5000", "--fail-on", "medium"}, more...)...)
}

// baselineFile saves a scan of a flawed site, by a service that is then gone.
func baselineFile(t *testing.T, site *harness.LeakySite) string {
	return writeFile(t, "baseline.json", newShell(t).gate(site, "--format", "json").exits(3).stdout)
}

func readFile(path string) string { return string(porttest.Must(os.ReadFile(path))) }

type exportFile struct {
	FormatVersion int                  `json:"format_version"`
	Scan          wire.Scan            `json:"scan"`
	Findings      []wire.FindingDetail `json:"findings"`
}

func (e exportFile) write(t *testing.T) string {
	return writeFile(t, "export.json", string(porttest.Must(json.Marshal(e))))
}

// padded puts copies of the finding on /a, moved below /old, before the file's own findings.
func (e exportFile) padded(copies, bytesEach int) exportFile {
	var moved []wire.FindingDetail
	for i := range copies {
		f, route := harness.On(e.Findings, "reflected-xss", "/a"), fmt.Sprintf("/old/page-%d", i)
		f.Replay.Proof.Params = []byte(strings.NewReplacer(`/a?`, route+`?`, `"/a"`, `"`+route+`"`).Replace(string(f.Replay.Proof.Params)))
		f.Replay.Route, f.Replay.Places = route, []string{strings.Repeat("x", bytesEach)}
		f.Route, f.Fingerprint = route, finding.Fingerprint("shop", f.Replay)
		moved = append(moved, f)
	}
	e.Findings = append(moved, e.Findings...)
	return e
}

func TestEveryFindingOfALargeBaselineIsRetested(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	site := harness.NewLeakySite(t, leaksBoth)
	small := decode[exportFile](t, readFile(baselineFile(t, site)))
	large := small.padded(2998, 1000).write(t)
	site.Set(harness.Leaks{Echo: []string{"a"}, Unlinked: []string{"a"}})

	// A scan in the command's own process is a client of the same API.
	scan := remoteShell(t, harness.Start(t).NewUser()).gate(site, "--baseline", large, "--exclude", "/old/*", "--format", "json").
		exits(4, "0 new, 1 fixed, 2998 not retested, 1 unchanged")
	reasons := decode[struct{ Comparison wire.Comparison }](t, scan.stdout).Comparison.NotRetested
	if at := slices.IndexFunc(reasons, func(f wire.Compared) bool { return !strings.Contains(f.Reason, "scope") }); at >= 0 {
		t.Errorf("a finding did not reach the scanner: %+v", reasons[at])
	}
	config := writeFile(t, "assay.yaml", "scope: {exclude: [/old/*]}\n")
	if replay := newShell(t).run("replay", large, "--config", config).exits(3); strings.Count(replay.stdout, "inconclusive") != 2998 {
		t.Error("the replay left findings out")
	}
	newShell(t).gate(site, "--baseline", small.padded(140, 200_000).write(t)).exits(2, "25 MB")
}

func TestAFlawThatTheServiceSawFixedFailsTheGateWhenItReturns(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	// Each step scans a host, flawed (+) or mended (-), against a baseline that was made on staging by another service.
	for name, test := range map[string]struct {
		steps string
		exit  int
	}{
		"fixed before the service first saw it":   {"-staging +staging", 3},
		"fixed on staging, and back in a preview": {"+staging -staging +preview", 3},
		"fixed and back in one preview":           {"-preview +preview", 3},
		"fixed only in another preview":           {"-other +preview", 0},
		"fixed only in a preview":                 {"+staging -preview +staging", 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sites := map[string]*harness.LeakySite{}
			for _, host := range []string{"staging", "preview", "other"} {
				sites[host] = harness.NewLeakySite(t, leaksA)
			}
			s, file, steps := newShell(t), baselineFile(t, sites["staging"]), strings.Fields(test.steps)
			s.env["ASSAY_DATA"] = t.TempDir()
			last := len(steps) - 1
			for _, step := range steps[:last] {
				sites[step[1:]].Set(map[byte]harness.Leaks{'+': leaksA}[step[0]])
				s.gate(sites[step[1:]], "--baseline", file).exits(0)
			}
			site := sites[steps[last][1:]]
			site.Set(leaksA)
			s.gate(site, "--baseline", file).exits(test.exit)
			again := s.gate(site, "--baseline", file, "--format", "json").exits(test.exit)
			s.gate(site, "--baseline", writeFile(t, "renewed.json", again.stdout)).exits(0)
		})
	}
}

func TestABaselineByIDDoesNotExcuseInAPreviewWhatWasFixedOnItsOwnHost(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	s, staging := remoteShell(t, harness.Start(t).NewUser()), harness.NewLeakySite(t, leaksA)
	first := decode[scanResult](t, s.gate(staging, "--format", "json").exits(3).stdout)
	staging.Set(harness.Leaks{})
	s.run("findings", "retest", first.Findings[0].ID).exits(0, "fixed")
	s.gate(harness.NewLeakySite(t, leaksA), "--baseline", first.Scan.ID).exits(3, "1 new, 0 fixed", "has come back", staging.URL)
}

func TestAnEntryWhoseStatusIsFixedExcusesNothing(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	site := harness.NewLeakySite(t, leaksBoth)
	file := decode[exportFile](t, readFile(baselineFile(t, site)))
	file.Findings[0].Status = finding.Fixed
	newShell(t).gate(site, "--baseline", file.write(t)).exits(3, "1 new, 0 fixed, 0 not retested, 1 unchanged", "has come back")
}

func TestRefreshingABaselineDropsOnlyWhatWasProvedFixed(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	for name, save := range map[string]func(result, export string) string{
		"a result":  func(result, _ string) string { return result },
		"an export": func(_, export string) string { return export },
		"as PowerShell saves it": func(result, _ string) string {
			return porttest.Must(utf16.NewEncoder().String(strings.ReplaceAll(result, "\n", "\r\n")))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, site, data := newShell(t), harness.NewLeakySite(t, leaksBoth), t.TempDir()
			result := s.gate(site, "--format", "json", "--data", data).exits(3).stdout
			before := save(result, s.run("findings", "export", decode[scanResult](t, result).Scan.ID, "--data", data).exits(0).stdout)
			file := writeFile(t, "baseline.json", before)

			site.Set(leaksB)
			if s.gate(site, "--baseline", file).exits(0, "Fixed", "/a", "--refresh-baseline"); readFile(file) != before {
				t.Fatal("the file changed unasked")
			}
			site.Set(harness.Leaks{Framed: []string{""}})
			s.gate(site, "--baseline", file, "--refresh-baseline", "--exclude", "/b", "--fail-on", "info").exits(3, "Dropped 1 finding")
			after := readFile(file)
			head := 0
			for head < len(after) && after[head] == before[head] {
				head++
			}
			if !strings.HasSuffix(before, after[head:]) || len(porttest.Must(os.ReadDir(filepath.Dir(file)))) != 1 {
				t.Errorf("more was done than to cut one entry out:\n%s", after)
			}
			site.Set(leaksBoth)
			s.gate(site, "--baseline", file).exits(3, "1 new, 0 fixed, 0 not retested, 1 unchanged")

			site.Set(harness.Leaks{})
			s.gate(site, "--baseline", file, "--refresh-baseline").exits(0, "Dropped 1 finding")
			s.gate(site, "--baseline", file, "--refresh-baseline").exits(0, "0 new, 0 fixed, 0 not retested, 0 unchanged")
		})
	}
}
