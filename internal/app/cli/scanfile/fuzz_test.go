package scanfile

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/devtools/seeded"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
)

func FuzzAFileGivesARequestAndNeverShowsAVariable(f *testing.F) {
	const secret = "value of the variable"
	file := filepath.Join(f.TempDir(), "assay.yaml")
	seeds := []string{
		"target: ${A}\nscope:\n  exclude: [/a, '*.pdf']\nlimits: {max-requests: 5}\ntls:\n  insecure: yes\n---\n",
		"headers: &h\n  X-A: \"$${A} ${B}\"\napi_description:\n  content: {a: [1, *h, ~, 007]}\nidentities:\n- name: |\n    b\n",
	}
	seeded.Fuzz(f, seeds, func(t testing.TB, text string) {
		porttest.OK(t, os.WriteFile(file, []byte(text), 0o600))
		request, err := Read[scan.Request](file, func(string) (string, bool) { return secret, true })
		if _, unsendable := json.Marshal(request); unsendable != nil || (err != nil && strings.Contains(err.Error(), secret)) {
			t.Errorf("%v; %v", err, unsendable)
		}
	})
}
