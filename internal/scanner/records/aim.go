package records

import (
	"context"
	"maps"
	"slices"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
)

// Aim gives a deletion with the id of one of the scan's own records, if a list offers the same deletion
// for one, or has one in the collection that the deletion's path names. It gives false when the scan has such records,
// but none that is left to delete. user must not be watched.
func (t *Tracker) Aim(ctx context.Context, user User, deletion endpoint.Template) (endpoint.Template, bool) {
	t.first.Lock()
	defer t.first.Unlock()
	route := deletion.Method + " " + pathshape.Of(deletion.Path())
	forms := t.Forms()
	for _, key := range slices.Sorted(maps.Keys(forms)) {
		r := remover{Tracker: t, form: forms[key]}
		for _, list := range r.form.Lists {
			shown, err := read(ctx, user, list.URL)
			if err != nil {
				continue
			}
			entries := r.entriesOf(shown)
			for _, e := range entries {
				offers := slices.ContainsFunc(e.controls, func(c markedControl) bool { return c.Method+" "+pathshape.Of(c.Path()) == route })
				aimed, fits := withID(deletion, e.reference, t.marker)
				isOwn := !r.form.quotes(e, entries) && !slices.Contains(list.First, e.digest())
				if (offers || e.input.In == endpoint.Path) && fits && isOwn && !t.aimed[route+" "+e.id] {
					t.aimed[route], t.aimed[route+" "+e.id] = true, true
					return aimed, true
				}
			}
		}
	}
	return deletion, !t.aimed[route]
}

// withID gives a request for the record in place of the one that it names there.
func withID(t endpoint.Template, record reference, marker string) (endpoint.Template, bool) {
	for _, named := range referencesOf(t, marker) {
		if named.place == record.place {
			return t.Set(named.input, record.id), true
		}
	}
	return t, false
}
