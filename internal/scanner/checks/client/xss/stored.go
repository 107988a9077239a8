package xss

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
)

const (
	storedID = "stored-xss"
	// These bound what one form is given to store, and the pages on which it is looked for.
	maxStoredInputs, maxStoredProbes = 6, 3
	maxPages, maxPagesDeep           = 25, 200
)

// Stored finds inputs that a later plain GET serves as code. It comes last, so
// that its probes are in no page that another check reads.
func Stored() check.Check {
	return check.Check{ID: storedID, Class: "stored_xss", Advice: advice, Last: true, AnyRequest: true,
		Submits: true, Parts: storingForms, Part: searchStored, Kinds: []check.Kind{storedKind}}
}

var storedKind = check.Kind{Name: storedID, Version: 1, Costly: true, Try: tryStored}

func partOf(route crawl.Route) string {
	name := route.Method + " " + route.URL + " " + route.Operation
	for _, in := range route.Parameters() {
		name += " " + in.Name
	}
	return name
}

func storingForms(env check.Env) []string {
	var parts []string
	for _, route := range env.Surface.Routes {
		writes := route.Method == http.MethodPost || route.Method == http.MethodPut || route.Method == http.MethodPatch
		if writes && route.NotTested == "" && !route.SignIn && route.As == "" && len(textInputs(route.Template, env.Marker)) > 0 {
			parts = append(parts, partOf(route))
		}
	}
	slices.Sort(parts)
	return slices.Compact(parts)
}

// textInputs are those that the crawl filled with a word of its own.
func textInputs(template endpoint.Template, marker string) []endpoint.Input {
	inputs := slices.DeleteFunc(template.Parameters(), func(in endpoint.Input) bool { return !strings.Contains(template.Value(in), marker) })
	return inputs[:min(len(inputs), maxStoredInputs)]
}

// searchStored stores a word through every text field at once, and then probes in those whose words show.
// So a form takes a few records, however many fields it has.
func searchStored(ctx context.Context, env check.Env, part string) ([]check.Candidate, error) {
	form := env.Surface.Routes[slices.IndexFunc(env.Surface.Routes, func(r crawl.Route) bool { return partOf(r) == part })].Template
	var fields []*storedField
	for _, in := range textInputs(form, env.Marker) {
		marker := env.FreshMarker()
		fields = append(fields, &storedField{input: in, marker: marker, value: strings.Replace(form.Value(in), env.Marker, marker, 1)})
	}
	sent, err := env.Send(ctx, withValues(form, fields))
	if err != nil {
		return nil, err
	}
	claim := check.Claim{Template: form, Marker: env.Marker, Baseline: check.BehaviourOf(sent.Reply)}
	nearest := []string{form.Control.Page}
	if to := sent.Location(); to != nil && strings.HasSuffix(form.Origin(), "://"+to.Host) {
		nearest = append(nearest, to.String())
	}
	var found []check.Candidate
	for _, page := range displayPages(env, form, nearest) {
		read, err := env.SendProbe(ctx, check.Page(page))
		if check.IsFatal(ctx, err) {
			return found, err
		} else if err != nil || !rendered(read.Reply) {
			continue
		}
		claim.Related = []endpoint.Template{check.Page(page)}
		more, err := probeShown(ctx, env, claim, fields, read.Reply.Text())
		if found = append(found, more...); err != nil {
			return found, err
		}
	}
	return found, nil
}

// displayPages lists the pages that may show what a form stored, nearest first.
func displayPages(env check.Env, form endpoint.Template, first []string) []string {
	routes := slices.DeleteFunc(slices.Clone(env.Surface.Routes), func(r crawl.Route) bool {
		return !check.IsPlainGet(r) || !r.Baseline.HTML || r.Origin() != form.Origin()
	})
	shared := func(r crawl.Route) (n int) {
		for a, b := r.Path(), form.Path(); n < min(len(a), len(b)) && a[n] == b[n]; {
			n++
		}
		return n
	}
	slices.SortStableFunc(routes, func(a, b crawl.Route) int { return cmp.Compare(shared(b), shared(a)) })
	limit := maxPages
	if env.Mode == spec.Deep {
		limit = maxPagesDeep
	}
	var pages []string
	for _, route := range routes[:min(len(routes), limit)] {
		pages = append(pages, route.URL)
	}
	for _, page := range first {
		if page != "" && !slices.Contains(pages, page) {
			pages = append(pages, page)
		}
	}
	return pages
}
