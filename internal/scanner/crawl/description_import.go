package crawl

import (
	"cmp"
	"context"
	"errors"
	"net/url"

	"assay/internal/scanner/apidesc"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

// findDescription makes a visit to an address that may hold a description.
func (f Fetcher) findDescription(ctx context.Context, visit Visit) (Page, error) {
	var page Page
	content, further, err := f.descriptionAt(ctx, visit.URL, visit.Operation != "")
	if stop := gate.Interruption(ctx, err); stop != nil {
		return page, stop
	}
	switch {
	case err == nil && apidesc.Resembles(content):
		f.importDescription(&page, visit, content)
	case errors.Is(err, errIntrospectionRefused), errors.Is(err, errCutOff):
		page.Notes.Skipped = []string{visit.Path() + ": " + err.Error()}
	case visit.Depth < maxDescriptionHops:
		var doc document
		for _, address := range further {
			doc.links = append(doc.links, link{ref: address, source: APIDescription})
		}
		f.follow(&page, visit, doc)
		for i := range page.Links {
			page.Links[i].Depth = visit.Depth + 1
		}
	}
	return page, nil
}

// noteDescriptions imports the description that a crawled reply holds, and gives links to those that it points to.
func (f Fetcher) noteDescriptions(page *Page, visit Visit, resp *endpoint.Response) (links []link, isDescription bool) {
	if f.Shallow || resp.IsRedirect() || visit.Source == Asset {
		return nil, false
	}
	switch content := descriptionIn(resp); {
	case content == nil && visit.Operation == "" && isGraphQLEndpoint(visit, resp):
		return []link{{ref: visit.Origin() + visit.Path(), source: APIDescription}}, false
	case content == nil:
		return pointersIn(resp), false
	case resp.Truncated:
		return []link{{ref: visit.URL, source: APIDescription}}, true
	default:
		f.importDescription(page, visit, content)
		return nil, !resp.IsHTML()
	}
}

func (f Fetcher) importDescription(page *Page, visit Visit, content []byte) {
	d, err := apidesc.Read(content, f.Marker)
	if err != nil {
		page.Notes.Skipped = []string{f.Gate.Redactor().Text(visit.Path() + ": " + err.Error())}
		return
	}
	page.Links = append(page.Links, f.Described(d, visit.descriptionBase(), visit.URL)...)
	page.Notes.Descriptions = []Description{{d.Format, visit.Origin() + visit.Path(), len(d.Operations)}}
	page.Notes.NeverTested = addNotes(nil, d.NeverTested...)
	for _, cause := range addNotes(nil, d.Skipped...) {
		page.Notes.Skipped = append(page.Notes.Skipped, f.Gate.Redactor().Text(cause))
	}
}

// descriptionBase is the base of a description that the visit leads to: the target,
// if the search began below it, and otherwise the root.
func (v Visit) descriptionBase() string {
	if v.Source != APIDescription {
		return v.Origin()
	}
	return cmp.Or(v.Page, v.Origin())
}

// searchBelow gives the visits to the usual addresses of descriptions.
func (f Fetcher) searchBelow(folder *url.URL) []Visit {
	var visits []Visit
	for _, ref := range descriptionPaths {
		if visit, ok := f.permitted(link{ref: ref, source: APIDescription}, folder); ok {
			visit.Page = folder.String()
			visits = append(visits, visit)
		}
	}
	return visits
}
