package records

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

// maxPagesOfRecord bounds the pages of one record that are read: its own, its editor, and the like.
const maxPagesOfRecord = 4

// Offered gives the acts on a record to which links lead a user from its lists and its Page.
func (r *Record) Offered(ctx context.Context, user User) ([]Act, error) {
	walk := offers{Record: r, finder: remover{Tracker: &Tracker{marker: r.Mark}, form: r.form}}
	for _, address := range r.Lists {
		shown, err := read(ctx, user, address)
		if stops(ctx, err) {
			return nil, err
		} else if err != nil || !shown.reply.IsHTML() {
			continue
		}
		if entries := walk.finder.entriesOf(shown); len(entries) == 1 {
			for _, control := range entries[0].controls {
				walk.note(control.Template, entries[0].reference, shown)
			}
		}
	}
	if own := (endpoint.Template{Method: http.MethodGet, URL: r.Page}); !slices.Contains(r.Lists, r.Page) {
		for _, named := range referencesOf(own, r.Mark) {
			walk.links = append(walk.links, link{own, named})
		}
	}
	for i := 0; i < len(walk.links) && i < maxPagesOfRecord; i++ {
		if err := walk.open(ctx, user, walk.links[i]); stops(ctx, err) {
			return nil, err
		}
	}
	return walk.acts, nil
}

// link is one that names a record, and only shows something.
type link struct {
	endpoint.Template
	named reference
}

type offers struct {
	*Record
	finder remover
	links  []link
	acts   []Act
}

// note sorts a control that names the record.
func (w *offers) note(control endpoint.Template, record reference, on page) {
	act := Act{Template: control}
	for _, named := range referencesOf(control, w.Mark) {
		if named.digest() == record.digest() {
			act.ID = named.input
		}
	}
	for _, in := range control.Parameters() {
		// An empty field may have been filled with the mark alone.
		if value := control.Value(in); strings.HasPrefix(value, w.Mark) && value != w.Mark && !strings.ContainsAny(value, "@.") && in != act.ID {
			act.Text = in
		}
	}
	switch effect := gate.Judge(control.Request()).Effect; {
	case act.ID.Name == "":
	case removes(control):
		act.Verb = Delete
		w.add(act)
	case control.Control.Prefilled && act.Text.Name != "" && !gate.Judge(control.Request()).Deletes:
		act.Verb, act.Control.Page = Edit, on.address.String()
		w.add(act)
	case !control.Control.Form && (effect == outcome.Read || effect == outcome.Open) &&
		!slices.ContainsFunc(w.links, func(l link) bool { return l.URL == control.URL }):
		w.links = append(w.links, link{control, record})
	}
}

func (w *offers) add(act Act) {
	if !slices.ContainsFunc(w.acts, func(known Act) bool { return known.Verb == act.Verb && known.RouteKey() == act.RouteKey() }) {
		w.acts = append(w.acts, act)
	}
}

// open reads one of the record's pages.
func (w *offers) open(ctx context.Context, user User, l link) error {
	shown, err := fetch(ctx, user, ownRequest(l.Template))
	if err != nil || !w.ShownIn(shown.reply) || shown.address.String() != l.URL {
		return err
	}
	if l.Route != "" {
		w.add(Act{Template: l.Template, Verb: Read, ID: l.named.input})
	}
	for _, control := range shown.controls(w.tracker.marker) {
		// Where the id is a parameter, a record of another kind may have the same.
		isOfKind := l.named.input.In == endpoint.Path || control.Path() == l.Path() ||
			slices.ContainsFunc(referencesOf(control, w.Mark), w.form.sameKind) || !slices.ContainsFunc(referencesOf(control, w.Mark), hasNoun)
		if isOfKind {
			w.note(control, l.named, shown)
		}
	}
	return nil
}

func hasNoun(r reference) bool { return len(r.nouns) > 0 }

// Confirmation gives the form by which the reply to a delete link asks whether to go ahead.
func (r *Record) Confirmation(act Act, reply *endpoint.Response) (Act, bool) {
	named := referencesOf(act.Template, r.Mark)
	if act.Verb != Delete || len(named) != 1 {
		return act, false
	}
	finder := remover{Tracker: r.tracker, form: r.form}
	form, found := finder.confirmationOf(act.Template, reply, named[0])
	act.Template = form
	return act, found
}
