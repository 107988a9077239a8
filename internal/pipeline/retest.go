package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/platform/jobs"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner"
)

// Replay tests findings again under an authorisation, with no scan. It takes its share of the target's pace.
func (p Pipeline) Replay(ctx context.Context, authorised scan.Authorisation, earlier []outcome.Earlier) ([]outcome.Retest, error) {
	running, err := p.service.Scans.Sharing(ctx, authorised)
	if err != nil {
		return nil, err
	}
	if p.components, err = p.suppliedComponents(ctx); err != nil {
		return nil, err
	}
	return scanner.Replay(ctx, authorised.Spec, p.scannerEnv(authorised, p.service.Logger), earlier, running+1)
}

// retestBudget leaves a retest time to wait for its turn, within its job's lease.
const retestBudget = 90 * time.Second

func (p Pipeline) retest(ctx context.Context, job jobs.Job) error {
	caller := account.Operator(job.AccountID)
	detail, err := p.service.Findings.Get(ctx, caller, job.Subject)
	if problem.CodeOf(err) == problem.NotFound {
		return p.service.Findings.DropRetest(ctx, job.AccountID, job.Subject)
	} else if err != nil {
		return err
	}
	asked, err := finding.RetestRequestOf(job)
	if err != nil {
		return err
	}
	release, err := p.takeTurn(ctx, job)
	if err != nil {
		return err
	}
	defer release()

	result, err := p.replayOne(ctx, caller, detail, asked)
	if reason := finalReason(err); reason != "" || problem.CodeOf(err) == problem.InvalidTarget || errors.Is(err, finding.ErrNoScan) {
		result = outcome.Retest{Result: outcome.Inconclusive, Reason: cmp.Or(reason, scan.ReasonFor("", err))}
	} else if err != nil {
		return err
	}
	return p.service.Findings.FinishRetest(ctx, job.AccountID, detail.Finding, result)
}

func (p Pipeline) replayOne(ctx context.Context, caller account.Caller, detail finding.Detail,
	asked finding.RetestRequest) (outcome.Retest, error) {
	owner, err := p.service.Findings.ScanOf(ctx, caller, detail.Sighting)
	if err != nil {
		return outcome.Retest{}, err
	}
	authorised, err := p.service.Scans.AuthoriseRetest(ctx, owner, asked.AllowWrites)
	if err != nil {
		return outcome.Retest{}, err
	}
	authorised.Spec.Limits.MaxDurationSeconds = min(authorised.Spec.Limits.MaxDurationSeconds, int(retestBudget.Seconds()))
	proofs, err := p.service.Findings.Proofs(ctx, caller.AccountID, detail)
	if err != nil {
		return outcome.Retest{}, err
	}
	results, err := p.Replay(ctx, authorised, proofs)
	if err != nil {
		return outcome.Retest{}, err
	}
	worstFirst := []outcome.Result{outcome.Vulnerable, outcome.Inconclusive, outcome.Fixed}
	return slices.MinFunc(results, func(a, b outcome.Retest) int {
		return slices.Index(worstFirst, a.Result) - slices.Index(worstFirst, b.Result)
	}), nil
}

// takeTurn lets one retest of an account run at a time, so that asking for many does not multiply a target's rate.
func (p Pipeline) takeTurn(ctx context.Context, job jobs.Job) (release func(), _ error) {
	rows := p.service.Table
	for began := time.Now(); time.Since(began) < retestBudget; {
		turn, err := table.LoadOrNew[string](ctx, rows, table.Key{Partition: job.AccountID, Sort: "retesting"})
		if err != nil {
			return nil, err
		}
		// A turn under this job's own id is left from a run that died.
		if !turn.Exists() || turn.Value == job.ID {
			turn.Value, turn.ExpiresAt = job.ID, p.service.Now().Add(retestBudget+30*time.Second)
			put := turn.Save()
			if err := rows.Write(ctx, put); err == nil {
				return func() { _ = rows.Write(context.WithoutCancel(ctx), turn.After(put).Delete()) }, nil // or else it expires
			} else if !errors.Is(err, table.ErrConflict) {
				return nil, err
			}
		}
		if !pause(ctx, p.timing.Poll) {
			return nil, ctx.Err()
		}
	}
	return nil, jobs.Snooze(time.Second)
}
