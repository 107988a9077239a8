package release

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"assay/internal/app/cli"
	"assay/internal/platform/netguard/nettest"
	"assay/internal/platform/porttest"
	"assay/internal/scanner/browser/chromium"
)

func run(t *testing.T, args ...string) string { return exits(t, 0, args...) }

// exits runs a command, with no browser and no other setting, and gives all that it printed.
func exits(t *testing.T, want int, args ...string) string {
	t.Helper()
	var out bytes.Buffer
	lookup := func(name string) (string, bool) {
		if name == chromium.Variable {
			return "off", true
		}
		return "", false
	}
	env := cli.Env{LookupEnv: lookup, Stdout: &out, Stderr: &out, Network: new(nettest.World).Network()}
	if code := cli.Run(t.Context(), env, args); code != want {
		t.Fatalf("assay %s exits %d: %s", strings.Join(args, " "), code, &out)
	}
	return out.String()
}

var (
	listedCommand = regexp.MustCompile(`(?m)^  ([a-z][a-z-]*) `)
	listedSetting = regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[a-z-]+)|\b(ASSAY_[A-Z_]+)`)
)

// commandLines gives a line for each command below path, and for each flag and variable that its help names.
func commandLines(t *testing.T, path ...string) []string {
	name, help := strings.Join(append([]string{"assay"}, path...), " "), run(t, append(slices.Clone(path), "--help")...)
	lines := []string{name}
	for _, match := range listedSetting.FindAllStringSubmatch(help, -1) {
		if setting := match[1] + match[2]; setting != "--help" {
			lines = append(lines, name+" "+setting)
		}
	}
	_, commands, _ := strings.Cut(help, "Available Commands:")
	commands, _, _ = strings.Cut(commands, "\n\n")
	for _, match := range listedCommand.FindAllStringSubmatch(commands, -1) {
		lines = append(lines, commandLines(t, append(slices.Clone(path), match[1])...)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(lines)))
}

func TestNoCommandFlagOrVariableIsGone(t *testing.T) {
	now := commandLines(t)
	eachRelease(t, func(t *testing.T, dir string) {
		for line := range strings.Lines(string(porttest.Must(os.ReadFile(filepath.Join(dir, "commands.txt"))))) {
			if line = strings.TrimSpace(line); !slices.Contains(now, line) {
				t.Errorf("%s is gone", line)
			}
		}
	})
}

func TestVersionAndCompletion(t *testing.T) {
	if version := run(t, "version"); !regexp.MustCompile(`^assay \d+\.\d+\.\d+ \(.*go1.*\)\n$`).MatchString(version) {
		t.Errorf("the version is %q", version)
	}
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		if !strings.Contains(run(t, "completion", shell), "__complete") {
			t.Errorf("the script for %s does not ask the command", shell)
		}
	}
	for typed, want := range map[string]string{"sca": "scans\t", "findings li": "list\t", "scan --mode ": "standard\n",
		"scan --fail-on ": "critical\n", "reports create x --format ": "docx\n"} {
		if offered := run(t, append([]string{"__complete"}, strings.Split(typed, " ")...)...); !strings.Contains(offered, want) {
			t.Errorf("after %q the shell is offered %q", typed, offered)
		}
	}
}
