package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// confinedVariable marks the confined copy of this command, so that it never starts another.
const confinedVariable = "ASSAY_BENCH_CONFINED"

// whyExposed returns nil only for an unprivileged process that has no network but loopback.
func whyExposed() error {
	if os.Geteuid() == 0 {
		return errors.New("this process is root's")
	}
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, each := range interfaces {
		// A new namespace has a tunnel device, which is down, for each such driver that is loaded.
		if each.Flags&net.FlagLoopback == 0 && each.Flags&net.FlagUp != 0 {
			return errors.New("this process has the interface " + each.Name)
		}
	}
	return nil
}

// confine repeats the comparison in a new network namespace, without privileges.
// When confined is false nothing ran, and err says why.
func confine(ctx context.Context, o options) (confined bool, err error) {
	if os.Getenv(confinedVariable) != "" {
		return false, whyExposed()
	}
	if output, err := inNamespace(ctx, "true").CombinedOutput(); err != nil {
		return false, fmt.Errorf("it takes Linux, unshare, setpriv and ip: %w %s", err, strings.TrimSpace(string(output)))
	}
	dir, err := os.MkdirTemp("", "bench-")
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	self, err := os.Executable()
	if err != nil {
		return false, err
	}
	// The originals may lie where the unprivileged user cannot read.
	selfCopy, assayCopy := filepath.Join(dir, "bench"), filepath.Join(dir, "assay")
	if err := errors.Join(os.Chmod(dir, 0o755), copyProgram(self, selfCopy), copyProgram(o.assay, assayCopy)); err != nil {
		return false, err
	}
	cmd := inNamespace(ctx, selfCopy, "-assay", assayCopy, "-runs", strconv.Itoa(o.runs), "peers")
	cmd.Env = []string{confinedVariable + "=1", "PATH=" + os.Getenv("PATH"), templatesVariable + "=" + os.Getenv(templatesVariable)}
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return true, cmd.Run()
}

// inNamespace runs root's command as the user nobody. Anyone else's keeps its
// user, who holds privileges over the namespace only until loopback is up.
func inNamespace(ctx context.Context, command ...string) *exec.Cmd {
	enter, drop := []string{"--net", "--map-current-user", "--keep-caps"}, []string{"--ambient-caps=-all"}
	if os.Geteuid() == 0 {
		enter, drop = []string{"--net"}, []string{"--reuid=65534", "--regid=65534", "--clear-groups"}
	}
	start := []string{"sh", "-c", `ip link set lo up && exec "$@"`, "sh", "setpriv", "--no-new-privs", "--inh-caps=-all"}
	return exec.CommandContext(ctx, "unshare", slices.Concat(enter, start, drop, command)...)
}

func copyProgram(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, content, 0o700), os.Chmod(to, 0o755))
}
