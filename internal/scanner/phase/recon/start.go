package recon

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/phase"
	"assay/internal/scanner/portscan"
)

// The guest's crawl only adds the pages that logged-in users are not shown.
const (
	guestPages = 60
	guestDepth = 3
)

// startUnit logs the users in, reads the given description, and seeds the crawls.
func (p *Phase) startUnit() phase.Unit {
	fail := func(reason string) func() {
		return func() { p.status.Failure = p.target.Gate.Redactor().Text(reason) }
	}
	return phase.Unit{
		GiveUp: func(reason error) {
			fail("The scan could not begin: " + phase.Explain(reason) + ". Scan again when the target is steady.")()
		},
		Run: func(ctx context.Context) (func(), error) {
			for _, u := range p.target.Users {
				if u.Keeper == nil {
					continue
				}
				err := u.Keeper.Ready(ctx)
				if rejected, ok := errors.AsType[*monitor.RejectedError](err); ok {
					return fail("The credentials " + u.Source() + " did not work. " + rejected.Reason), nil
				} else if err != nil {
					return nil, err
				}
			}
			given, err := p.readDescription(ctx)
			if stop := phase.Interruption(ctx, err); stop != nil {
				return nil, stop
			} else if err != nil {
				return fail(fmt.Sprintf("The api_description could not be used: %v.", err)), nil
			}
			return func() { p.start(given) }, nil
		},
	}
}

func (p *Phase) start(given *givenDescription) {
	p.state.Starting = false
	if p.target.TriesPorts() && !p.target.Config.DryRun {
		p.state.Ports = portscan.ToTry(p.target.Config.Target, p.target.Config.Ports)
	}
	if p.target.Config.Type == spec.Network {
		return
	}
	p.seedCrawls(given)
	if given == nil {
		return
	}
	p.state.Descriptions = []outcome.Description{{Format: given.Format, URL: p.target.Gate.Redactor().Text(given.from),
		Operations: len(given.Operations)}}
	p.state.Crawl.Notes.NeverTested, p.state.Crawl.Notes.Prose = given.NeverTested, given.Prose
	if len(given.Operations) == 0 {
		p.status.Warn(emptyDescriptionWarning())
	}
	p.status.Warn(skippedOperationsWarnings(given.Skipped, true)...)
}

func (p *Phase) seedCrawls(given *givenDescription) {
	p.state.OtherCrawls = map[string]*crawl.State{}
	for i, u := range p.target.Users {
		limits := crawl.LimitsFor(p.target.Config.Mode)
		if u.Guest {
			limits.Pages, limits.Depth = guestPages, guestDepth
		}
		if state := crawl.NewState(limits, p.seeds(u, given)); i == 0 {
			p.state.Crawl = state
		} else {
			p.state.OtherCrawls[u.Name] = state
		}
	}
}

// seeds gives the visits with which a user's crawl begins. given may be nil.
func (p *Phase) seeds(u *phase.User, given *givenDescription) []crawl.Visit {
	fetcher := p.fetcher(u)
	seeds := fetcher.Seeds(p.target.Config.Target, slices.Concat(p.target.Config.Scope.Include, p.target.Plan.Only, p.target.Plan.Focus))
	if u.Guest {
		return append(seeds, p.seedAt(fetcher, p.loginPage())...)
	}
	if seeds = append(seeds, p.seedAt(fetcher, u.LoginState().Landing)...); given != nil {
		seeds = append(seeds, fetcher.Described(given.Description, p.target.Config.Target, given.from)...)
	}
	return seeds
}

// loginPage gives "" unless the scan's own user logs in on a page.
func (p *Phase) loginPage() string {
	target, err := url.Parse(p.target.Config.Target)
	if auth := p.target.Config.Authentication; err == nil && auth != nil && (auth.Type == spec.AuthForm || auth.Type == spec.AuthBrowser) {
		if page, err := target.Parse(auth.LoginURL); err == nil {
			return page.String()
		}
	}
	return ""
}

// seedAt gives the visit of a further address to start from, if that is in scope.
func (p *Phase) seedAt(fetcher crawl.Fetcher, address string) []crawl.Visit {
	if address == "" || address == p.target.Config.Target {
		return nil
	}
	seeds := fetcher.Seeds(address, nil)
	seeds = slices.DeleteFunc(seeds[:min(1, len(seeds))], func(v crawl.Visit) bool { return fetcher.Gate.Refusal(v.Request()) != nil })
	for i := range seeds {
		seeds[i].Start = false
	}
	return seeds
}
