// Package records knows which records a scan created, and removes them. It also puts back the profiles that the scan changed.
//
// A record is the scan's own when it shows the scan's marker, and was not there
// before the scan first used its form. The marker alone is not enough: a post
// shows it too, once the scan has commented on it.
package records

import (
	"context"
	"maps"
	"net/http"
	"sync"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

// These bound what is kept of one form.
const maxAddresses, maxWords, maxLists = 500, 500, 20

// Form is what is known of the records of one form or call. It can be saved as JSON.
type Form struct {
	// User names who sent it.
	User string `json:"user"`
	// Of is set for a further user of a form, whose records the first may not see. It is the form's gate.FormKey.
	Of string `json:"of,omitempty"`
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
	// lent holds the records that checks share, by form and user. It belongs to the holder of lending.
	lending sync.Mutex
	lent    map[string]*Record

	mu sync.Mutex
	// forms are by gate.FormKey, with the name of any further user.
	forms map[string]Form
}

// NewTracker continues from what Forms gave, which may be nil. save must store what Forms gives before it returns.
func NewTracker(marker string, saved map[string]Form, save func(context.Context) error) *Tracker {
	t := &Tracker{marker: marker, save: save, forms: map[string]Form{}, aimed: map[string]bool{}, lent: map[string]*Record{}}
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
