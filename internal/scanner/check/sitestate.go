package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/endpoint"
)

// SiteState is what a scan knew of the site when it proved a flaw. A replay needs
// it to tell a fix from an outage or a lost login, and may have no crawl.
type SiteState struct {
	// Public is set when a logged-in scan saw the flaw without its credentials too.
	Public     bool                 `json:"public,omitempty"`
	LoginCheck monitor.SessionCheck `json:"witness,omitzero"`
	// ReferencePages are a few working pages of the flaw's origin, shallowest first.
	ReferencePages []ReferencePage `json:"landmarks,omitempty"`
	// Neighbours are other working pages of the route's Section, and NotFound is the answer for a made-up address in its folder.
	Neighbours []ReferencePage `json:"neighbours,omitempty"`
	NotFound   ReferencePage   `json:"not_found,omitzero"`
}

// MaxReferencePages bounds the requests that recognising a site takes.
const MaxReferencePages = 3

// ReferencePage is a page by which an application is recognised.
type ReferencePage struct {
	URL      string    `json:"url"`
	Baseline Behaviour `json:"usual"`
	Digest   Digest    `json:"marks"`
}

// Section names the top folder of a template's route, which a gateway may send to a server of its own. It is "" at the root.
func Section(t endpoint.Template) string {
	folder, rest, _ := strings.Cut(strings.TrimPrefix(t.Route, "/"), "/")
	if rest == "" {
		return ""
	}
	return t.Origin() + "/" + folder + "/"
}

// PageClaim is how one page of a site-wide fault was asked, and how it answered.
type PageClaim struct {
	Technique string    `json:"technique,omitempty"`
	Baseline  Behaviour `json:"usual"`
}

// On gives the claim as it applies to another of its Pages.
func (c Claim) On(page string) Claim {
	own := PageClaim{c.Technique, c.Baseline}
	// The other pages that went by the claim's own technique and baseline must keep it.
	pageClaims := make(map[string]PageClaim, len(c.Pages))
	for _, other := range c.Pages {
		pageClaims[other] = cmp.Or(c.PageClaims[other], own)
	}
	seen := cmp.Or(pageClaims[page], own)
	c.Template, c.Digest, c.PageClaims = Page(page), nil, pageClaims
	c.Technique, c.Baseline = seen.Technique, seen.Baseline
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
	c.Secrets = slices.Clone(c.Secrets)
	for i, secret := range c.Secrets {
		c.Secrets[i].Page = edit(secret.Page)
	}
	c.Others = slices.Clone(c.Others)
	for i, other := range c.Others {
		c.Others[i].Claim = other.Claim.Rewritten(edit)
	}
	pages, pageClaims := c.Pages, c.PageClaims
	c.Pages, c.PageClaims = nil, map[string]PageClaim{}
	for _, page := range pages {
		c.Pages = append(c.Pages, edit(page))
		if seen, known := pageClaims[page]; known {
			c.PageClaims[edit(page)] = seen
		}
	}
	for _, references := range []*[]ReferencePage{&c.SiteState.ReferencePages, &c.SiteState.Neighbours} {
		*references = slices.Clone(*references)
		for i, reference := range *references {
			(*references)[i].URL = edit(reference.URL)
		}
	}
	c.SiteState.NotFound.URL = edit(c.SiteState.NotFound.URL)
	c.SiteState.LoginCheck.URL = edit(c.SiteState.LoginCheck.URL)
	return c
}

func rewritten(t endpoint.Template, edit func(string) string) endpoint.Template {
	t.URL, t.Route, t.Body, t.Label = edit(t.URL), edit(t.Route), edit(t.Body), edit(t.Label)
	t.Control.Page, t.UsedAt = edit(t.Control.Page), edit(t.UsedAt)
	if t.Token != nil {
		source := *t.Token
		source.Page = edit(source.Page)
		t.Token = &source
	}
	if t.Wizard != nil {
		wizard := endpoint.Wizard{OneTime: t.Wizard.OneTime}
		for _, step := range t.Wizard.Steps {
			wizard.Steps = append(wizard.Steps, rewritten(step, edit))
		}
		t.Wizard = &wizard
	}
	t.Header = t.Header.Clone()
	for _, values := range t.Header {
		for i, value := range values {
			values[i] = edit(value)
		}
	}
	return t
}
