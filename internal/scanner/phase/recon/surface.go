package recon

import (
	"slices"

	"assay/internal/scanmodel/outcome"
)

// Surface gives what has been found so far.
func (p *Phase) Surface() Surface {
	surface := p.state.Surface
	surface.Services = slices.Clone(surface.Services)
	if crawled := p.state.Crawl; crawled != nil {
		surface.Routes, surface.Technologies = crawled.Surface(p.target.Gate.Session().Acquired()), crawled.Notes.Technologies
		surface.Notes.Prose = crawled.Notes.Prose
	}
	return surface
}

// Progress adds the phase's counts. PhaseDone is set only during the crawl, when it is an estimate.
func (p *Phase) Progress(progress *outcome.Progress) {
	progress.EndpointsDiscovered = len(p.state.Routes) + len(p.state.Services)
	progress.Technologies = append([]string{}, p.state.Technologies...)
	if crawled := p.state.Crawl; crawled != nil {
		progress.PhaseDone, progress.EndpointsDiscovered = crawled.Done(), len(crawled.Routes)
		progress.Technologies = append(progress.Technologies, crawled.Notes.Technologies...)
	}
}
