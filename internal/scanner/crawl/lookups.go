package crawl

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/page/constraint"
	"assay/internal/scanner/page/diff"
	"assay/internal/scanner/page/refusal"
)

const (
	// Of a request that only asks, maxLookups inputs are each tried with up to maxCandidates values.
	maxLookups    = 3
	maxCandidates = 8
	// clearResults is a gain after which no other value is tried.
	clearResults = 2
)

// Lookups gives the inputs of a search, filter or look-up whose values are empty or made up.
func (f Fetcher) Lookups(route Route) []endpoint.Input {
	if route.NotTested != "" || route.SignIn || route.Denied || route.Baseline.Status == 0 || f.DryRun {
		return nil
	}
	inputs := slices.DeleteFunc(slices.Clone(route.Inputs), func(in endpoint.Input) bool {
		value := constraint.Unpadded(route.Value(in))
		isNumber := value == "1" && (route.Control.Form && numberName.MatchString(in.Name) || route.Baseline.Status == http.StatusNotFound)
		isEmpty := route.Value(in) == "" && !route.Control.Form
		return value != f.Marker && !isNumber && !isEmpty
	})
	if len(inputs) == 0 || !f.onlyAsks(route.Template) || !gate.LooksUp(route.Request()) {
		return nil
	}
	return inputs
}

func (f Fetcher) onlyAsks(t endpoint.Template) bool {
	d := f.Gate.Decide(t.Request())
	return d.Refusal == nil && !d.Capped && (d.Effect == outcome.Read || d.Effect == outcome.Query)
}

// lookup is the search for values with which a request gives results.
type lookup struct {
	Fetcher
	// none answers the request with the marker, and noise is what changes in it by itself.
	none  *endpoint.Response
	noise diff.Noise
	// near are the values of the reply to empty fields, and of the form's page.
	near []listed
}

// WithResults tries values that the application listed in a route's Lookups, and reads the page of the request that shows most.
// That page is empty if none shows more than the marker does. It fails only as Fetch does.
func (f Fetcher) WithResults(ctx context.Context, route Route, known KnownValues) (Page, error) {
	l := lookup{Fetcher: f}
	best, found, err := l.search(ctx, route, known)
	if err != nil || !found {
		return Page{}, gate.Interruption(ctx, err)
	}
	return f.Fetch(ctx, Visit{Template: best, Operation: route.Operation})
}

func (l *lookup) search(ctx context.Context, route Route, known KnownValues) (best endpoint.Template, found bool, err error) {
	inputs := l.Lookups(route)
	best, marked, empty := route.Template, route.Template, route.Template
	for _, in := range inputs {
		if empty = empty.Set(in, ""); route.Value(in) == "" {
			marked = marked.Set(in, l.Marker)
		}
	}
	if l.none, err = l.ask(ctx, marked); err != nil || l.none == nil {
		return best, false, err
	}
	again, err := l.ask(ctx, marked)
	if err != nil || again == nil {
		return best, false, err
	}
	l.noise = diff.NoiseBetween(diff.ContentOf(l.none), diff.ContentOf(again))
	all, err := l.ask(ctx, empty)
	if err != nil {
		return best, false, err
	}
	// A filter that is left empty lets every record through, and a message in place of the results is no gain.
	if l.gain(all, "") >= clearResults && len(diff.ContentOf(all)) > len(diff.ContentOf(l.none)) {
		best, found, l.near = empty, empty.URL+empty.Body != route.URL+route.Body, l.listedBy(all)
	} else if len(inputs) > 1 && all != nil && all.Status < http.StatusBadRequest {
		best = empty
	}
	if route.Control.Page != "" && route.Wizard == nil {
		page, err := l.ask(ctx, endpoint.Template{Method: http.MethodGet, URL: route.Control.Page})
		if err != nil {
			return best, false, err
		}
		l.near = append(l.near, l.listedBy(page)...)
	}
	for _, in := range inputs[:min(len(inputs), maxLookups)] {
		value, err := l.bestValue(ctx, best, in, l.candidates(route, in, known))
		if err != nil {
			return best, false, err
		} else if value != "" {
			best, found = best.Set(in, value), true
		}
	}
	return best, found, nil
}

// ask gives no reply for a request that its values have made into more than a question.
func (l *lookup) ask(ctx context.Context, t endpoint.Template) (reply *endpoint.Response, err error) {
	if l.onlyAsks(t) {
		request := t.Request()
		request.Probe = true
		reply, err = l.Sender.Send(ctx, request)
	}
	return reply, err
}

func (l *lookup) listedBy(reply *endpoint.Response) []listed {
	if reply == nil {
		return nil
	}
	var doc document
	if reply.IsHTML() {
		doc = l.readPage(reply)
	}
	// What the reply to the marker shows too is the page's frame, or the form's own list.
	values, frame := l.listedIn(Visit{}, reply, doc), l.none.Text()
	inFrame := func(item listed) bool { return strings.Contains(frame, item.value) }
	return slices.Concat(slices.DeleteFunc(slices.Clone(values), inFrame),
		slices.DeleteFunc(values, func(item listed) bool { return !inFrame(item) }))
}

func (l *lookup) bestValue(ctx context.Context, t endpoint.Template, in endpoint.Input, candidates []string) (best string, _ error) {
	most := 0
	for _, value := range candidates {
		reply, err := l.ask(ctx, t.Set(in, value))
		if err != nil {
			return "", err
		}
		if gain := l.gain(reply, value); gain > most {
			best, most = value, gain
		}
		if most >= clearResults {
			break
		}
	}
	return best, nil
}

// gain counts what a reply shows that the one to the marker does not, but for echoes of its value.
func (l *lookup) gain(reply *endpoint.Response, value string) int {
	if reply == nil || reply.Status >= http.StatusBadRequest || refusal.InJSON(reply) {
		return 0
	}
	count := func(content diff.Content, text string) (holding int) {
		for fragment := range content {
			if text != "" && strings.Contains(strings.ToLower(endpoint.Unescape(fragment.Text)), strings.ToLower(text)) {
				holding++
			}
		}
		return holding
	}
	none := diff.ContentOf(l.none)
	gained := diff.ContentOf(reply).Minus(none).Without(l.noise)
	gain := len(gained) - min(count(gained, value), count(none, l.Marker))
	if gain > 0 && refusal.Read(reply, nil, l.Marker).ErrorMarks > refusal.Read(l.none, nil, l.Marker).ErrorMarks {
		return 0
	}
	return gain
}

// candidates takes a few values from each source, those listed under the input's own name first.
func (l *lookup) candidates(route Route, in endpoint.Input, known KnownValues) []string {
	name := fieldWord(in.Name)
	near := func(fits func(listed) bool) (values []string) {
		for _, item := range l.near {
			if fits(item) {
				values = append(values, item.value)
			}
		}
		return values
	}
	sources := [][]string{
		near(func(item listed) bool { return item.name == name }), {known[byName+name]},
		near(func(item listed) bool { return code.MatchString(item.value) }), near(listed.isWord),
		{known[byFolder+topFolder(route.Route)]}, known.ofKind(byShape), known.ofKind(byFolder),
	}
	var values []string
	for round := range maxCandidates {
		for _, source := range sources {
			if round < len(source) && source[round] != "" && source[round] != route.Value(in) && !slices.Contains(values, source[round]) {
				values = append(values, source[round])
			}
		}
	}
	return values[:min(len(values), maxCandidates)]
}
