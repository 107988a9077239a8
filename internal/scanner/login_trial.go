package scanner

import (
	"context"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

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
