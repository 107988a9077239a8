package crawl

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/password"
)

var (
	// textKinds are the fields that hold content, and idleKinds those that a person does not fill.
	textKinds = []string{"text", "textarea", "search", "email", "url", "tel"}
	idleKinds = []string{"hidden", "submit", "image", "reset", "button"}
)

// evidence gives what the form's markup shows of a submission by button.
func (f *form) evidence(button *control, isFirst bool) endpoint.Control {
	shown := endpoint.Control{Form: true}
	var texts, searches int
	for _, c := range f.controls {
		if c.name == "" || c.isDisabled() || c.Has("readonly") && c.Get("value") == "" || slices.Contains(idleKinds, c.kind) {
			continue
		}
		shown.Fillable = shown.Fillable || !c.Has("readonly")
		if slices.Contains(textKinds, c.kind) {
			texts++
			shown.Prefilled = shown.Prefilled || strings.TrimSpace(c.Get("value")+string(c.text)) != ""
		}
		if c.kind == "search" || c.Get("role") == "searchbox" {
			searches++
		}
	}
	shown.Rows = slices.ContainsFunc(f.controls, func(c *control) bool { return c.selectsRow(f) })
	shown.Asks = advances(button.label()) && f.asks()
	onlySearches := searches > 0 && searches == texts && !shown.Rows
	// Enter in the field presses the first button. The others may do anything.
	if isFirst {
		shown.Search = f.inSearch || f.Get("role") == "search" || onlySearches
		shown.Login = f.logsIn(button)
	}
	return shown
}

// selectsRow recognises a checkbox whose value is a record's id. One that only switches an option on has the value 1 at most.
func (c *control) selectsRow(f *form) bool {
	if c.kind != "checkbox" || !pathshape.IsID(c.Get("value")) {
		return false
	}
	isSibling := func(other *control) bool { return other != c && other.kind == c.kind && other.name == c.name }
	return c.Get("value") != "1" || slices.ContainsFunc(f.controls, isSibling)
}

// passwords gives the form's password fields.
func (f *form) passwords() []*control {
	return slices.DeleteFunc(slices.Clone(f.controls), func(c *control) bool { return c.kind != password.InputType })
}

// logsIn reports whether the form asks for one password, which its markup or its button says is an existing one.
func (f *form) logsIn(button *control) bool {
	passwords := f.passwords()
	if len(passwords) != 1 {
		return false
	}
	usage, label := passwords[0].Get("autocomplete"), lexicon.ReadName(button.label())
	saysSo := label.Is(lexicon.LogIn) || lexicon.ReadName(path.Base(f.Get("action"))).Is(lexicon.LogIn)
	asksName := slices.ContainsFunc(f.controls, func(c *control) bool { return c.Get("autocomplete") == "username" })
	return usage == "current-password" && asksName || saysSo && usage != "new-password" && !label.Has(lexicon.Register)
}

// withEvidence adds what the rest of the page shows of a visit.
func (f Fetcher) withEvidence(v Visit, l link, from Visit, doc document) Visit {
	if v.Control.Form && from.Method == http.MethodGet {
		v.Control.Page = from.URL
	} else if v.Control.Form {
		v.Control.Page = from.Control.Page
	}
	v.Control.Editor = v.Control.Form && doc.isEditor && v.Method != http.MethodGet
	// The scan's own login uses the one form of its page that asks for a password, in whatever language.
	if l.form != nil && len(l.form.passwords()) == 1 && from.URL == f.LoginPage {
		others := slices.ContainsFunc(doc.forms, func(other *form) bool { return other != l.form && len(other.passwords()) > 0 })
		v.Control.Login = v.Control.Login || !others && len(l.form.submissions(f.Marker)) == 1
	}
	v.Control.Embedded = v.Source == Resource || v.Source == Asset
	for token := range doc.tokens {
		v.Control.Token = v.Control.Token || strings.Contains(v.URL, token) || strings.Contains(v.URL, url.QueryEscape(token))
	}
	return v
}

// withMarker gives the marker to a call whose text is all examples, if that is what keeps it from being sent.
func (f Fetcher) withMarker(v Visit) Visit {
	if v.Method == http.MethodGet || strings.Contains(v.Body, f.Marker) {
		return v
	}
	i := slices.IndexFunc(v.Inputs, func(in endpoint.Input) bool {
		name := in.Name[strings.LastIndexByte(in.Name, '/')+1:]
		return in.In != endpoint.Query && lexicon.ReadName(name).Is(lexicon.TextField)
	})
	if i < 0 {
		return v
	}
	marked := v
	marked.Template = v.Set(v.Inputs[i], strings.TrimSpace(v.Value(v.Inputs[i])+" "+f.Marker))
	if marked.updates() || gate.Judge(marked.Request()).Effect == outcome.Create {
		return marked
	}
	return v
}

// updates reports whether the visit changes a record whose id is yet to be found, and so may be the scan's own.
func (v Visit) updates() bool {
	return (v.Method == http.MethodPut || v.Method == http.MethodPatch) && len(v.Dependencies.IDInputs) > 0
}

// judge has the gate judge a visit, and notes in it what came of that. It gives the refusal, or nil.
// A visit that is wanted is recorded by the gate when it is refused.
func (f Fetcher) judge(v *Visit, wanted bool) *gate.RefusedError {
	request := v.Request()
	decision := f.Gate.Decide(request)
	refusal := decision.Refusal
	switch {
	case refusal == nil:
		v.Adds = (v.Method != http.MethodGet || v.Control.Form) && decision.Capped
		if decision.Effect == outcome.Own && decision.Deletes {
			v.Refusal = "the scan deletes its own records when it ends"
		}
		return nil
	case refusal.AllowWrite != "" && v.updates() && !f.DryRun:
		// It is judged when it is sent, with its ids.
		return nil
	case wanted:
		f.Gate.RecordRefusal(request, refusal)
	}
	if refusal.Rule == gate.RuleWrites {
		v.Refusal, v.Unproven = refusal.Reason, refusal.Unproven
	}
	return refusal
}

// Controls gives the requests that the links and forms in some of a page's markup make, with their tokens as they stand.
func Controls(markup string, page *url.URL, marker string) []endpoint.Template {
	var templates []endpoint.Template
	for _, l := range readHTML(markup, marker).links {
		if l.source != Linked || l.invented {
			continue
		}
		if visit, ok := l.visit(page, marker); ok && visit.Source == Linked {
			templates = append(templates, visit.Template)
		}
	}
	return templates
}
