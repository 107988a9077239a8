// Command licences writes THIRD-PARTY-LICENCES.txt beside each built program that it is
// given, for the release's archives. Run it from the project's root.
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

const (
	fontFolder = "internal/domain/report/render/pdf/fonts"
	fonts      = "DroidSansFallback " + fontFolder + "\nNotoSans " + fontFolder + "/noto\n"
)

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)([.-](txt|md|mit|apache.*|go))?$`)

func main() {
	for _, program := range os.Args[1:] {
		if err := writeLicences(program); err != nil {
			fmt.Fprintf(os.Stderr, "licences of %s: %v\n", program, err)
			os.Exit(1)
		}
	}
}

// writeLicences gathers the licences of all that is linked into a program.
func writeLicences(program string) error {
	info, err := buildinfo.ReadFile(program)
	if err != nil {
		return err
	}
	list := []string{"list", "-m", "-f", "{{.Path}} {{.Dir}}"}
	for _, module := range info.Deps {
		list = append(list, module.Path)
	}
	modules, err := exec.Command("go", list...).Output()
	if err != nil {
		return fmt.Errorf("find the modules: %w", err)
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	var text bytes.Buffer
	for line := range strings.Lines("Go " + string(root) + fonts + string(modules)) {
		work, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		if err := appendLicences(&text, work, dir); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(filepath.Dir(program), "THIRD-PARTY-LICENCES.txt"), text.Bytes(), 0o644)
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
