package records

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

// profilesKey, with a user's name, is the key of the Form that holds their profiles. It sorts before every gate.FormKey.
const profilesKey = "0 profiles of "

// Profile is a test user's profile form as it was before the scan first sent it.
type Profile struct {
	crawl.ShownProfile
	// Page holds the form, and Path is where the scan sent it.
	Page string `json:"page"`
	Path string `json:"path"`
	// Sent counts the submissions whose changes restoring it undoes.
	Sent     int  `json:"sent,omitempty"`
	Restored bool `json:"restored,omitempty"`
}

var errNoProfile = &gate.RefusedError{
	Rule: gate.RuleWrites, Reason: "its page did not show the profile's present values, so they could not be put back",
}

// changeProfile sends a profile form once its values are stored.
func (w watcher) changeProfile(ctx context.Context, req endpoint.Request) (*endpoint.Response, error) {
	key, plain := profilesKey+w.user.Name, req.Plain()
	i, err := w.storeProfile(ctx, key, plain)
	if errors.Is(err, errNoProfile) {
		w.user.Gate.RecordRefusal(req, errNoProfile)
	}
	if err != nil {
		return nil, err
	}
	w.updateProfile(key, i, func(p *Profile) { p.Restored = false })
	resp, err := w.user.Sender.Send(ctx, req)
	w.updateProfile(key, i, func(p *Profile) {
		// Another button may do more than save.
		if err == nil && plain.Label == p.Submission.Label {
			p.Sent++
		}
	})
	return resp, err
}

func (t *Tracker) updateProfile(key string, i int, change func(*Profile)) {
	t.update(key, func(form *Form) {
		form.Profiles, form.Cleaned = slices.Clone(form.Profiles), false
		change(&form.Profiles[i])
	})
}

// storeProfile gives the index of a form's profile, which it reads and saves if it is new.
func (w watcher) storeProfile(ctx context.Context, key string, req endpoint.Request) (int, error) {
	w.first.Lock()
	defer w.first.Unlock()
	t := endpoint.Template{URL: req.URL, Token: req.Token}
	profile, before := Profile{Page: req.Control.Page, Path: t.Path()}, w.Forms()[key].Profiles
	if req.Token != nil {
		profile.Page = req.Token.Page
	}
	if i := slices.IndexFunc(before, func(p Profile) bool { return p.Page == profile.Page && p.Path == profile.Path }); i >= 0 {
		return i, nil
	}
	var err error
	if profile.ShownProfile, err = w.readProfile(ctx, w.user, profile.Page, t); err != nil {
		return 0, err
	}
	w.update(key, func(form *Form) {
		form.User, form.Cleaned, form.Profiles = w.user.Name, false, append(slices.Clip(form.Profiles), profile)
	})
	// A step that took over after a crash would otherwise take the probes for the user's own values.
	if err := w.save(ctx); err != nil {
		w.update(key, func(form *Form) { form.Profiles = form.Profiles[:len(before)] })
		return 0, fmt.Errorf("storing a profile's values: %w", err)
	}
	return len(before), nil
}

func (t *Tracker) readProfile(ctx context.Context, user User, address string, form endpoint.Template) (crawl.ShownProfile, error) {
	shown, err := read(ctx, user, address)
	if stops(ctx, err) {
		return crawl.ShownProfile{}, err
	}
	if err == nil && !shown.reply.Truncated {
		if profile, found := crawl.ProfileIn(shown.reply, shown.address, form, t.marker); found {
			return profile, nil
		}
	}
	return crawl.ShownProfile{}, errNoProfile
}

// restoreProfiles begins with the latest, which may hold what the probes of an earlier one left in a field that they share.
func (t *Tracker) restoreProfiles(ctx context.Context, key string, user User) error {
	for i, profile := range slices.Backward(t.Forms()[key].Profiles) {
		restored, sent, err := t.restore(ctx, user, profile)
		t.updateProfile(key, i, func(p *Profile) { p.Restored, p.Sent = restored, p.Sent+sent })
		if stops(ctx, err) {
			return err
		}
	}
	return nil
}

// restore reports whether the page shows the stored values again, and how many submissions that took.
func (t *Tracker) restore(ctx context.Context, user User, p Profile) (restored bool, sent int, _ error) {
	submission := p.Submission
	for range 2 {
		req := submission.Request()
		req.KeepsCredentials = true
		if _, err := user.Sender.Send(ctx, req); err != nil {
			return false, sent, err
		}
		sent++
		now, err := t.readProfile(ctx, user, p.Page, submission)
		if err != nil || now.Values == p.Values {
			return err == nil, sent, err
		}
		// A hidden field may hold the record's version, which has moved on.
		for _, in := range submission.Parameters() {
			if slices.Contains(p.Hidden, in.Field()) {
				submission = submission.Set(in, now.Submission.Value(in))
			}
		}
	}
	return false, sent, nil
}

// address is the form's, as the gate lists it.
func (p Profile) address(g *gate.Gate) string {
	u, err := url.Parse(p.Submission.URL)
	if err != nil {
		return ""
	}
	return g.ListedURL(endpoint.Request{URL: u.Scheme + "://" + u.Host + p.Path})
}
