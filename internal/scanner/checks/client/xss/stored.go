package xss

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

const (
	storedID = "stored-xss"
	// These bound what one form is given to store, and the pages on which it is looked for.
	maxStoredInputs, maxStoredProbes = 6, 3
	maxPages, maxPagesDeep           = 25, 200
)

// Stored finds inputs that a later plain GET serves as code. It comes last, so
// that its probes are in no page that another check reads, unless the budget has made that one wait.
func Stored() check.Check {
	return check.Check{ID: storedID, Class: "stored_xss", Advice: advice, Last: true, AnyRequest: true,
		Applies: func(t endpoint.Template, in endpoint.Input) bool {
			return mayStore(t) && !oracle.IsAmbient(in) && in.In != endpoint.Header
		},
		Submits: true, Parts: storingForms, Part: searchStored, Kinds: []check.Kind{storedKind, replacedKind()}}
}

var storedKind = check.Kind{Name: storedID, Version: 1, Costly: true, Try: tryStored, TryFrom: storeFrom}

func partOf(route crawl.Route) string {
	name := route.Method + " " + route.URL + " " + route.Operation
	for _, in := range route.Parameters() {
		name += " " + in.Name
	}
	return name
}

func mayStore(t endpoint.Template) bool {
	return !t.SignIn && (t.Method == http.MethodPost || t.Method == http.MethodPut || t.Method == http.MethodPatch)
}

func storingForms(env check.Env) []string {
	var parts []string
	for _, route := range env.Surface.Routes {
		if mayStore(route.Template) && route.NotTested == "" && len(route.Parameters()) > 0 {
			parts = append(parts, partOf(route))
		}
	}
	slices.Sort(parts)
	return slices.Compact(parts)
}

// textInputs are those that the crawl filled with a word of its own.
func textInputs(template endpoint.Template, marker string) []endpoint.Input {
	return slices.DeleteFunc(template.Parameters(), func(in endpoint.Input) bool {
		return !strings.Contains(template.Value(in), marker) && !isCut(template.Value(in), marker)
	})
}

// isCut reports whether a value is the marker, cut to a field's length. The server may not enforce that length.
func isCut(value, marker string) bool {
	return len(value) > len(gate.MarkerPrefix) && len(value) < len(marker) && strings.HasPrefix(marker, value)
}

// searchStored stores a word through every text field at once, and then probes in those whose words show.
// So a form takes a few records, however many fields it has.
func searchStored(ctx context.Context, env check.Env, part string) ([]check.Candidate, error) {
	form := env.Surface.Routes[slices.IndexFunc(env.Surface.Routes, func(r crawl.Route) bool { return partOf(r) == part })].Template
	env, _ = env.As(form.As)
	inputs := textInputs(form, env.Marker)
	if len(inputs) == 0 {
		return nil, unseen(form, nil)
	}
	var fields []*storedField
	for _, in := range inputs[:min(len(inputs), maxStoredInputs)] {
		marker := env.FreshMarker()
		value := strings.Replace(form.Value(in), env.Marker, marker, 1)
		if isCut(value, env.Marker) {
			marker = marker[:1] + marker[len(marker)-len(value)+1:]
			value = marker
		}
		fields = append(fields, &storedField{input: in, marker: marker, value: value})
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
		for _, field := range fields {
			field.shown = field.shown || mentions(read.Reply.Text(), field.marker)
		}
		claim.Related = []endpoint.Template{check.Page(page)}
		more, err := probeShown(ctx, env, claim, fields, read.Reply.Text())
		if found = append(found, more...); err != nil {
			return found, err
		}
	}
	if len(inputs) > maxStoredInputs {
		return found, check.Skipped(fmt.Sprintf("Only %d text fields of a form are tried. Test the others by hand.", maxStoredInputs))
	}
	return found, unseen(form, fields)
}

// unseen is Skipped unless each field's word showed on a page, or the form only asks.
func unseen(form endpoint.Template, fields []*storedField) error {
	switch {
	case oracle.OnlyReads(form):
		return nil
	case len(fields) == 0:
		return check.Skipped("The form has no empty text field, and a probe would replace what it holds. Test it by hand.")
	case slices.ContainsFunc(fields, func(f *storedField) bool { return !f.shown }):
		return check.Skipped("No page was seen to show what a field stored. " +
			"Scan as a user who is shown it, with that page in scope; mode deep reads more pages.")
	default:
		return nil
	}
}

// displayPages lists the pages that may show what a form stored, nearest first.
func displayPages(env check.Env, form endpoint.Template, first []string) []string {
	limit := maxPages
	if env.Mode == spec.Deep {
		limit = maxPagesDeep
	}
	html := check.Surface{Routes: slices.DeleteFunc(slices.Clone(env.Surface.Routes), func(r crawl.Route) bool { return !r.Baseline.HTML })}
	pages := html.PagesNear(form, limit)
	for _, page := range first {
		if page != "" && !slices.Contains(pages, page) {
			pages = append(pages, page)
		}
	}
	return pages
}
