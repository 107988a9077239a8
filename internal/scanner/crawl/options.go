package crawl

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"assay/internal/scanner/apidesc"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/gate"
)

// optionsOf gives the visit that asks a JSON endpoint what its writes take, if its reply says that it has some.
func (f Fetcher) optionsOf(visit Visit, resp *endpoint.Response) []Visit {
	allowed := strings.Split(strings.ReplaceAll(strings.Join(resp.Header.Values("Allow"), ","), " ", ""), ",")
	writes := slices.Contains(allowed, http.MethodPost) || slices.Contains(allowed, http.MethodPut)
	// A browsable API answers with a page, unless JSON is asked for.
	negotiates := strings.Contains(resp.MediaType(), "json") || slices.ContainsFunc(resp.Header.Values("Vary"), namesAccept)
	isThere := resp.Status == http.StatusOK || resp.Status == http.StatusMethodNotAllowed
	if !writes || !negotiates || !isThere || !slices.Contains(allowed, http.MethodOptions) || f.Shallow || visit.Source > Guessed {
		return nil
	}
	options := Visit{Source: APIDescription, Template: endpoint.Template{
		Method: http.MethodOptions, URL: visit.Origin() + visit.Path(), Route: visit.Route, Header: http.Header{"Accept": {"application/json"}},
	}}
	if f.Gate.Refusal(options.Request()) != nil {
		return nil
	}
	return []Visit{options}
}

func namesAccept(vary string) bool {
	return slices.Contains(strings.Split(strings.ReplaceAll(strings.ToLower(vary), " ", ""), ","), "accept")
}

// browsableLinks asks a JSON endpoint for the page that it shows to a browser, if it has one. That may link to more than the JSON does.
func (f Fetcher) browsableLinks(ctx context.Context, visit Visit, resp *endpoint.Response) ([]link, error) {
	negotiates := strings.Contains(resp.MediaType(), "json") && slices.ContainsFunc(resp.Header.Values("Vary"), namesAccept)
	if !negotiates || resp.Status != http.StatusOK || visit.Method != http.MethodGet || len(visit.Inputs) > 0 || visit.Source > Guessed ||
		f.Shallow || f.DryRun {
		return nil, nil
	}
	request := visit.Request()
	request.Header.Set("Accept", "text/html")
	page, err := f.guessPage(ctx, request)
	if page == nil {
		return nil, err
	}
	var links []link
	for _, l := range page.links {
		// The page's forms are those that OPTIONS describes, and its links to itself only choose how it is shown.
		if target, _, _ := strings.Cut(resolvedAgainst(visit.URL, l.ref), "?"); l.source == Linked && !l.call && target != visit.URL {
			l.source = Guessed
			links = append(links, l)
		}
	}
	return links, nil
}

// askOptions gives the writes that an endpoint describes.
func (f Fetcher) askOptions(ctx context.Context, visit Visit) (Page, error) {
	resp, err := f.Sender.Send(ctx, visit.Request())
	if err != nil || resp.Status != http.StatusOK {
		return Page{}, gate.Interruption(ctx, err)
	}
	// A record's id is a variable, so that an update goes to the scan's own.
	steps, shapes := strings.Split(visit.Path(), "/"), strings.Split(visit.Route, "/")
	examples := map[string]string{}
	for i, shape := range slices.Backward(shapes) {
		if shape == pathshape.Variable && len(steps) == len(shapes) {
			examples["id"], _ = url.PathUnescape(steps[i]) // The path has been parsed.
			steps[i] = pathshape.Variable
			break
		}
	}
	d := apidesc.Actions(resp.Body, visit.Origin(), strings.Join(steps, "/"), f.Marker)
	for i := range d.Operations {
		d.Operations[i].Variables = examples
	}
	return Page{Links: f.Described(d, visit.Origin(), ""), Notes: Notes{Skipped: addNotes(nil, d.Skipped...)}}, nil
}
