package pipeline

import (
	"context"
	"time"

	"assay/internal/platform"
	"assay/internal/scanmodel/spec"
)

// trialStep is how long a step of a suspect scan works. If it lives through that, the scan is no longer suspect.
const trialStep = time.Minute

// stepInTurn is Step for a process that runs many scans. When it has died again and again, any of them may be the cause,
// so those take turns: the next deaths then count against that one, and not against the scans that ran beside it.
func (p Pipeline) stepInTurn(ctx context.Context, execution platform.Execution, phase spec.Phase) (Next, error) {
	// Step meets the same error, and knows what it means.
	if suspect, _ := p.service.Scans.NextStepIsSuspect(ctx, execution); !suspect {
		return p.Step(ctx, execution, phase)
	}
	for {
		select {
		case p.suspectsTurn <- struct{}{}:
			defer func() { <-p.suspectsTurn }()
			return p.Step(ctx, execution, phase)
		case <-ctx.Done():
			return "", ctx.Err()
		case <-time.After(p.timing.Save):
			if err := p.service.Scans.KeepAlive(ctx, execution); err != nil {
				return "", err
			}
		}
	}
}
