package main

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"go.yaml.in/yaml/v3"

	"assay/internal/platform/porttest"
)

// SAM and make find the functions by their folders, and only goreleaser needs a list.
func TestEveryFunctionIsPackedRunnable(t *testing.T) {
	const root = "../../../../"
	var config struct {
		Archives []struct {
			Name  string `yaml:"name_template"`
			Files []struct {
				Src  string
				Info struct{ Mode fs.FileMode }
			}
		}
	}
	porttest.OK(t, yaml.Unmarshal(porttest.Must(os.ReadFile(root+".goreleaser.yaml")), &config))
	packed := map[string]string{}
	for _, archive := range config.Archives {
		// Without a mode of its own, a file keeps the one that the compiler gave it.
		if file := archive.Files[0]; file.Info.Mode == 0 {
			packed[archive.Name] = file.Src
		}
	}
	for _, main := range porttest.Must(filepath.Glob(root + "functions/*/main.go")) {
		name := filepath.Base(filepath.Dir(main))
		if packed["lambda/"+name] != "dist/functions/"+name+"/*" {
			t.Errorf(".goreleaser.yaml does not pack the function %s as it was built", name)
		}
	}
}

func TestAWorkWithoutALicenceIsRefused(t *testing.T) {
	var text bytes.Buffer
	if appendLicences(&text, "nothing", t.TempDir()) == nil || appendLicences(&text, "font", "../../../../"+fontFolder) != nil ||
		!bytes.Contains(text.Bytes(), []byte("Apache License")) {
		t.Errorf("the licences are %.200s", &text)
	}
}
