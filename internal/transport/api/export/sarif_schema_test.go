//go:build !race

package export

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"assay/internal/domain/scan"
	"assay/internal/transport/api/wire"
)

func TestSARIFValidatesAgainstTheSchema(t *testing.T) {
	const projectRoot = "../../../.."
	path := filepath.Join(projectRoot, "../shared/data/sarif/sarif-schema-2.1.0.json")
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		t.Skip("the SARIF schema is absent")
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(path)
	if err != nil {
		t.Fatal(err)
	}
	failed := wire.Scan{ScanStatus: wire.ScanStatus{Status: scan.Failed, Warnings: []string{awkward, awkward}}, Application: awkward}
	for name, file := range map[string][]byte{
		"empty":    exported(t, SARIF, completeScan()),
		"findings": exported(t, SARIF, completeScan(), assorted()...),
		"failed":   exported(t, SARIF, failed, sample()),
	} {
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(document); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
