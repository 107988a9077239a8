package upload_test

import (
	"bufio"
	_ "embed"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/injection/upload"
	"assay/internal/scanner/proof"
)

//go:embed testdata/upload.php
var script string

// servePHP runs the script in PHP's own server, in a scratch folder. The function sets its rule.
func servePHP(t *testing.T) (address string, setRule func(string)) {
	program, err := exec.LookPath("php")
	if err != nil {
		t.Skip("php is not installed, so no upload can be run by it")
	}
	root := t.TempDir()
	write := func(name, content string) {
		if err := os.WriteFile(filepath.Join(root, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("upload.php", script)
	if err := os.Mkdir(filepath.Join(root, "pictures"), 0o700); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), program, "-n", "-q", "-S", "127.0.0.1:0", "-t", root)
	log := bufio.NewReader(porttest.Must(cmd.StderrPipe()))
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // The end of the test has killed it.
	started, _ := log.ReadString('\n')
	go func() { _, _ = io.Copy(io.Discard, log) }()
	if address = regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(started); address == "" {
		t.Fatalf("php said %q", started)
	}
	return address, func(rule string) { write("rule", rule) }
}

func TestUploadsToPHP(t *testing.T) {
	address, setRule := servePHP(t)
	for _, c := range []struct {
		check.Check
		rule string
	}{
		{upload.Execution(), "any name"}, {upload.Execution(), "declared type"}, {upload.Execution(), "real picture"},
		{upload.ActiveContent(), "any name"}, {upload.ActiveContent(), "real picture"}, {upload.Path(), "whole path"},
	} {
		t.Run(c.ID+" "+c.rule, func(t *testing.T) {
			target := withForm(checktest.Open(t, spec.Scan{Target: address, AllowWrites: []string{"POST /upload.php"}}), "/upload.php")
			setRule(c.rule)
			findings := run(target, c.Check)
			checktest.Expect(t, findings, true)
			expectReplay(t, target, findings[0], proof.Vulnerable)
			setRule("sound")
			if checktest.Expect(t, run(target, c.Check), false); target.Skipped != nil {
				t.Errorf("the sound form was not tested: %v", target.Skipped)
			}
			expectReplay(t, target, findings[0], proof.Fixed)
		})
	}
}
