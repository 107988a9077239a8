package recon

import (
	"context"
	"slices"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/phase"
)

func (p *Phase) fetcher(u *phase.User) crawl.Fetcher {
	f := crawl.Fetcher{
		Gate: u.Gate, Sender: u.Sender, Marker: p.target.Marker, Browser: u.Browser, Scripts: &p.scripts,
		Mode: p.target.Config.Mode, Type: p.target.Config.Type, Shallow: u.Guest, DryRun: p.target.Config.DryRun, LoginPage: p.loginPage(),
	}
	f.Aim = func(ctx context.Context, deletion endpoint.Template) (endpoint.Template, bool) {
		return p.target.Records.Aim(ctx, u.Untracked(), deletion)
	}
	if p.state.Undescribed {
		f.Type = spec.Web
	}
	return f
}

func (p *Phase) crawlOf(u *phase.User) *crawl.State {
	if u == p.target.Users[0] {
		return p.state.Crawl
	}
	return p.state.OtherCrawls[u.Name]
}

func (p *Phase) pendingVisits(u *phase.User) []phase.Unit {
	state, fetcher := p.crawlOf(u), p.fetcher(u)
	if state == nil {
		return nil
	}
	var units []phase.Unit
	for _, id := range state.Pending() {
		visit := state.Level[id]
		run := func(ctx context.Context) (func(), error) {
			page, err := fetcher.Fetch(ctx, visit)
			if err != nil {
				return nil, err
			}
			return func() { state.Record(id, page) }, nil
		}
		if !visit.Browse {
			run = phase.Repeating(gate.RepeatReads, run)
		}
		// An outage may answer a guess as the application does, and the browser's requests are not verified.
		if visit.Browse || len(visit.Paths)+len(visit.Names) > 0 {
			run = p.target.RedoneAfterOutage(p.target.ThenCheckHealth(visit.URL, run))
		}
		units = append(units, phase.Unit{
			UsesToken: visit.Token != nil, Run: run,
			GiveUp: func(reason error) { state.Record(id, crawl.Unanswered(visit, phase.Explain(reason))) },
		})
	}
	return units
}

// closeCrawls replaces the crawls with the surface, and gives what each user's found.
func (p *Phase) closeCrawls(budgetSpent bool) []crawlResult {
	results := make([]crawlResult, len(p.target.Users))
	var notes crawl.Notes
	for i, u := range p.target.Users {
		crawled := p.crawlOf(u)
		if crawled == nil {
			continue
		}
		if budgetSpent {
			crawled.Abandon("the crawl's share of the budget was spent")
		}
		results[i] = resultOf(crawled.Surface(u.Gate.Session().Acquired()), crawled.Notes)
		if i == 0 {
			notes = crawled.Notes
		} else if !u.Guest {
			addNotes(&notes, crawled.Notes)
		}
	}
	p.state.Routes, p.state.Seen = joinSurfaces(p.target.Users, results)
	p.state.Routes = slices.Clone(p.state.Routes)
	p.useFilled()
	addNotes(&notes, crawl.Notes{Folded: p.shareInputs(p.state.Crawl.Limits)})
	p.status.Warn(crawlWarnings(notes, p.state.Crawl.Limits, p.target.Users[0].Browser != nil)...)
	p.noteFoundDescriptions(notes)
	notes.Capped = notes.Capped || budgetSpent
	p.state.Notes = notes
	p.state.Crawl, p.state.OtherCrawls, p.state.Technologies = nil, nil, notes.Technologies
	return results
}

// Bytes is about the size of the crawls' states, or of the surface that replaces them.
func (p *Phase) Bytes() (bytes int) {
	for _, u := range p.target.Users {
		if crawled := p.crawlOf(u); crawled != nil {
			bytes += crawled.Bytes()
		}
	}
	for _, route := range p.state.Routes {
		bytes += route.Bytes()
	}
	return bytes
}

// Over reports whether the crawls are closed, and the surface is final.
func (p *Phase) Over() bool { return p.state.Crawl == nil }

// Starting reports whether the users have yet to log in.
func (p *Phase) Starting() bool { return p.state.Starting }

// Fetcher reads pages as the crawl of the scan's own user does.
func (p *Phase) Fetcher() crawl.Fetcher { return p.fetcher(p.target.Users[0]) }

// Extend has the crawl go on from a page that an agent opened.
func (p *Phase) Extend(page crawl.Page) {
	// Access checks go by who was led where, which a model's choice of address must not alter.
	known := func(u *phase.User) bool { return p.crawlOf(u) != nil && p.crawlOf(u).Knows(*page.Route) }
	if page.Route != nil && slices.ContainsFunc(p.target.Users, known) {
		page.Route = nil
	}
	p.state.Crawl.Extend(page)
}
