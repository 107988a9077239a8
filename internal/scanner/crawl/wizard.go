package crawl

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/diff"
	"assay/internal/scanner/page/formtoken"
	"assay/internal/scanner/page/password"
)

// asks is Control.Asks. A checkbox is no answer, since it may only confirm.
func (f *form) asks() bool {
	isOpen := false
	for _, c := range f.controls {
		switch {
		case c.name == "" || c.isDisabled() || slices.Contains(idleKinds, c.kind), c.kind == "checkbox":
		case c.kind == "file", c.kind == password.InputType, password.MayHold(c.name), confirms(c.name):
			return false
		case c.kind == "select":
			isOpen = isOpen || !slices.ContainsFunc(c.options, func(o *control) bool { return o.Has("selected") && o.Get("value") != "" })
		case c.kind == "radio":
			isOpen = isOpen || !f.chosenRadios()[c.name].Has("checked")
		case strings.TrimSpace(c.Get("value")+string(c.text)) != "":
			return false
		default:
			isOpen = isOpen || !c.Has("readonly")
		}
	}
	return isOpen && f.standsAlone() && !f.hasStakes()
}

// confirms recognises the field of "type the name to confirm".
func confirms(name string) bool {
	words := lexicon.ReadName(name)
	return words.Has(lexicon.Another) && !words.Has(lexicon.Email, lexicon.New) || words.Has(lexicon.Secret)
}

func advances(label string) bool { return lexicon.ReadName(label).Has(lexicon.Advance) }

// isStep reports whether the forms that the visit leads to may depend on it.
func (v Visit) isStep() bool {
	return v.Control.Form && v.Control.Page != "" && v.Method == http.MethodPost && !v.SignIn && advances(v.Label) &&
		(v.Wizard == nil || len(v.Wizard.Steps) < endpoint.MaxSteps)
}

// readNextStep adds to doc, the reply to a step, the forms of the page that it redirects to. That page may not show them later.
func (f Fetcher) readNextStep(ctx context.Context, visit Visit, resp *endpoint.Response, doc document) (document, error) {
	if !visit.isStep() || !resp.IsRedirect() {
		return doc, nil
	}
	address, page, err := gate.PageAfter(ctx, f.Sender.Send, visit.URL, resp)
	if err != nil || !page.IsHTML() {
		return doc, gate.Interruption(ctx, err)
	}
	next := f.readPage(page)
	for _, l := range next.links {
		if l.postsForm() {
			if l.ref = resolvedAgainst(address, l.ref); l.ref == "" {
				l.ref = address
			}
			doc.links = append(doc.links, l)
		}
	}
	return doc, nil
}

// follows reports whether the visit of l is the step after from, and not from's own form shown again.
func (v Visit) follows(l link, from Visit) bool {
	if !l.postsForm() || !from.isStep() {
		return false
	}
	isNew := func(in endpoint.Input) bool {
		return !slices.Contains(from.Inputs, in) && (from.Token == nil || !slices.Contains(from.Token.Fields, in.Field()))
	}
	return v.Path() != from.Path() || slices.ContainsFunc(v.Inputs, isNew)
}

// leadsOn is Control.LeadsOn, for a visit whose reply is doc.
func (f Fetcher) leadsOn(visit Visit, doc document) bool {
	base, err := url.Parse(visit.URL)
	if err != nil || !visit.isStep() {
		return false
	}
	return slices.ContainsFunc(doc.links, func(l link) bool {
		if !l.postsForm() || !l.form.standsAlone() {
			return false
		}
		next, ok := l.visit(base, f.Marker)
		return ok && next.follows(l, visit)
	})
}

// withPlaceInWizard adds what the reply, which doc is read from, shows of a step.
func (f Fetcher) withPlaceInWizard(ctx context.Context, visit Visit, resp *endpoint.Response, doc document) (Visit, error) {
	visit.Control.LeadsOn = f.leadsOn(visit, doc)
	return f.withLastingState(ctx, visit, resp)
}

// after makes the visit of l a later step. Its opaque hidden values are state, unless they repeat an answer.
func (v Visit) after(l link, from Visit) Visit {
	state := map[stateField]bool{}
	for _, c := range l.form.controls {
		value := c.Get("value")
		isAnswer := strings.Contains(from.Body, "="+url.QueryEscape(value)) || gate.AnyMarker.MatchString(value)
		state[l.form.stateField(c)] = !isAnswer && mayBeState(c.name, value, "")
	}
	if v = v.withTokens(l.tokenFields(state), from); v.Token == nil {
		v.Token = &formtoken.Source{}
	}
	step, earlier := from.Template, []endpoint.Template(nil)
	if step.Wizard != nil {
		earlier = step.Wizard.Steps
	}
	step.Wizard, step.Inputs = nil, nil
	v.Wizard = &endpoint.Wizard{Steps: append(slices.Clip(earlier), step), OneTime: true}
	v.Token.Page = v.Wizard.Steps[0].Control.Page
	return v
}

// withLastingState sends a later step again without the steps before it, to learn whether their state outlasts a submission.
func (f Fetcher) withLastingState(ctx context.Context, visit Visit, resp *endpoint.Response) (Visit, error) {
	if visit.Wizard == nil || !visit.Wizard.OneTime || visit.SignIn {
		return visit, nil
	}
	lasting := visit
	lasting.Wizard = &endpoint.Wizard{Steps: visit.Wizard.Steps}
	// As a probe it is not taken for a sign of stale state.
	request, original := lasting.Request(), lasting.Request()
	request.Original = &original
	again, err := f.Sender.Send(gate.WithRepeats(ctx, gate.RepeatNothing), request)
	if err != nil || diff.LookOf(request, resp).Differs(diff.LookOf(request, again)) {
		return visit, gate.Interruption(ctx, err)
	}
	return lasting, nil
}
