package check

import (
	"cmp"
	"maps"
	"slices"

	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/endpoint"
)

// Setting is what a scan knew of the site when it proved a flaw. A replay needs
// it to tell a fix from an outage or a lost login, and may have no crawl.
type Setting struct {
	// Public is set when a logged-in scan saw the flaw without its credentials too.
	Public  bool            `json:"public,omitempty"`
	Witness monitor.Witness `json:"witness,omitzero"`
	// Landmarks are a few working pages of the flaw's origin, shallowest first.
	Landmarks []Landmark `json:"landmarks,omitempty"`
}

// MaxLandmarks bounds the requests that recognising a site takes.
const MaxLandmarks = 3

// Landmark is a page by which an application is recognised.
type Landmark struct {
	URL   string    `json:"url"`
	Usual Behaviour `json:"usual"`
	Marks Marks     `json:"marks"`
}

// Sighting is how one page of a site-wide fault was asked, and how it answered.
type Sighting struct {
	Technique string    `json:"technique,omitempty"`
	Usual     Behaviour `json:"usual"`
}

// On gives the claim as it applies to another of its Pages.
func (c Claim) On(page string) Claim {
	own := Sighting{c.Technique, c.Usual}
	// The other pages that went by the claim's own sighting must keep it.
	sightings := make(map[string]Sighting, len(c.Pages))
	for _, other := range c.Pages {
		sightings[other] = cmp.Or(c.Sightings[other], own)
	}
	seen := cmp.Or(sightings[page], own)
	c.Template, c.Marks, c.Sightings = Page(page), nil, sightings
	c.Technique, c.Usual = seen.Technique, seen.Usual
	return c
}

// Rewritten gives a copy of the claim with edit applied to every address, and
// to every other text of its request.
func (c Claim) Rewritten(edit func(string) string) Claim {
	c.Template, c.Related, c.Details = rewritten(c.Template, edit), slices.Clone(c.Related), maps.Clone(c.Details)
	for i, t := range c.Related {
		c.Related[i] = rewritten(t, edit)
	}
	for name, text := range c.Details {
		c.Details[name] = edit(text)
	}
	pages, sightings, landmarks := c.Pages, c.Sightings, c.Setting.Landmarks
	c.Pages, c.Sightings, c.Setting.Landmarks = nil, map[string]Sighting{}, nil
	for _, page := range pages {
		c.Pages = append(c.Pages, edit(page))
		if seen, known := sightings[page]; known {
			c.Sightings[edit(page)] = seen
		}
	}
	for _, landmark := range landmarks {
		landmark.URL = edit(landmark.URL)
		c.Setting.Landmarks = append(c.Setting.Landmarks, landmark)
	}
	c.Setting.Witness.URL = edit(c.Setting.Witness.URL)
	return c
}

func rewritten(t endpoint.Template, edit func(string) string) endpoint.Template {
	t.URL, t.Route, t.Body, t.Label = edit(t.URL), edit(t.Route), edit(t.Body), edit(t.Label)
	t.Control.Page = edit(t.Control.Page)
	if t.Token != nil {
		source := *t.Token
		source.Page = edit(source.Page)
		t.Token = &source
	}
	t.Header = t.Header.Clone()
	for _, values := range t.Header {
		for i, value := range values {
			values[i] = edit(value)
		}
	}
	return t
}
