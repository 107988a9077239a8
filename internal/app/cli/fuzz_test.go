package cli

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"assay/internal/devtools/seeded"
	"assay/internal/platform/porttest"
)

func FuzzABaselineHoldsOnlyFindingsThatCanBeReplayed(f *testing.F) {
	const finding = `{"fingerprint":"f","replay":{"proof":{"kind":"k","version":1,"params":{}}}}`
	file := filepath.Join(f.TempDir(), "baseline.json")
	seeded.Fuzz(f, []string{`{"format_version":1,"findings":[` + finding + `]}`, `{"data":` + finding + `}`, finding},
		func(t testing.TB, text string) {
			porttest.OK(t, os.WriteFile(file, []byte(text), 0o600))
			e, err := readExport(file)
			if failure, ok := errors.AsType[exit](err); err != nil && (!ok || failure.code != exitUsage) {
				t.Errorf("not a usage error: %v", err)
			}
			for _, f := range e.Findings {
				if f.Fingerprint == "" || f.Replay.Proof.Kind == "" {
					t.Errorf("%+v", f)
				}
			}
		})
}
