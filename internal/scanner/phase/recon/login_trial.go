package recon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/phase"
)

const (
	// trialVisits bounds the search for a page that shows a login.
	trialVisits = 60
	trialSteps  = 20
)

// TryLogins logs each user in, and crawls only until a page shows that it worked. It stands in place of the phase's work.
func (p *Phase) TryLogins(ctx context.Context) ([]outcome.LoginTrial, error) {
	var trials []outcome.LoginTrial
	for _, u := range p.target.Users {
		if u.Keeper == nil {
			continue
		}
		trial := outcome.LoginTrial{User: u.Name, Type: u.Auth.Type}
		before := len(u.Gate.RequestLog().Entries)
		err := u.Keeper.Ready(ctx)
		if rejected, ok := errors.AsType[*monitor.RejectedError](err); ok {
			trial.Result, trial.Reason, err = outcome.TrialFailed, rejected.Reason, nil
		} else if err == nil {
			trial.Result, trial.Reason, err = p.confirmLogin(ctx, u)
		}
		if err != nil {
			return nil, err
		}
		sent := u.Gate.RequestLog().Entries[before:]
		trial.Steps = make([]outcome.LoginStep, min(len(sent), trialSteps))
		for i := range trial.Steps {
			trial.Steps[i] = outcome.LoginStep{Method: sent[i].Method, URL: sent[i].URL, Status: sent[i].Status}
		}
		trial.Reason = u.Gate.Redactor().Text(trial.Reason)
		trials = append(trials, trial)
	}
	return trials, nil
}

func (p *Phase) confirmLogin(ctx context.Context, u *phase.User) (outcome.TrialResult, string, error) {
	if state := u.LoginState(); state.Worked() {
		return outcome.TrialWorked, state.Evidence(), nil
	}
	var undescribed string
	given, err := p.readDescription(ctx)
	if err != nil {
		given, undescribed = nil, fmt.Sprintf(" The api_description could not be used: %v.", err)
	}
	site, cutShort, err := p.crawlUntilConfirmed(ctx, u, p.seeds(u, given))
	switch state := u.LoginState(); {
	case err != nil:
		return "", "", err
	case state.Lost:
		return outcome.TrialFailed, cmp.Or(state.Rejection, "The credentials worked at first, and then no longer. Check that they last."), nil
	case state.Worked():
		return outcome.TrialWorked, state.Evidence(), nil
	case !site.any(answered):
		return outcome.TrialFailed, "No page could be read: " + cmp.Or(site.start.NotTested, "none is in scope") + ".", nil
	}
	if reason := credentialsFailure(u, site, cutShort); reason != "" {
		return outcome.TrialFailed, reason + undescribed, nil
	}
	const unconfirmed = "No page that was read looked different with the credentials. Give the URL of one that needs them."
	return outcome.TrialUnconfirmed, unconfirmed + undescribed, nil
}

func (p *Phase) crawlUntilConfirmed(ctx context.Context, u *phase.User, queue []crawl.Visit) (_ crawlResult, cutShort bool, _ error) {
	fetcher, seen := p.fetcher(u), map[string]bool{}
	var routes []crawl.Route
	for ; len(queue) > 0 && len(seen) < trialVisits && !u.LoginState().Worked(); queue = queue[1:] {
		visit := queue[0]
		if visit.Method != http.MethodGet || visit.Refusal != "" || visit.Source == crawl.Asset || seen[fmt.Sprint(visit.URL, visit.Browse)] {
			continue
		}
		seen[fmt.Sprint(visit.URL, visit.Browse)] = true
		page, err := fetcher.Fetch(ctx, visit)
		if err != nil {
			return crawlResult{}, false, err
		}
		if page.Route != nil {
			routes = append(routes, *page.Route)
		}
		queue = slices.Concat(queue, page.Links)
	}
	return resultOf(routes, crawl.Notes{}), len(queue) > 0, nil
}
