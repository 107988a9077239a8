package crawl

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

// ShownProfile is a profile form as its page showed it. It can be saved as JSON.
type ShownProfile struct {
	// Submission saves it unchanged: nothing in it is made up.
	Submission endpoint.Template `json:"submission"`
	// Values are what its user sees, URL-encoded, and Hidden names its other fields.
	Values string   `json:"values"`
	Hidden []string `json:"hidden,omitempty"`
}

// ProfileIn finds the profile form that sends t in the reply from page. It gives false if there is none that could be sent unchanged.
func ProfileIn(reply *endpoint.Response, page *url.URL, t endpoint.Template, marker string) (ShownProfile, bool) {
	doc := readWhole(reply.Text(), reply.Charset(), marker, nil)
	visitOf := func(l link) (Visit, bool) {
		l.ref = cmp.Or(l.ref, page.String())
		return l.visit(baseFor(cmp.Or(resolve(page, doc.base), page), l.ref), marker)
	}
	for _, f := range doc.forms {
		sends := slices.ContainsFunc(f.submissions(marker), func(l link) bool {
			v, ok := visitOf(l)
			return ok && v.Control.KeepsLogin && v.Path() == t.Path()
		})
		if !sends {
			continue
		}
		for _, button := range f.buttons() {
			l := f.keepingLogin().asShown().submit(button, true, marker)
			l.control = f.submit(button, true, marker).control
			v, ok := visitOf(l)
			if j := gate.Judge(v.Request()); !ok || j.Deletes || j.EndsSession || !l.postsForm() || strings.Contains(v.Body, variableMark) {
				continue
			}
			state := map[stateField]bool{}
			for _, c := range l.form.controls {
				state[l.form.stateField(c)] = t.Token != nil && slices.Contains(t.Token.Fields, c.name)
			}
			v = v.withTokens(l.tokenFields(state), Visit{Template: endpoint.Template{URL: page.String()}})
			return f.keepingLogin().shownWith(v.Template), true
		}
	}
	return ShownProfile{}, false
}

// asShown gives a form that sends what a browser does when its user touches nothing.
func (f *form) asShown() *form {
	shown := *f
	shown.controls = nil
	for _, c := range f.controls {
		switch {
		case c.isDisabled(), c.kind == "file", (c.kind == "checkbox" || c.kind == "radio") && !c.Has("checked"):
		case slices.Contains(idleKinds, c.kind), c.kind == "checkbox", c.kind == "radio":
			shown.controls = append(shown.controls, c)
		default:
			for _, value := range c.shownValues() {
				shown.controls = append(shown.controls, hiddenField(c.name, value))
			}
		}
	}
	return &shown
}

func (c *control) shownValues() []string {
	switch c.kind {
	case "textarea":
		return []string{strings.TrimPrefix(string(c.text), "\n")}
	case "select":
		chosen := *c
		chosen.options = slices.DeleteFunc(slices.Clone(c.options), func(option *control) bool { return !option.Has("selected") })
		if len(chosen.options) == 0 && c.Has("multiple") {
			return nil
		} else if len(chosen.options) == 0 {
			chosen.options = c.options[:min(1, len(c.options))]
		}
		return chosen.chosenOptions()
	default:
		return []string{c.Get("value")}
	}
}

func (f *form) shownWith(submission endpoint.Template) ShownProfile {
	profile, visible := ShownProfile{Submission: submission}, *f
	visible.controls = nil
	for _, c := range f.controls {
		if c.kind == "hidden" {
			profile.Hidden = append(profile.Hidden, c.name)
		} else {
			visible.controls = append(visible.controls, c)
		}
	}
	profile.Values = visible.asShown().entries(nil, "").URLEncoded()
	return profile
}
