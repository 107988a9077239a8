package crawl

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"

	"assay/internal/scanner/apidesc"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

// findDescription makes a visit to an address that may hold a description.
func (f Fetcher) findDescription(ctx context.Context, visit Visit) (Page, error) {
	if visit.Method == http.MethodOptions {
		return f.askOptions(ctx, visit)
	}
	var page Page
	content, further, err := f.descriptionAt(ctx, visit.URL, visit.Operation != "")
	if stop := gate.Interruption(ctx, err); stop != nil {
		return page, stop
	}
	switch {
	case err == nil && apidesc.Resembles(content):
		err = f.importFound(ctx, &page, visit, content)
		return page, err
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
func (f Fetcher) noteDescriptions(ctx context.Context, page *Page, visit Visit, resp *endpoint.Response,
) (links []link, isDescription bool, err error) {
	if f.Shallow || resp.IsRedirect() || visit.Source == Asset {
		return nil, false, nil
	}
	switch content := descriptionIn(resp); {
	case content == nil && visit.Operation == "" && isGraphQLEndpoint(visit, resp):
		return []link{{ref: visit.Origin() + visit.Path(), source: APIDescription}}, false, nil
	case content == nil:
		return pointersIn(resp), false, nil
	case resp.Truncated:
		return []link{{ref: visit.URL, source: APIDescription}}, true, nil
	default:
		return nil, !resp.IsHTML(), f.importFound(ctx, page, visit, content)
	}
}

// importFound adds a description's operations to page. It fails only if the scan was stopped or its budget is spent.
func (f Fetcher) importFound(ctx context.Context, page *Page, visit Visit, content []byte) error {
	d, err := f.ImportDescription(ctx, apidesc.Source{Content: content, Address: visit.URL})
	if stop := gate.Interruption(ctx, err); stop != nil {
		return stop
	}
	if err != nil {
		page.Notes.Skipped = []string{f.Gate.Redactor().Text(visit.Path() + ": " + err.Error())}
		return nil
	}
	page.Links = append(page.Links, f.Described(d, visit.descriptionBase(), visit.URL)...)
	page.Notes.Descriptions = []Description{{d.Format, visit.Origin() + visit.Path(), len(d.Operations)}}
	page.Notes.NeverTested, page.Notes.Prose = addNotes(nil, d.NeverTested...), d.Prose
	page.Notes.Skipped = addNotes(nil, d.Skipped...)
	return nil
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
