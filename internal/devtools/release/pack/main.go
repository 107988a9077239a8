// Command pack builds a release into a folder: an archive of the command for each
// platform, a bundle for each Lambda function, and their checksums. Run it from the project's root.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"assay/internal/platform"
)

func main() {
	out := flag.String("out", "dist", "the `DIR` to fill; the functions must have been built into its folder functions")
	flag.Parse()
	if err := pack(*out, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "pack:", err)
		os.Exit(1)
	}
}

func pack(out string, platforms []string) error {
	manual, err := readFiles("README.md", "CHANGELOG.md", "docs")
	if err != nil {
		return err
	}
	var sums strings.Builder
	write := func(name string, files []file) error {
		content, err := archive(name, files)
		if err != nil {
			return err
		}
		fmt.Println(filepath.Join(out, name))
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(content), name)
		return errors.Join(os.MkdirAll(filepath.Join(out, path.Dir(name)), 0o755), os.WriteFile(filepath.Join(out, name), content, 0o644))
	}
	for _, target := range platforms {
		name, files, err := commandArchive(target, manual)
		if err == nil {
			err = write(name, files)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
	}
	functions, err := filepath.Glob(filepath.Join(out, "functions", "*", "bootstrap"))
	if err != nil {
		return err
	}
	for _, built := range functions {
		files, err := withLicences(built, "bootstrap")
		if err == nil {
			err = write("lambda/"+filepath.Base(filepath.Dir(built))+".zip", files)
		}
		if err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

// commandArchive builds the command for a target such as linux/amd64.
func commandArchive(target string, manual []file) (name string, files []file, _ error) {
	system, processor, ok := strings.Cut(target, "/")
	if !ok {
		return "", nil, errors.New("a platform is written as OS/ARCH")
	}
	folder, program, suffix := fmt.Sprintf("assay_%s_%s_%s", platform.Version, system, processor), "assay", ".tar.gz"
	if system == "windows" {
		program, suffix = "assay.exe", ".zip"
	}
	scratch, err := os.MkdirTemp("", "assay-pack-")
	if err != nil {
		return "", nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // the system's to clear, if this fails
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", filepath.Join(scratch, program), "./cmd/assay")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor), os.Stderr
	if err := build.Run(); err != nil {
		return "", nil, err
	}
	files, err = withLicences(filepath.Join(scratch, program), program)
	files = append(files, manual...)
	for i := range files {
		files[i].name = folder + "/" + files[i].name
	}
	return folder + suffix, files, err
}

func readFiles(roots ...string) (files []file, _ error) {
	for _, root := range roots {
		err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := os.ReadFile(name)
			files = append(files, file{filepath.ToSlash(name), 0o644, content})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
