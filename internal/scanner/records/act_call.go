package records

import (
	"context"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanner/crawl/ids"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/jsonscan"
)

// maxIDs bounds the values that are tried as a record's id.
const maxIDs = 6

// idsOf gives an object's own ids, such as id or note_id, and none of a record that it refers to.
func (r *Record) idsOf(o *jsonscan.Object) []string {
	var found []string
	for _, m := range o.Members {
		if r.form.isOwnID(m.Name) && m.Text != "" && (m.IsString || smallNumber.MatchString(m.Text)) {
			found = append(found, m.Text)
		}
	}
	return found
}

func (f Form) isOwnID(name string) bool {
	words := lexicon.ReadName(name)
	return words.Is(lexicon.Identifier) || words.Ends(lexicon.Identifier) && f.sameKind(reference{nouns: nounsIn(name)})
}

// liesInAnother reports whether an object is a part of another record, as a comment is of its post. The two may have the same id.
func (r *Record) liesInAnother(o *jsonscan.Object) bool {
	for outer := o.Parent; outer != nil; outer = outer.Parent {
		// A wrapper holds the id of an object that has none itself.
		if len(r.idsOf(outer)) > 0 && (o.Listed != outer.Listed || len(r.idsOf(o)) > 0) {
			return true
		}
	}
	return false
}

// noteIDs takes an object's ids, those of its wrapper, and its names and slugs.
func (r *Record) noteIDs(o *jsonscan.Object) {
	r.ids = append(r.ids, r.idsOf(o)...)
	if o.Parent != nil {
		r.ids = append(r.ids, r.idsOf(o.Parent)...)
	}
	for _, m := range o.Members {
		if strings.Contains(m.Text, r.Mark) {
			r.ids = append(r.ids, m.Text)
		}
	}
}

func (r *Record) noteIDsInReply() {
	if to, err := url.Parse(r.Reply.Header.Get("Location")); err == nil && to.Path != "" {
		r.ids = append(r.ids, path.Base(to.Path))
	}
	for _, o := range r.Reply.Objects() {
		if !o.Listed {
			r.noteIDs(o)
		}
	}
	for _, in := range r.marked {
		r.ids = append(r.ids, r.Creation.Value(in))
	}
	seen := map[string]bool{}
	r.ids = slices.DeleteFunc(r.ids, func(id string) bool {
		unfit := seen[id] || r.older[id] || strings.ContainsAny(id, "/?#") || strings.Trim(id, ".") == ""
		seen[id] = true
		return unfit
	})
	r.ids = r.ids[:min(len(r.ids), maxIDs)]
}

// CallOn gives a call as an act on the records that creator makes, if its route says that it is one. It sends nothing.
func CallOn(creator, call endpoint.Template) (Act, bool) {
	form, _ := newForm(creator.Request())
	collection, err := url.Parse(form.Collection)
	if err != nil || !form.IsCall || call.Control.Form || call.SignIn || call.Origin() != creator.Origin() || call.GraphQLOperation() != "" {
		return Act{}, false
	}
	folder := strings.Split(strings.TrimSuffix(collection.EscapedPath(), "/"), "/")
	route, ownRoute := strings.Split(strings.TrimSuffix(call.Route, "/"), "/"), strings.Split(creator.Route, "/")
	act := Act{Template: call, Verb: Edit}
	hasVerb := lexicon.ReadName(route[len(route)-1]).Is(lexicon.Edit, lexicon.Delete, lexicon.Save)
	if hasVerb {
		route = route[:len(route)-1]
	}
	last := len(route) - 1
	isBelow := len(route) >= len(folder) && len(ownRoute) >= len(folder) && slices.Equal(route[:len(folder)], ownRoute[:len(folder)])
	switch {
	case isBelow && last == len(folder) && route[last] == pathshape.Variable,
		last > 0 && slices.Index(route, pathshape.Variable) == last && slices.Contains(form.Nouns, ids.Noun(route[last-1])):
		act.ID = endpoint.Input{In: endpoint.Path, Name: strconv.Itoa(last)}
	case isBelow && last < len(folder) && (hasVerb || call.Method != http.MethodPost && call.Method != http.MethodGet):
		i := slices.IndexFunc(call.Parameters(), func(in endpoint.Input) bool { return form.isOwnID(in.Name) })
		if i < 0 {
			return Act{}, false
		}
		act.ID = call.Parameters()[i]
	default:
		return Act{}, false
	}
	for _, parent := range endpoint.PathInputs(creator.Route) {
		if isBelow {
			act.Template = act.Set(parent, creator.Value(parent))
		}
	}
	if gate.Judge(call.Request()).Deletes {
		act.Verb = Delete
	} else if !call.MayWrite() {
		act.Verb = Read
	}
	return act, !hasVerb || act.Verb != Read
}

// Aim gives a call from CallOn with the record's id, and for an edit with its present values. It gives false unless the id
// is shown to be the record's: by the record's address, or by a list that is the call's own collection.
func (r *Record) Aim(ctx context.Context, act Act) (Act, bool, error) {
	folder := strings.TrimSuffix(r.form.Collection, "/")
	if position, _ := strconv.Atoi(act.ID.Name); act.ID.In == endpoint.Path {
		folder = act.Origin() + strings.Join(strings.Split(act.Path(), "/")[:position], "/")
	}
	id, err := r.idBelow(ctx, folder, finalSlash(act.Path()))
	if isCollection := folder == strings.TrimSuffix(r.form.Collection, "/"); id == "" && act.Verb != Read &&
		(isCollection || pathshape.IsID(r.listedID) && !smallNumber.MatchString(r.listedID)) {
		id = r.listedID
	}
	if err != nil || id == "" {
		return act, false, err
	}
	if act.Verb == Edit {
		if act, err = r.withValues(ctx, act, id); err != nil || act.Text.Name == "" {
			return act, false, err
		}
	}
	act.Template = act.Set(act.ID, id)
	return act, true, nil
}

// idBelow gives the id under which a folder shows the record to its owner, or "".
func (r *Record) idBelow(ctx context.Context, folder, ending string) (string, error) {
	for i, id := range r.ids {
		address := folder + "/" + url.PathEscape(id) + ending
		shown, err := fetch(ctx, r.owner, ownRequest(endpoint.Template{Method: http.MethodGet, URL: address}))
		if stops(ctx, err) {
			return "", err
		} else if err != nil {
			continue
		}
		// A list that the id only filters shows the record too.
		if o := r.ObjectIn(shown.reply); o != nil && !r.liesInAnother(o) && (!o.Listed || slices.Contains(r.idsOf(o), id)) {
			r.ids, r.Page = r.ids[i:i+1], address
			if key := gate.FormKey(r.Creation.Request()); r.tracker.Forms()[key].User == r.owner.Name {
				r.tracker.update(key, func(form *Form) { form.addAddress(address) })
			}
			return id, nil
		}
	}
	return "", nil
}

// withValues has an edit repeat what the record holds, and chooses a text to change that is not its name.
func (r *Record) withValues(ctx context.Context, act Act, id string) (Act, error) {
	reply, exists, err := r.ReadBack(ctx)
	if err != nil || !exists || r.ObjectIn(reply) == nil {
		return act, err
	}
	present := r.ObjectIn(reply)
	for _, in := range act.Parameters() {
		name := path.Base(in.Name)
		m, isShown := present.Get(name)
		switch {
		case r.form.isOwnID(name):
			act.Template = act.Set(in, id)
		case isShown && m.Raw != "null" && in.In != endpoint.Query:
			isText := strings.HasPrefix(m.Text, r.Mark) && !strings.ContainsAny(m.Text, "@.") || strings.Contains(m.Text, " "+r.Mark)
			if act.Template = act.Set(in, m.Text); isText && m.Text != id {
				act.Text = in
			}
		}
	}
	return act, nil
}
