package records

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/page/jsonscan"
	"assay/internal/scanner/page/refusal"
)

// ErrNotCreated says that a form took no record. The Record that comes with it has only its Creation and Reply.
var ErrNotCreated = errors.New("the application did not take the record")

// Record is one that a user created for a check. It is not safe for concurrent use.
type Record struct {
	// Mark begins each of its texts, and is in no other record.
	Mark string
	// Creation is the request that made it, and Reply the answer.
	Creation endpoint.Template
	Reply    *endpoint.Response
	// Lists are the pages that showed it to its owner afterwards.
	Lists []string
	// Page is where its owner reads it back: its own address once that is known, or else a list. It may be "".
	Page string

	tracker *Tracker
	owner   User
	// form has the lists as they were just before, and older the ids in those that are JSON.
	form  Form
	older map[string]bool
	// ids are the values by which a call may name it, best first. listedID is the one that its collection gives.
	ids      []string
	listedID string
	// marked are the fields of Creation that hold Mark.
	marked []endpoint.Input
}

// Lend gives a record that owner created through creator, and makes one only if the last is gone. Checks share it, since a
// scan may create so few, and must run alone while they use it. owner must be watched.
func (t *Tracker) Lend(ctx context.Context, owner User, creator endpoint.Template) (*Record, error) {
	t.lending.Lock()
	defer t.lending.Unlock()
	key := owner.Name + " " + creator.URL + " " + gate.FormKey(creator.Request())
	if r := t.lent[key]; r != nil {
		r.owner = owner
		if _, exists, err := r.ReadBack(ctx); exists || err != nil || r.Page == "" {
			return r, err
		}
	}
	r, err := t.Create(ctx, owner, creator)
	if delete(t.lent, key); err == nil {
		t.lent[key] = r
	}
	return r, err
}

// Create sends creator with a fresh mark in place of the scan's marker, and looks for the record. owner must be watched.
func (t *Tracker) Create(ctx context.Context, owner User, creator endpoint.Template) (*Record, error) {
	r := &Record{Mark: t.marker + randomHex(4), Creation: creator, tracker: t, owner: owner, older: map[string]bool{}}
	for _, in := range creator.Parameters() {
		if value := strings.ReplaceAll(creator.Value(in), t.marker+endpoint.Unique, t.marker); strings.Contains(value, t.marker) {
			r.Creation = r.Creation.Set(in, strings.Replace(value, t.marker, r.Mark+strconv.Itoa(len(r.marked)), 1))
			r.marked = append(r.marked, in)
		}
	}
	request := r.Creation.Request()
	request.Probe = true
	if refused := owner.Gate.Refusal(request); refused != nil {
		return nil, refused
	}
	if err := r.readLists(ctx, request); err != nil {
		return nil, err
	}
	var err error
	if r.Reply, err = owner.Sender.Send(ctx, request); err != nil {
		return nil, err
	} else if r.Reply.Status >= http.StatusBadRequest || refusal.IsError(r.Reply) {
		return r, ErrNotCreated
	}
	return r, r.find(ctx, request)
}

func randomHex(bytes int) string {
	random := make([]byte, bytes)
	_, _ = rand.Read(random) // Never fails.
	return hex.EncodeToString(random)
}

// readLists notes the records that are there before this one.
func (r *Record) readLists(ctx context.Context, request endpoint.Request) error {
	var addresses []string
	r.form, addresses = newForm(request)
	r.form.Parents = parentsOf(request)
	// The form's earlier submissions may have led to a further list.
	for _, list := range r.tracker.Forms()[gate.FormKey(request)].Lists {
		if !r.form.IsCall && len(list.First) > 0 && !slices.Contains(addresses, list.URL) {
			addresses = append(addresses, list.URL)
		}
	}
	for _, address := range addresses {
		shown, err := read(ctx, r.owner, address)
		if stops(ctx, err) {
			return err
		}
		list, whole := shown.list(r.Mark, false)
		if err != nil || !whole || slices.ContainsFunc(r.form.Lists, func(l List) bool { return l.URL == list.URL }) {
			continue
		}
		r.form.Lists = append(r.form.Lists, list)
		for _, o := range shown.reply.Objects() {
			for _, id := range r.idsOf(o) {
				// An author in a list has an id too.
				r.older[id] = r.older[id] || o.Parent == nil || !o.Parent.Listed
			}
		}
	}
	return nil
}

// FindAfterError looks for a record whose creation was answered with an error, since it may have been stored first.
func (r *Record) FindAfterError(ctx context.Context) bool {
	return r.find(ctx, r.Creation.Request()) == nil && len(r.Lists) > 0
}

// Retire keeps a record that no longer is as it was made from being lent again.
func (r *Record) Retire() {
	r.tracker.lending.Lock()
	defer r.tracker.lending.Unlock()
	maps.DeleteFunc(r.tracker.lent, func(_ string, lent *Record) bool { return lent == r })
}

// find notes where the new record shows, and what may be its id.
func (r *Record) find(ctx context.Context, request endpoint.Request) error {
	for _, list := range r.form.Lists {
		shown, err := read(ctx, r.owner, list.URL)
		if stops(ctx, err) {
			return err
		} else if err != nil || !r.ShownIn(shown.reply) {
			continue
		}
		r.Lists = append(r.Lists, list.URL)
		if o := r.ObjectIn(shown.reply); o != nil {
			r.noteIDs(o)
			if ids := r.idsOf(o); len(ids) > 0 && o.Listed && !r.older[ids[0]] && !r.liesInAnother(o) {
				r.listedID = ids[0]
			}
		}
	}
	if len(r.Lists) > 0 {
		r.Page = r.Lists[0]
	}
	if r.form.IsCall {
		r.noteIDsInReply()
	} else if address := r.form.addressIn(request, r.Reply, r.Mark); address != "" {
		r.Page = address
	}
	return nil
}

// ShownIn reports whether a reply holds the record.
func (r *Record) ShownIn(reply *endpoint.Response) bool {
	if reply.Status >= http.StatusMultipleChoices {
		return false
	}
	return r.ObjectIn(reply) != nil || reply.IsHTML() && strings.Contains(reply.Text(), r.Mark)
}

// ObjectIn gives the record in a JSON reply, or nil. A message that repeats its name is not the record.
func (r *Record) ObjectIn(reply *endpoint.Response) *jsonscan.Object {
	if reply.Status >= http.StatusMultipleChoices || refusal.IsError(reply) {
		return nil
	}
	isText := func(m jsonscan.Member) bool {
		return strings.Contains(m.Text, r.Mark) && slices.ContainsFunc(r.marked, func(in endpoint.Input) bool {
			return strings.HasSuffix(in.Name, "/"+m.Name) || in.Name == m.Name || r.Creation.Value(in) == m.Text
		})
	}
	for _, o := range reply.Objects() {
		if o.Has(isText) {
			return o
		}
	}
	return nil
}

// ReadBack reads the record's Page as its owner.
func (r *Record) ReadBack(ctx context.Context) (_ *endpoint.Response, exists bool, _ error) {
	if r.Page == "" {
		return nil, false, nil
	}
	shown, err := fetch(ctx, r.owner, ownRequest(endpoint.Template{Method: http.MethodGet, URL: r.Page}))
	if err != nil && !errors.Is(err, errNoPage) {
		return nil, false, err
	}
	return shown.reply, r.ShownIn(shown.reply), nil
}

// NoteRemoved counts the record as removed, once a check has deleted it.
func (r *Record) NoteRemoved() {
	if key := gate.FormKey(r.Creation.Request()); r.tracker.Forms()[key].Collection != "" {
		r.tracker.update(key, func(form *Form) { form.Removed++ })
	}
}
