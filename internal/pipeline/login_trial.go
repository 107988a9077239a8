package pipeline

import (
	"context"

	"assay/internal/domain/scan"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner"
	"assay/internal/scanner/auth/recording"
	"assay/internal/scanner/browser"
)

// TryLogins tries an authorisation's logins, with no scan. It takes its share of the target's pace.
func (p Pipeline) TryLogins(ctx context.Context, authorised scan.Authorisation) ([]outcome.LoginTrial, error) {
	running, err := p.service.Scans.Sharing(ctx, authorised)
	if err != nil {
		return nil, err
	}
	return scanner.TryLogins(ctx, authorised.Spec, p.scannerEnv(authorised, p.service.Logger), running+1)
}

// RecordLogin lets a person log in as an authorisation's own user, in the recorder's browser.
func (p Pipeline) RecordLogin(ctx context.Context, authorised scan.Authorisation, record browser.Recorder) (recording.Login, error) {
	return scanner.RecordLogin(ctx, authorised.Spec, p.scannerEnv(authorised, p.service.Logger), record)
}
