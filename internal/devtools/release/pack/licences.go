package main

import (
	"bytes"
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const fontFolder = "internal/domain/report/render/pdf/fonts"

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)([.-](txt|md|mit|apache.*|go))?$`)

// withLicences gives a built program under a name, and the licences of all that is linked into it.
func withLicences(built, name string) ([]file, error) {
	program, err := os.ReadFile(built)
	if err != nil {
		return nil, err
	}
	info, err := buildinfo.Read(bytes.NewReader(program))
	if err != nil {
		return nil, err
	}
	list := []string{"list", "-m", "-f", "{{.Path}} {{.Dir}}"}
	for _, module := range info.Deps {
		list = append(list, module.Path)
	}
	modules, err := exec.Command("go", list...).Output()
	if err != nil {
		return nil, fmt.Errorf("find the modules of %s: %w", name, err)
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	for line := range strings.Lines("Go " + string(root) + "DroidSansFallback " + fontFolder + "\n" + string(modules)) {
		work, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		if err := appendLicences(&text, work, dir); err != nil {
			return nil, err
		}
	}
	return []file{{name, 0o755, program}, {"THIRD-PARTY-LICENCES.txt", 0o644, text.Bytes()}}, nil
}

// appendLicences refuses a work whose folder has none, since it could not be passed on.
func appendLicences(text *bytes.Buffer, work, dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	before := text.Len()
	for _, entry := range entries {
		if licenceName.MatchString(entry.Name()) && !entry.IsDir() {
			content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return err
			}
			fmt.Fprintf(text, "======== %s: %s\n\n%s\n", work, entry.Name(), content)
		}
	}
	if text.Len() == before {
		return fmt.Errorf("%s has no licence in %s", work, dir)
	}
	return nil
}
