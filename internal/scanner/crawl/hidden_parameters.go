package crawl

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/diff"
)

const (
	// namesPerBatch keeps an address below the length that servers accept.
	namesPerBatch = 50
	maxBatches    = 2
	// maxHalvings bounds the requests spent on finding which names matter.
	maxHalvings = 24
	// A page that reacts to more names than this reacts to any.
	maxHidden = 8
)

// parameterSearch looks for the parameters that a page takes but no link shows.
type parameterSearch struct {
	Fetcher
	visit Visit
	names []string
	// controls get as many made-up names. The second is sent only if a batch differs from the first.
	controls diff.Controls
	halvings int
	found    []string
}

// tryNames links to the visit's page with each name that changes its reply or is echoed in it.
func (f Fetcher) tryNames(ctx context.Context, visit Visit) (Page, error) {
	t := parameterSearch{Fetcher: f, visit: visit}
	for _, name := range visit.Names {
		if len(t.names) < maxBatches*namesPerBatch && f.Gate.Refusal(visit.With(queryInput(name), f.Marker)) == nil {
			t.names = append(t.names, name)
		}
	}
	if err := t.run(ctx); err != nil || len(t.found) > maxHidden {
		return Page{}, err
	}
	var found document
	for _, name := range t.found {
		found.add(link{ref: visit.Set(queryInput(name), fill("", name, f.Marker)).URL, label: visit.Label, source: Guessed, header: visit.Header})
	}
	var page Page
	f.follow(&page, visit, found)
	for i := range page.Links {
		page.Links[i].Route = visit.Route
	}
	return page, nil
}

func queryInput(name string) endpoint.Input { return endpoint.Input{In: endpoint.Query, Name: name} }

func (t *parameterSearch) run(ctx context.Context) (err error) {
	if len(t.names) == 0 {
		return nil
	}
	if t.controls[0], err = t.ask(ctx, nil); err != nil || t.controls[0].Status == 0 {
		return err
	}
	for batch := range slices.Chunk(t.names, namesPerBatch) {
		if err := t.narrow(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

// narrow sends names, and halves them for as long as the reply stands out.
func (t *parameterSearch) narrow(ctx context.Context, names []string) error {
	if len(names) == 0 || t.halvings > maxHalvings {
		return nil
	}
	reply, err := t.ask(ctx, names)
	if err != nil || reply.Status == 0 {
		return err
	}
	// A page may repeat its whole address; an echo counts only beyond that.
	usual := strings.Count(t.controls[0].Text, t.value(0))
	var silent []string
	for i, name := range names {
		if strings.Count(reply.Text, t.value(i)) > usual {
			t.found = append(t.found, name)
		} else {
			silent = append(silent, name)
		}
	}
	if reply.Status == t.controls[0].Status && reply.Distance(t.controls[0]) == 0 {
		return nil
	}
	if t.controls[1].Status == 0 {
		if t.controls[1], err = t.ask(ctx, nil); err != nil {
			return err
		}
	}
	switch {
	case !t.controls.Usable() || !t.controls.StandsOut(reply):
		return nil
	case len(silent) < len(names):
		t.halvings++
		return t.narrow(ctx, silent)
	case len(names) == 1:
		return t.confirm(ctx, names[0])
	}
	t.halvings += 2
	if err := t.narrow(ctx, names[:len(names)/2]); err != nil {
		return err
	}
	return t.narrow(ctx, names[len(names)/2:])
}

// confirm rules out chance, and that the page has changed by itself since the controls were read.
func (t *parameterSearch) confirm(ctx context.Context, name string) error {
	without, err := t.ask(ctx, nil)
	if err != nil || without.Status == 0 || t.controls.StandsOut(without) {
		return err
	}
	with, err := t.ask(ctx, []string{name})
	if t.controls.StandsOut(with) {
		t.found = append(t.found, name)
	}
	return err
}

func (t *parameterSearch) value(i int) string { return fmt.Sprintf("%sn%02d", t.Marker, i) }

// ask fills a batch up with made-up names, so that every address has as many parameters.
func (t *parameterSearch) ask(ctx context.Context, names []string) (diff.Words, error) {
	template := t.visit.Template
	for i := range min(len(t.names), namesPerBatch) {
		name := fmt.Sprintf("zq%02d", i)
		if i < len(names) {
			name = names[i]
		}
		template = template.Set(queryInput(name), t.value(i))
	}
	request := template.Request()
	request.Original = new(t.visit.Request())
	return t.guessWords(ctx, request, t.names)
}
