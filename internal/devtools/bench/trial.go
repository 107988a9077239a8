package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// longestScan stops a scanner that is stuck.
const longestScan = 20 * time.Minute

// scanner scans a target by running programs in a trial, and gives what it reported.
type scanner struct {
	name string
	scan func(ctx context.Context, t *trial) ([]report, error)
}

// trial is one scan of one target, with what it cost.
type trial struct {
	target target
	// dir is the programs' working and home folder.
	dir string

	// wall and cpu add up over the programs, from the start of each to its exit.
	wall, cpu time.Duration
	// peakBytes is the largest resident size, or 0 where the system does not tell.
	peakBytes int64
	arrivals  arrivals
	reports   []report
	// endpoints is told only by Assay.
	endpoints int
}

func (t *trial) score() (found, others int) { return score(t.reports, t.target.flaws) }

// medianTrial scans a fresh site several times, and gives the trial of median time.
func medianTrial(ctx context.Context, runs int, s scanner, where site) (*trial, error) {
	trials := make([]*trial, max(1, runs))
	for i := range trials {
		var err error
		if trials[i], err = runTrial(ctx, s, where); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(trials, func(a, b *trial) int { return cmp.Compare(a.wall, b.wall) })
	return trials[len(trials)/2], nil
}

func runTrial(ctx context.Context, s scanner, where site) (_ *trial, err error) {
	ctx, cancel := context.WithTimeout(ctx, longestScan)
	defer cancel()
	t := new(trial)
	if t.dir, err = os.MkdirTemp("", "bench-"); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(t.dir)) }()
	if t.target, err = where.start(); err != nil {
		return nil, err
	}
	defer t.target.close()
	if t.reports, err = s.scan(ctx, t); err != nil {
		return nil, fmt.Errorf("%s on the %s: %w", s.name, where.name, err)
	}
	t.arrivals = t.target.meter.read()
	return t, nil
}

// run runs a program to its end. Of the environment it gets only PATH and env,
// so that no proxy, server or model of the user's takes part.
func (t *trial) run(ctx context.Context, env []string, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = t.dir, append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.dir, "LANG=C.UTF-8"}, env...)
	began := time.Now()
	output, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output[max(0, len(output)-2000):])
	}
	t.wall += time.Since(began)
	t.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	t.peakBytes = max(t.peakBytes, peakBytes(cmd.ProcessState))
	return nil
}

func (t *trial) file(name string) string { return filepath.Join(t.dir, name) }
