// Package records knows which records a scan created, and removes them. It also puts back the profiles that the scan changed.
//
// A record is the scan's own when it shows the scan's marker, and was not there
// before the scan first used its form. The marker alone is not enough: a post
// shows it too, once the scan has commented on it.
package records

import (
	"context"
	"html"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/lexicon"
)

// These bound what is kept of one form.
const maxAddresses, maxWords, maxLists = 500, 500, 20

// Form is what is known of the records of one form or call. It can be saved as JSON.
type Form struct {
	// User names who sent it.
	User string `json:"user"`
	// Collection is the address below which its records would stand.
	Collection string `json:"collection"`
	// Nouns are the words that its address and label have for them.
	Nouns  []string `json:"nouns,omitempty"`
	IsCall bool     `json:"is_call,omitempty"`
	// Parents are the ids that it names, which are those of records that it adds to.
	Parents []string `json:"parents,omitempty"`
	// Words are those of the values that it was sent with.
	Words []string `json:"words,omitempty"`
	// Read are the addresses that were asked for as lists.
	Read  []string `json:"read,omitempty"`
	Lists []List   `json:"lists,omitempty"`
	// Addresses are those that the application gave for new records.
	Addresses []string `json:"addresses,omitempty"`
	// Profiles are all that the Form under a profilesKey has. The earliest comes first.
	Profiles []Profile `json:"profiles,omitempty"`

	Removed int `json:"removed,omitempty"`
	// Cleaned is set once removal has been tried, and Shown if the marker was still to be seen then.
	Cleaned bool `json:"cleaned,omitempty"`
	Shown   bool `json:"shown,omitempty"`
}

// List is a page that may show a form's records, with digests of the ids that it held before there were any.
type List struct {
	URL    string   `json:"url"`
	Before []uint64 `json:"before,omitempty"`
	// First is set for a list that only the reply to a submission led to. It has the ids that showed the marker then:
	// the new record's, or that of what it was added to. Only further records in the same place tell which.
	First []uint64 `json:"first,omitempty"`
}

// Tracker follows the additions of one scan. It is safe for concurrent use.
type Tracker struct {
	marker string
	save   func(context.Context) error
	// first is held while a form's lists are read, so that nothing is added to them meanwhile.
	first sync.Mutex
	// aimed holds the routes whose deletions have been aimed at the scan's records, alone and with each id. It belongs to the holder of first.
	aimed map[string]bool

	mu sync.Mutex
	// forms are by gate.FormKey.
	forms map[string]Form
}

// NewTracker continues from what Forms gave, which may be nil. save must store what Forms gives before it returns.
func NewTracker(marker string, saved map[string]Form, save func(context.Context) error) *Tracker {
	t := &Tracker{marker: marker, save: save, forms: map[string]Form{}, aimed: map[string]bool{}}
	maps.Copy(t.forms, saved)
	return t
}

// Forms gives what is known so far, by gate.FormKey.
func (t *Tracker) Forms() map[string]Form {
	t.mu.Lock()
	defer t.mu.Unlock()
	return maps.Clone(t.forms)
}

func (t *Tracker) update(key string, change func(*Form)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	form := t.forms[key]
	change(&form)
	t.forms[key] = form
}

// User is one of those as whom a scan sends.
type User struct {
	Name string
	Gate *gate.Gate
	// Sender leads to Gate.
	Sender gate.Sender
}

// Watch gives a Sender that sends as the user, and notes what each addition creates.
func (t *Tracker) Watch(user User) gate.Sender { return watcher{t, user} }

type watcher struct {
	*Tracker
	user User
}

func (w watcher) Send(ctx context.Context, req endpoint.Request) (*endpoint.Response, error) {
	var decision gate.Decision
	if req.Method != http.MethodGet || req.Control.Form {
		decision = w.user.Gate.Decide(req)
	}
	if decision.Effect == outcome.Create && decision.Refusal == nil {
		return w.create(ctx, req)
	}
	if req.Plain().Control.KeepsLogin && decision.Effect == outcome.Change && decision.Refusal == nil {
		return w.changeProfile(ctx, req)
	}
	resp, err := w.user.Sender.Send(ctx, req)
	if decision.Effect == outcome.Own && decision.Deletes && err == nil && resp.Status < http.StatusBadRequest {
		w.user.Gate.ForgetOwn(req.URL)
	}
	return resp, err
}

// create sends an addition, and notes what is needed to find its record again.
func (w watcher) create(ctx context.Context, req endpoint.Request) (*endpoint.Response, error) {
	key := gate.FormKey(req)
	if err := w.begin(ctx, key, req.Plain()); err != nil {
		return nil, err
	}
	w.update(key, func(form *Form) {
		form.Parents, form.Cleaned = union(form.Parents, parentsOf(req.Plain())), false
		if t := (endpoint.Template{URL: req.URL, Header: req.Header, Body: string(req.Body)}); len(form.Words) < maxWords {
			for _, in := range t.Parameters() {
				// A page that escapes twice shows the names of entities.
				form.Words = union(form.Words, wordsIn(html.EscapeString(t.Value(in))+" "+t.Value(in)+" quot", w.marker))
			}
		}
	})
	resp, err := w.user.Sender.Send(ctx, req)
	if err != nil {
		return nil, err
	}
	w.update(key, func(form *Form) {
		address := form.addressIn(req, resp, w.marker)
		if address != "" && len(form.Addresses) < maxAddresses && !slices.Contains(form.Addresses, address) {
			form.Addresses = append(slices.Clip(form.Addresses), address)
			w.user.Gate.NoteOwn(address)
		}
	})
	if to, err := url.Parse(req.URL); err == nil && resp.IsRedirect() && !req.Anonymous {
		if to, err = to.Parse(resp.Header.Get("Location")); err == nil && !strings.ContainsAny(to.RequestURI(), "0123456789") {
			to.Fragment = ""
			// If this is interrupted, the next submission reads it.
			_ = w.addLists(ctx, key, true, to.String())
		}
	}
	return resp, nil
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// begin reads the lists of a form before it is first sent from a page.
func (w watcher) begin(ctx context.Context, key string, req endpoint.Request) error {
	action, err := url.Parse(req.URL)
	if err != nil {
		return nil
	}
	action.RawQuery, action.Fragment = "", ""
	collection := *action
	if lexicon.ReadName(path.Base(action.Path)).Is(lexicon.Add, lexicon.Submit) {
		collection = *parentOf(action)
	}
	w.update(key, func(form *Form) {
		if form.Collection == "" {
			*form = Form{User: w.user.Name, Collection: collection.String(), IsCall: !req.Control.Form, Nouns: nounsOf(req, &collection)}
		}
	})
	return w.addLists(ctx, key, false, listsOf(req, &collection)...)
}

// addLists reads those of the addresses that the form has not. late is set once it has been sent.
func (w watcher) addLists(ctx context.Context, key string, late bool, addresses ...string) error {
	w.first.Lock()
	defer w.first.Unlock()
	for _, address := range addresses {
		form := w.Forms()[key]
		if slices.Contains(form.Read, address) || len(form.Read) >= maxLists {
			continue
		}
		shown, err := read(ctx, w.user, address)
		if stops(ctx, err) {
			return err
		}
		list, whole := shown.list(w.marker, late)
		isKnown := slices.ContainsFunc(form.Lists, func(old List) bool { return old.URL == list.URL })
		w.update(key, func(form *Form) {
			if form.Read = append(slices.Clip(form.Read), address); err == nil && whole && !isKnown {
				form.Lists = append(slices.Clip(form.Lists), list)
			}
		})
	}
	return nil
}

// listsOf gives the addresses at which a form's records are likely to be shown.
func listsOf(req endpoint.Request, collection *url.URL) []string {
	if !req.Control.Form {
		return []string{collection.String()}
	}
	addresses := []string{req.Control.Page}
	if page, err := url.Parse(req.Control.Page); err == nil && lexicon.ReadName(path.Base(page.Path)).Is(lexicon.Add) {
		addresses = append(addresses, parentOf(page).String())
	}
	// A form that is sent by GET would be sent again.
	if req.Method != http.MethodGet && !slices.Contains(addresses, collection.String()) {
		addresses = append(addresses, collection.String())
	}
	return slices.Compact(slices.DeleteFunc(addresses, func(address string) bool { return address == "" }))
}

// parentOf keeps a final slash.
func parentOf(u *url.URL) *url.URL {
	parent := url.URL{Scheme: u.Scheme, Host: u.Host, Path: path.Dir(strings.TrimSuffix(u.Path, "/"))}
	if strings.HasSuffix(u.Path, "/") && parent.Path != "/" {
		parent.Path += "/"
	}
	return &parent
}
