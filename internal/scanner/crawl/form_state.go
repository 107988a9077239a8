package crawl

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/page/formtoken"
)

// shortestState is the length of a flow's key, such as e1s1.
const shortestState = 4

// stateField is a hidden field of the forms with one action.
type stateField struct{ action, name string }

func (f *form) stateField(c *control) stateField {
	// An action may hold the state too, or a session's id.
	action := f.Get("action")
	if end := strings.IndexAny(action, "?;"); end >= 0 {
		action = action[:end]
	}
	return stateField{action, c.name}
}

// hiddenValues gives the hidden fields of the forms that the document posts. One that has several values is given as "":
// it selects a record, and a fresh value could be another record's.
func (d document) hiddenValues() map[stateField]string {
	values := map[stateField]string{}
	for _, l := range d.links {
		if !l.postsForm() {
			continue
		}
		for _, c := range l.form.controls {
			// What a script adds has no place on the page.
			if c.kind != "hidden" || c.place == nil || c.name == "" {
				continue
			}
			field, value := l.form.stateField(c), c.Get("value")
			if other, seen := values[field]; seen && other != value {
				value = ""
			}
			values[field] = value
		}
	}
	return values
}

func (l link) postsForm() bool { return l.form != nil && l.method != "" && l.method != http.MethodGet }

// mayBeState spares a second read for words, for what the page's address gave, and for tokens that are known by name.
func mayBeState(name, value, address string) bool {
	isOpaque := strings.ContainsAny(value, "0123456789") || formtoken.MayBe(value)
	return len(value) >= shortestState && isOpaque && !formtoken.Is(name, value) &&
		!strings.Contains(address, value) && !strings.Contains(address, url.QueryEscape(value))
}

// stateIn finds the hidden fields that hold state which the server hands out, such as view state: those that
// have another value when the page is read again. Only a page that is a plain read is read twice.
func (f Fetcher) stateIn(ctx context.Context, visit Visit, resp *endpoint.Response, doc document) (map[stateField]bool, error) {
	if visit.Method != http.MethodGet {
		return visit.stateShownAgain(doc), nil
	}
	first := doc.hiddenValues()
	maps.DeleteFunc(first, func(field stateField, value string) bool { return !mayBeState(field.name, value, visit.URL) })
	state := map[stateField]bool{}
	if len(first) == 0 || resp.Status != http.StatusOK || doc.isEditor || f.Gate.Judge(visit.Request()).Effect != outcome.Read {
		return state, nil
	}
	// The gate will ask for the page in this way.
	again, err := f.Sender.Send(ctx, endpoint.Request{Method: http.MethodGet, URL: visit.URL})
	if err != nil {
		return state, gate.Interruption(ctx, err)
	}
	for field, value := range f.readPage(again).hiddenValues() {
		state[field] = first[field] != "" && value != "" && value != first[field]
	}
	return state, nil
}

// stateShownAgain gives the state of the forms in a reply that repeat the one which was submitted.
// A later step's state is its own, and the first step's page cannot renew it.
func (v Visit) stateShownAgain(doc document) map[stateField]bool {
	state := map[stateField]bool{}
	if v.Token == nil {
		return state
	}
	sent := map[string]bool{}
	for _, in := range v.Parameters() {
		sent[in.Field()] = true
	}
	isNew := func(c *control) bool {
		return c.name != "" && !sent[c.name] && !c.isDisabled() && c.kind != "checkbox" && !slices.Contains(idleKinds, c.kind)
	}
	values := doc.hiddenValues()
	for _, f := range doc.forms {
		if slices.ContainsFunc(f.controls, isNew) {
			continue
		}
		for _, c := range f.controls {
			if field := f.stateField(c); values[field] != "" && slices.Contains(v.Token.Fields, c.name) {
				state[field] = true
			}
		}
	}
	return state
}
