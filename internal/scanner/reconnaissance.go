package scanner

import (
	"context"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
)

func (s *Scan) fetcher(u *user) crawl.Fetcher {
	f := crawl.Fetcher{
		Gate: u.gate, Sender: u.sender, Marker: s.marker, Browser: u.browser,
		Mode: s.cfg.Mode, Type: s.cfg.Type, Shallow: u.guest, DryRun: s.cfg.DryRun, LoginPage: s.loginPage(),
	}
	f.Aim = func(ctx context.Context, deletion endpoint.Template) (endpoint.Template, bool) {
		return s.records.Aim(ctx, u.unwatched(), deletion)
	}
	if s.state.Undescribed {
		f.Type = spec.Web
	}
	return f
}

func (s *Scan) crawlOf(u *user) *crawl.State {
	if u == s.users[0] {
		return s.state.Crawl
	}
	return s.state.OtherCrawls[u.name]
}

// pendingReconnaissance gives the next level of every user's crawl, and then the ports.
func (s *Scan) pendingReconnaissance() []unit {
	switch {
	case s.state.Failure != "":
		return nil
	case s.state.Opening:
		return []unit{s.opening()}
	}
	var units []unit
	for _, u := range s.users {
		units = append(units, s.pendingVisits(u)...)
	}
	if len(units) > 0 {
		return units
	}
	if s.cfg.Type == spec.API && !s.state.Undescribed && len(s.state.Descriptions)+len(s.state.Crawl.Notes.Descriptions) == 0 {
		s.state.Undescribed = true
		s.seedCrawls(nil)
		return s.pendingReconnaissance()
	}
	if units = s.pendingTestData(); len(units) > 0 {
		return units
	}
	return s.pendingPorts()
}

func (s *Scan) pendingVisits(u *user) []unit {
	state, fetcher := s.crawlOf(u), s.fetcher(u)
	if state == nil {
		return nil
	}
	var units []unit
	for _, id := range state.Pending() {
		visit := state.Level[id]
		units = append(units, unit{
			usesToken: visit.Token != nil,
			run: func(ctx context.Context) (func(), error) {
				page, err := fetcher.Fetch(ctx, visit)
				if err != nil {
					return nil, err
				}
				return func() { state.Record(id, page) }, nil
			},
			giveUp: func(reason error) { state.Record(id, crawl.Unanswered(visit, explain(reason))) },
		})
	}
	return units
}

func (s *Scan) finishReconnaissance(budgetSpent bool) {
	if s.state.Opening && s.state.Failure == "" {
		s.state.Failure = "Nothing could be tested: the budget was spent before the crawl began. Raise limits.max_requests or limits.max_duration_seconds."
	}
	if budgetSpent {
		s.warn(budgetWarning("Reconnaissance used up its share of the budget before it was done."))
	}
	surveys := s.closeCrawls(budgetSpent)
	s.state.Technologies = slices.Concat(s.state.Technologies, s.serviceProducts())
	if s.cfg.Type != spec.Network {
		s.state.Sites = s.sites()
	}
	s.planDiscovery()
	switch {
	case s.state.Failure != "":
	case s.cfg.Type != spec.Network:
		s.judgeSurface(surveys, budgetSpent)
	case len(s.state.Services) == 0 && !s.cfg.DryRun:
		s.state.Failure = "Nothing could be tested: no permitted port of the host accepted a connection. Check the target, and the ports that the operator allows."
	}
}

// closeCrawls replaces the crawls with the surface, and gives what each user's found.
func (s *Scan) closeCrawls(budgetSpent bool) []survey {
	surveys := make([]survey, len(s.users))
	var notes crawl.Notes
	for i, u := range s.users {
		crawled := s.crawlOf(u)
		if crawled == nil {
			continue
		}
		if budgetSpent {
			crawled.Abandon("the crawl's share of the budget was spent")
		}
		surveys[i] = surveyOf(crawled.Surface(u.gate.Session().Acquired()), crawled.Notes)
		if i == 0 {
			notes = crawled.Notes
		} else if !u.guest {
			addNotes(&notes, crawled.Notes)
		}
	}
	s.warn(crawlWarnings(notes, s.state.Crawl.Limits, s.users[0].browser != nil)...)
	s.noteFoundDescriptions(notes)
	notes.Capped = notes.Capped || budgetSpent
	s.state.Notes = notes
	s.state.Routes, s.state.Sightings = joinSurfaces(s.users, surveys)
	s.useFilled()
	s.state.Crawl, s.state.OtherCrawls, s.state.Technologies = nil, nil, notes.Technologies
	return surveys
}

func (s *Scan) judgeSurface(surveys []survey, budgetSpent bool) {
	for i, u := range s.users {
		if u.keeper != nil && surveys[i].any(answered) && s.state.Failure == "" {
			s.judgeCredentials(u, surveys[i], budgetSpent)
		}
	}
	site := surveys[0]
	if len(s.users) == 1 && s.users[0].keeper == nil && site.any(denied) {
		s.warn(loginRequiredWarning(site.start.Denied))
	}
	site.routes = s.state.Routes
	if s.state.Failure == "" && !site.any(usable) {
		s.judgeEmptySurface(site)
	}
	if site.any(isNotice) && !site.any(showsApplication) {
		s.warn(outageWarning())
	}
}

func (s *Scan) warn(warnings ...outcome.Warning) {
	s.state.Warnings = append(s.state.Warnings, warnings...)
}
