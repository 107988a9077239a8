package gate

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/scope"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/lexicon"
)

// The most records that a scan creates under writes: careful.
const (
	MaxRecordsPerForm = 20
	MaxRecords        = 100
)

// Caps bound the records that may have been created so far.
type Caps struct{ PerForm, InAll int }

// Form counts what was sent through one creating form or call.
type Form struct {
	Method string `json:"method"`
	// URL is redacted.
	URL string `json:"url"`
	// Created counts the submissions that were not plainly refused.
	Created int `json:"created"`
	// SignUps counts all the submissions of a form that opens accounts.
	SignUps int `json:"sign_ups,omitempty"`
	// Lifted is set when the caps do not hold for it.
	Lifted bool `json:"lifted,omitempty"`
}

// LimitRecords lowers the caps, so that later work keeps its share of them.
func (g *Gate) LimitRecords(caps Caps) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.caps = Caps{min(caps.PerForm, MaxRecordsPerForm), min(caps.InAll, MaxRecords)}
}

// FormKey is shared by the submissions of one form, on whichever page it stands.
func FormKey(req endpoint.Request) string {
	req = req.Plain()
	u, err := parseTarget(req.URL)
	if err != nil {
		return ""
	}
	r := parseRequest(req, u)
	var parts []string
	isStep := r.movesOn()
	for _, f := range r.fields {
		// Buttons and tokens come and go, and the text fields stay.
		if isMarked(f) || isStep {
			parts = append(parts, f.name)
		}
	}
	slices.Sort(parts)
	if isStep {
		// The steps of a wizard may have no text field, and differ only by a number.
		parts = append(parts, pathshape.Of(u.RawPath))
	}
	parts = append(parts, req.Method, scope.Origin(u), strconv.Itoa(len(r.segments)))
	for i, s := range r.segments {
		// A title in the path differs from page to page.
		if isEnd := i == 0 || i == len(r.segments)-1; s.words.Is(lexicon.Content) || isEnd && s.words.Len() < 3 {
			parts = append(parts, s.words.String())
		}
	}
	for _, name := range slices.Concat(r.graphQL.mutations, r.pages) {
		parts = append(parts, name.String())
	}
	return strconv.FormatUint(digest(parts...), 16)
}

// reserveRecord counts an addition or a sign-up before it is sent, so that concurrent ones cannot pass the caps together.
func (g *Gate) reserveRecord(req endpoint.Request, a admission) (release func(*endpoint.Response), _ *RefusedError) {
	key, address := FormKey(req), g.ListedURL(req)
	isOnce := !a.lifted && mayEndWizard(req)
	g.mu.Lock()
	defer g.mu.Unlock()
	form, known := g.activity.Forms[key]
	if !known {
		form = Form{Method: req.Method, URL: address, Lifted: a.lifted}
	}
	if isOnce && (form.Created > 0 || req.Probe || req.Original != nil) {
		return nil,
			&RefusedError{Rule: RuleWrites, Reason: "a step that leads to no other may be the last, and is sent only once", liftable: true}
	}
	inAll := 0
	for _, other := range g.activity.Forms {
		if !other.Lifted {
			inAll += other.Created
		}
	}
	if !a.lifted && (form.Created >= g.caps.PerForm || inAll >= g.caps.InAll) {
		reason := fmt.Sprintf("a scan creates at most %d records through one form and %d in all", MaxRecordsPerForm, MaxRecords)
		return nil, &RefusedError{Rule: RuleWrites, Reason: reason, liftable: true}
	}
	form.Created++
	if a.Effect == outcome.Change {
		form.SignUps++
	}
	g.activity.setForm(key, form)
	return func(resp *endpoint.Response) {
		// An application that fails, or shows the form again, may have stored the record first.
		if resp != nil && (resp.Status < http.StatusBadRequest || resp.Status >= http.StatusInternalServerError) {
			return
		}
		g.mu.Lock()
		defer g.mu.Unlock()
		form := g.activity.Forms[key]
		form.Created--
		g.activity.setForm(key, form)
	}, nil
}
