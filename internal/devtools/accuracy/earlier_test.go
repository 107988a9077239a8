//go:build !race

package accuracy

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"assay/internal/devtools/practice/lab"
	"assay/internal/devtools/slow"
	"assay/internal/platform"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner"
)

var record = flag.Bool("record", false, "record this version's proofs in testdata")

// recordedProofs are those that one version found, by lab.
type recordedProofs map[string][]outcome.Replayable

func TestRecordOfThisVersionExists(t *testing.T) {
	path := filepath.Join("testdata", platform.Version+".json")
	if _, err := os.Stat(path); err == nil {
		return
	} else if !*record {
		t.Fatalf("version %s has no record; run this test with -record: %v", platform.Version, err)
	}
	proofs := recordedProofs{}
	for _, l := range labs() {
		b := newBench(t, l)
		b.serve(true)
		for _, f := range scan(t, b.cfg, b.env) {
			proofs[l.Name] = append(proofs[l.Name], f.Replayable())
		}
	}
	porttest.OK(t, os.WriteFile(path, porttest.Must(json.Marshal(proofs)), 0o644))
}

func TestProofsOfEarlierVersionsStillHold(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	for _, file := range porttest.Must(os.ReadDir("testdata")) {
		var proofs recordedProofs
		porttest.OK(t, json.Unmarshal(porttest.Must(os.ReadFile(filepath.Join("testdata", file.Name()))), &proofs))
		for name, recorded := range proofs {
			t.Run(file.Name()+"/"+name, func(t *testing.T) {
				t.Parallel()
				all := labs()
				i := slices.IndexFunc(all, func(l lab.Lab) bool { return l.Name == name })
				if i < 0 {
					t.Fatal("the lab is gone")
				}
				l := all[i]
				var earlier []outcome.Earlier
				for _, proof := range recorded {
					earlier = append(earlier, outcome.Earlier{Replayable: proof, Portable: true})
				}
				b := newBench(t, l)
				b.serve(true)
				for i, r := range porttest.Must(scanner.Replay(t.Context(), b.cfg, b.env, earlier, 1)) {
					e := earlier[i]
					flaw := flawOf(outcome.Finding{Check: e.Check, Method: e.Method, Route: e.Route, Input: e.Input})
					want := outcome.Vulnerable
					if slices.Contains(l.Unprovable, flaw) {
						want = outcome.Inconclusive
					}
					if r.Result != want {
						t.Errorf("%+v is %s: %s", flaw, r.Result, r.Reason)
					}
				}
			})
		}
	}
}
