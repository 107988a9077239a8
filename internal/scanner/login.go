package scanner

import (
	"context"
	"fmt"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/recording"
	"assay/internal/scanner/auth/signin"
	"assay/internal/scanner/browser"
)

// RecordLogin lets a person log in as cfg's own user, within the scope and the login origins of that login.
func RecordLogin(ctx context.Context, cfg spec.Scan, env Env, record browser.Recorder) (recording.Login, error) {
	cfg.DryRun = true
	s, err := Open(cfg, env, nil, Spent{})
	if err != nil {
		return recording.Login{}, err
	}
	defer s.Close()
	gestures, err := signin.Record(ctx, s.target.Gate, *cfg.Authentication, cfg.Target, record)
	if err != nil {
		return recording.Login{}, fmt.Errorf("the recording stopped: %w", err)
	}
	return recording.Read(gestures)
}

// TryLogins tries the login of each of cfg's users, and besides those sends only reads. sharing is as for SharePace.
func TryLogins(ctx context.Context, cfg spec.Scan, env Env, sharing int) ([]outcome.LoginTrial, error) {
	cfg.DryRun = true
	s, err := Open(cfg, env, nil, Spent{})
	if err != nil {
		return nil, err
	}
	defer s.Close()
	s.SharePace(sharing)
	return s.recon.TryLogins(ctx)
}
