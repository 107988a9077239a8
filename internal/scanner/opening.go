package scanner

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/scope"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/apidesc"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/portscan"
)

// A stranger's crawl only adds the pages that members are not shown.
const (
	guestPages = 60
	guestDepth = 3
)

// described is the API description that a scan was given.
type described struct {
	apidesc.Description
	// from is its address, or "".
	from string
}

// opening logs the users in, reads the given description, and seeds the crawls.
func (s *Scan) opening() unit {
	fail := func(reason string) func() {
		return func() { s.state.Failure = s.gate.Redactor().Text(reason) }
	}
	return unit{
		giveUp: func(reason error) {
			fail("The scan could not begin: " + explain(reason) + ". Scan again when the target is steady.")()
		},
		run: func(ctx context.Context) (func(), error) {
			for _, u := range s.users {
				if u.keeper == nil {
					continue
				}
				err := u.keeper.Ready(ctx)
				if rejected, ok := errors.AsType[*monitor.RejectedError](err); ok {
					return fail("The credentials " + u.source() + " did not work. " + rejected.Reason), nil
				} else if err != nil {
					return nil, err
				}
			}
			given, err := s.readDescription(ctx)
			if stop := interruption(ctx, err); stop != nil {
				return nil, stop
			} else if err != nil {
				return fail(fmt.Sprintf("The api_description could not be used: %v.", err)), nil
			}
			return func() { s.open(given) }, nil
		},
	}
}

// readDescription gives nil when the scan was given none.
func (s *Scan) readDescription(ctx context.Context) (*described, error) {
	given := s.cfg.APIDescription
	if given == nil {
		return nil, nil
	}
	if given.URL == "" {
		description, err := apidesc.Read(spec.Unquoted(given.Content), s.marker)
		return &described{Description: description}, err
	}
	address, err := url.Parse(s.cfg.Target)
	if err == nil {
		address, err = address.Parse(given.URL)
	}
	if err != nil {
		return nil, errors.New("its url is not valid")
	}
	// The user named this address, so it is read even where no include pattern matches.
	g := s.gate.ForLogin(s.gate.Session(), scope.Origin(address))
	description, err := crawl.Fetcher{Gate: g, Sender: g, Marker: s.marker}.ReadDescription(ctx, address.String())
	return &described{description, address.String()}, err
}

func (s *Scan) open(given *described) {
	s.state.Opening = false
	if s.triesPorts() && !s.cfg.DryRun {
		s.state.Ports = portscan.ToTry(s.cfg.Target, s.cfg.Ports)
	}
	if s.cfg.Type == spec.Network {
		return
	}
	s.seedCrawls(given)
	if given == nil {
		return
	}
	s.state.Descriptions = []outcome.Description{{Format: given.Format, URL: s.gate.Redactor().Text(given.from), Operations: len(given.Operations)}}
	if len(given.Operations) == 0 {
		s.warn(emptyDescriptionWarning())
	}
	s.warn(skippedOperationsWarnings(given.Skipped, true)...)
}

func (s *Scan) seedCrawls(given *described) {
	s.state.OtherCrawls = map[string]*crawl.State{}
	for i, u := range s.users {
		fetcher, limits := s.fetcher(u), crawl.LimitsFor(s.cfg.Mode)
		seeds := fetcher.Seeds(s.cfg.Target, slices.Concat(s.cfg.Scope.Include, s.plan.Only, s.plan.Focus))
		if u.guest {
			limits.Pages, limits.Depth = guestPages, guestDepth
			seeds = append(seeds, s.seedAt(fetcher, s.loginPage())...)
		} else if seeds = append(seeds, s.seedAt(fetcher, u.loginState().Landing)...); given != nil {
			seeds = append(seeds, fetcher.Described(given.Description, s.cfg.Target, given.from)...)
		}
		if state := crawl.NewState(limits, seeds); i == 0 {
			s.state.Crawl = state
		} else {
			s.state.OtherCrawls[u.name] = state
		}
	}
}

// loginPage gives "" unless the scan's own user logs in on a page.
func (s *Scan) loginPage() string {
	target, err := url.Parse(s.cfg.Target)
	if auth := s.cfg.Authentication; err == nil && auth != nil && (auth.Type == spec.AuthForm || auth.Type == spec.AuthBrowser) {
		if page, err := target.Parse(auth.LoginURL); err == nil {
			return page.String()
		}
	}
	return ""
}

// seedAt gives the visit of a further address to start from, if that is in scope.
func (s *Scan) seedAt(fetcher crawl.Fetcher, address string) []crawl.Visit {
	if address == "" || address == s.cfg.Target {
		return nil
	}
	seeds := fetcher.Seeds(address, nil)
	seeds = slices.DeleteFunc(seeds[:min(1, len(seeds))], func(v crawl.Visit) bool { return fetcher.Gate.Refusal(v.Request()) != nil })
	for i := range seeds {
		seeds[i].Start = false
	}
	return seeds
}

// noteFoundDescriptions records those that the crawl came across.
func (s *Scan) noteFoundDescriptions(notes crawl.Notes) {
	for _, d := range notes.Descriptions {
		found := outcome.Description{Format: d.Format, URL: s.gate.Redactor().Text(d.Address), Operations: d.Operations}
		if !slices.Contains(s.state.Descriptions, found) {
			s.state.Descriptions = append(s.state.Descriptions, found)
		}
	}
	if s.cfg.APIDescription == nil {
		s.warn(skippedOperationsWarnings(notes.Skipped, s.cfg.Type == spec.API)...)
	}
	if len(s.state.Descriptions) == 0 && s.state.Failure == "" && (s.cfg.Type == spec.API || s.cfg.Type == spec.Full) {
		s.warn(noDescriptionWarning(s.cfg.Type == spec.API))
	}
}
