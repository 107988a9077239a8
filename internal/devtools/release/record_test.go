package release

import (
	"archive/zip"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/platform"
	"assay/internal/platform/porttest"
	"assay/internal/transport/api"
)

var record = flag.Bool("record", false, "add this version to testdata")

// eachRelease runs a test for every recorded version, with that version's folder.
func eachRelease(t *testing.T, test func(t *testing.T, dir string)) {
	for _, entry := range porttest.Must(os.ReadDir("testdata")) {
		t.Run(entry.Name(), func(t *testing.T) { test(t, filepath.Join("testdata", entry.Name())) })
	}
}

func readJSON[T any](t *testing.T, path string) (value T) {
	porttest.OK(t, json.Unmarshal(porttest.Must(os.ReadFile(path)), &value))
	return value
}

func writeJSON[T any](t *testing.T, path string, value T) {
	porttest.OK(t, os.WriteFile(path, append(porttest.Must(json.MarshalIndent(value, "", " ")), '\n'), 0o644))
}

func TestRecordOfThisVersionExists(t *testing.T) {
	dir := filepath.Join("testdata", platform.Version)
	if *record {
		porttest.OK(t, os.Mkdir(dir, 0o755)) // which refuses to replace a record
		writeJSON(t, filepath.Join(dir, "openapi.json"), api.Document())
		porttest.OK(t, os.WriteFile(filepath.Join(dir, "commands.txt"), []byte(strings.Join(commandLines(t), "\n")+"\n"), 0o644))
		data := t.TempDir()
		notes := fillFolder(t, data)
		file := porttest.Must(os.Create(filepath.Join(dir, "data.zip")))
		archive := zip.NewWriter(file)
		porttest.OK(t, archive.AddFS(os.DirFS(data)))
		porttest.OK(t, archive.Close())
		porttest.OK(t, file.Close())
		notes.Replies = notes.read(t, data)
		writeJSON(t, filepath.Join(dir, "data.json"), notes)
		recordFiles(t, dir)
	}
	if _, err := os.Stat(filepath.Join(dir, "data.json")); err != nil {
		t.Errorf("version %s has no record; run this test with -record: %v", platform.Version, err)
	}
}
