package records

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/errorpage"
)

// Pending lists the keys of the forms whose records have yet to be removed.
func (t *Tracker) Pending() []string {
	forms := t.Forms()
	maps.DeleteFunc(forms, func(_ string, form Form) bool { return form.Cleaned })
	return slices.Sorted(maps.Keys(forms))
}

// Abandon notes that a form's records could not be removed.
func (t *Tracker) Abandon(key string) { t.update(key, func(form *Form) { form.Cleaned = true }) }

// Remove deletes the records of a form where the application offers a way, or restores its profiles. user must be the form's,
// and not watched. It fails only when it was interrupted, and may then be called again.
func (t *Tracker) Remove(ctx context.Context, key string, user User) error {
	if err := t.restoreProfiles(ctx, key, user); err != nil {
		return err
	}
	r := remover{Tracker: t, key: key, form: t.Forms()[key], user: user, tried: map[string]bool{}}
	formKey := cmp.Or(r.form.Of, key)
	r.left = user.Gate.Activity().Forms[formKey].Created - removedOf(t.Forms(), formKey)
	for _, list := range r.form.Lists {
		if err := r.fromList(ctx, list); stops(ctx, err) {
			return err
		}
	}
	for _, address := range r.form.Addresses {
		if err := r.atAddress(ctx, address); stops(ctx, err) {
			return err
		}
		user.Gate.ForgetOwn(address)
	}
	t.update(key, func(form *Form) { form.Cleaned, form.Shown, form.Addresses = true, r.shown, nil })
	return nil
}

// removedOf counts the records of a form that any of its users has removed.
func removedOf(forms map[string]Form, key string) int {
	removed := forms[key].Removed
	for _, form := range forms {
		if form.Of == key {
			removed += form.Removed
		}
	}
	return removed
}

type remover struct {
	*Tracker
	key  string
	form Form
	user User
	// left is how many records there can still be, and so bounds the deletions.
	left int
	// tried holds the ids whose removal has been tried.
	tried map[string]bool
	shown bool
}

func (r *remover) countRemoved() {
	r.left--
	r.update(r.key, func(form *Form) { form.Removed++ })
}

// entry is a record of the scan's in a list, with its links and buttons.
type entry struct {
	reference
	controls []markedControl
}

// fromList reads the list again after each removal, which shows that it worked and renews the tokens.
func (r *remover) fromList(ctx context.Context, list List) error {
	var (
		asked  entry
		before int
		// rows holds the places at which a record has been removed, which shows that each submission has its own row there.
		rows = map[string]bool{}
	)
	for {
		shown, err := read(ctx, r.user, list.URL)
		if err != nil {
			return err
		}
		entries := r.entriesOf(shown)
		// Where an id is only a position, the next record takes it.
		isGone := !slices.ContainsFunc(entries, func(e entry) bool { return e.id == asked.id })
		if asked.id != "" && (isGone || len(entries) < before) {
			r.countRemoved()
			rows[asked.place], r.tried[asked.id] = true, isGone
		}
		for _, e := range entries {
			r.tried[e.id] = r.tried[e.id] || r.form.quotes(e, entries)
		}
		next := slices.IndexFunc(entries, func(e entry) bool {
			return !r.tried[e.id] && (rows[e.place] || !slices.Contains(list.First, e.digest()))
		})
		if next < 0 || r.left <= 0 {
			r.shown = r.shown || shown.shows(r.marker)
			return nil
		}
		asked, before = entries[next], len(entries)
		r.tried[asked.id] = true
		if sent, err := r.removeEntry(ctx, asked); stops(ctx, err) {
			return err
		} else if !sent {
			asked = entry{}
		}
	}
}

func (r *remover) entriesOf(list page) []entry {
	var entries []entry
	for _, control := range list.markedControls(r.marker) {
		found := slices.DeleteFunc(referencesOf(control.Template, r.marker), func(ref reference) bool { return !r.form.isNew(ref) })
		if len(found) != 1 {
			continue
		}
		// An entry also links to its author and the like, which may be new to a list that was empty.
		if isRecord := r.form.sameKind(found[0]) || removes(control.Template) && !namesOtherKind(found[0]); !isRecord {
			continue
		}
		i := slices.IndexFunc(entries, func(e entry) bool { return e.id == found[0].id })
		if i < 0 {
			i, entries = len(entries), append(entries, entry{reference: found[0]})
		}
		entries[i].controls = append(entries[i].controls, control)
	}
	return entries
}

// otherKinds are accounts, orders and the like, which no harmless addition makes.
var otherKinds = []lexicon.Concept{lexicon.Sensitive, lexicon.Reference, lexicon.Account}

func namesOtherKind(ref reference) bool {
	return slices.ContainsFunc(ref.nouns, func(noun string) bool { return lexicon.ReadName(noun + " " + noun + "e").Has(otherKinds...) })
}

// removes reports whether a control deletes, and its label speaks of no further action or other kind of record.
func removes(control endpoint.Template) bool {
	const longestLabel = 4
	label := lexicon.ReadName(endpoint.WithoutConfirmation(control.Label))
	saysMore := label.Len() > longestLabel || label.Has(otherKinds...) ||
		label.Has(lexicon.Conjunction, lexicon.Reset, lexicon.Pay, lexicon.Mail, lexicon.Act)
	return !saysMore && !control.Control.Fillable && gate.Judge(control.Request()).Deletes
}

// removeEntry reports whether the application took a request to delete the entry's record.
func (r *remover) removeEntry(ctx context.Context, e entry) (bool, error) {
	if i := slices.IndexFunc(e.controls, func(c markedControl) bool { return removes(c.Template) }); i >= 0 {
		return r.submit(ctx, e.controls[i].Template, e.reference)
	}
	for _, link := range e.controls {
		if effect := gate.Judge(link.Request()).Effect; effect != outcome.Read && effect != outcome.Open {
			continue
		}
		own, err := fetch(ctx, r.user, ownRequest(link.Template))
		if stops(ctx, err) {
			return false, err
		}
		if control, found := r.removalOn(own, e.reference); err == nil && found {
			return r.submit(ctx, control, e.reference)
		}
	}
	return false, nil
}

// removalOn finds the control that deletes a record on the record's own page.
func (r *remover) removalOn(own page, record reference) (endpoint.Template, bool) {
	for _, control := range own.controls(r.marker) {
		if own.shows(r.marker) && r.names(control, record) && removes(control) {
			return control, true
		}
	}
	return endpoint.Template{}, false
}

func (r *remover) names(control endpoint.Template, record reference) bool {
	return slices.ContainsFunc(referencesOf(control, r.marker), func(ref reference) bool { return ref.digest() == record.digest() })
}

// submit sends a control's request, and that of the page which asks to confirm it, if one comes.
func (r *remover) submit(ctx context.Context, control endpoint.Template, record reference) (bool, error) {
	reply, err := r.user.Sender.Send(ctx, ownRequest(control))
	if err != nil {
		return false, err
	}
	if form, isAsked := r.confirmationOf(control, reply, record); isAsked {
		return r.submit(ctx, form, record)
	}
	return reply.Status < http.StatusBadRequest, nil
}

// confirmationOf finds the form by which the reply to a delete link asks whether to go ahead.
func (r *remover) confirmationOf(control endpoint.Template, reply *endpoint.Response, record reference) (endpoint.Template, bool) {
	if control.Method == http.MethodGet && reply.Status == http.StatusOK {
		for _, form := range pageOf(control, reply).controls(r.marker) {
			samePath := form.Path() == control.Path() && gate.Judge(form.Request()).Deletes
			if form.Control.Form && form.Method != http.MethodGet && !form.Control.Fillable && r.names(form, record) && (samePath || removes(form)) {
				return form, true
			}
		}
	}
	return endpoint.Template{}, false
}

// atAddress removes a record that no list showed, at the address that the application gave for it.
func (r *remover) atAddress(ctx context.Context, address string) error {
	record := endpoint.Template{Method: http.MethodGet, URL: address}
	found := referencesOf(record, r.marker)
	if len(found) != 1 || r.tried[found[0].id] || r.left <= 0 {
		return nil
	}
	own, err := fetch(ctx, r.user, ownRequest(record))
	if err != nil || !own.shows(r.marker) || own.address.String() != address {
		return err
	}
	control, offered := r.removalOn(own, found[0])
	if r.form.IsCall && !own.reply.IsHTML() {
		control, offered = endpoint.Template{Method: http.MethodDelete, URL: address}, true
	}
	if offered {
		if _, err := r.submit(ctx, control, found[0]); err != nil {
			return err
		}
		own, err = fetch(ctx, r.user, ownRequest(record))
	}
	isGone := errors.Is(err, errNoPage) && errorpage.IsNotFound(own.reply.Status)
	if isGone || err == nil && !own.shows(r.marker) {
		r.countRemoved()
		return nil
	}
	r.shown = true
	return err
}

func ownRequest(t endpoint.Template) endpoint.Request {
	req := t.Request()
	req.OwnRecord = true
	return req
}
