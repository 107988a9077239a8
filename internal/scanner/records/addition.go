package records

import (
	"context"
	"html"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/lexicon"
)

// create sends an addition, and notes what is needed to find its record again.
func (w watcher) create(ctx context.Context, req endpoint.Request) (*endpoint.Response, error) {
	keys := []string{gate.FormKey(req)}
	if err := w.begin(ctx, keys[0], "", req.Plain()); err != nil {
		return nil, err
	}
	if w.Forms()[keys[0]].User != w.user.Name && w.user.Gate.Session().IsAuthenticated() && !req.Anonymous {
		keys = append(keys, keys[0]+" "+w.user.Name)
		if err := w.begin(ctx, keys[1], keys[0], req.Plain()); err != nil {
			return nil, err
		}
	}
	for _, key := range keys {
		w.update(key, func(form *Form) { form.noteSent(req, w.marker) })
	}
	resp, err := w.user.Sender.Send(ctx, req)
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		w.noteReply(ctx, key, req, resp)
	}
	return resp, nil
}

func (f *Form) noteSent(req endpoint.Request, marker string) {
	f.Parents, f.Cleaned = union(f.Parents, parentsOf(req.Plain())), false
	if t := (endpoint.Template{URL: req.URL, Header: req.Header, Body: string(req.Body)}); len(f.Words) < maxWords {
		for _, in := range t.Parameters() {
			// A page that escapes twice shows the names of entities.
			f.Words = union(f.Words, wordsIn(html.EscapeString(t.Value(in))+" "+t.Value(in)+" quot", marker))
		}
	}
}

func (w watcher) noteReply(ctx context.Context, key string, req endpoint.Request, resp *endpoint.Response) {
	w.update(key, func(form *Form) {
		if address := form.addressIn(req, resp, w.marker); address != "" && form.addAddress(address) {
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
}

func (f *Form) addAddress(address string) (added bool) {
	if added = len(f.Addresses) < maxAddresses && !slices.Contains(f.Addresses, address); added {
		f.Addresses = append(slices.Clip(f.Addresses), address)
	}
	return added
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// begin reads the lists of a form before it is first sent from a page.
func (w watcher) begin(ctx context.Context, key, of string, req endpoint.Request) error {
	fresh, lists := newForm(req)
	fresh.User, fresh.Of = w.user.Name, of
	w.update(key, func(form *Form) {
		if form.Collection == "" {
			*form = fresh
		}
	})
	return w.addLists(ctx, key, false, lists...)
}

// newForm gives what a creating request says of its records, and the addresses at which they are likely to be shown.
func newForm(req endpoint.Request) (_ Form, lists []string) {
	action, err := url.Parse(req.URL)
	if err != nil {
		return Form{}, nil
	}
	action.RawQuery, action.Fragment = "", ""
	collection := *action
	if lexicon.ReadName(path.Base(action.Path)).Is(lexicon.Add, lexicon.Submit) {
		collection = *parentOf(action)
	}
	return Form{Collection: collection.String(), IsCall: !req.Control.Form, Nouns: nounsOf(req, &collection)}, listsOf(req, &collection)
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
