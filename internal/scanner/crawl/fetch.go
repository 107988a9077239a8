package crawl

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/crawl/ids"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/memory"
	"assay/internal/scanner/page/jsanalysis"
	"assay/internal/scanner/page/technology"
)

// Page is what one visit gave.
type Page struct {
	// Route is nil when the address is no part of the surface.
	Route *Route
	Links []Visit
	Notes Notes

	ids    ids.Found
	listed []listed
	// structure is shared by pages made from one template, and 0 for any other reply.
	structure uint64
	// code is that of a page which the browser could open.
	code uint64
	// facts are those of a script, and parameters the names that scripts read.
	facts      ScriptFacts
	parameters []string
	// controls are those that the browser worked.
	controls []uint64
	// guesses is set when the route may be tried for hidden parameters.
	guesses bool
}

// Fetcher reads pages. It is safe for concurrent use.
type Fetcher struct {
	// Gate judges links, and Sender, which leads to the same gate, requests them.
	Gate   *gate.Gate
	Sender gate.Sender
	// Marker goes into the values that forms are filled with.
	Marker string
	// Browser runs the pages that need it. It is nil when there is none.
	Browser browser.Port
	// Scripts keeps what was read from scripts. It may be nil.
	Scripts *jsanalysis.Cache
	Mode    spec.Mode
	// Type api works only from descriptions and JSON replies. Every other type
	// follows pages too, and full also looks for descriptions.
	Type spec.Type
	// Shallow follows links only: no browser, and no guessing of paths or parameters.
	Shallow bool
	// Aim gives a deletion that names a record of the scan's own where there is one, or false if it should not be sent. It may be nil.
	Aim func(context.Context, endpoint.Template) (endpoint.Template, bool)
	// LoginPage is where the scan's own user logs in, or "".
	LoginPage string
	// DryRun leaves out the guessing, which is probing.
	DryRun bool
}

// Fetch makes one visit. It fails only when the scan was stopped or its budget
// is spent; any other failure is part of the page.
func (f Fetcher) Fetch(ctx context.Context, visit Visit) (Page, error) {
	switch visit.purpose() {
	case toBrowse:
		return f.browse(ctx, visit)
	case toFindDescription:
		return f.findDescription(ctx, visit)
	case toTryPaths:
		return f.tryPaths(ctx, visit)
	case toTryNames:
		return f.tryNames(ctx, visit)
	default:
		return f.request(ctx, visit)
	}
}

func (f Fetcher) request(ctx context.Context, visit Visit) (_ Page, err error) {
	if visit.Dependencies.Creator != nil && f.Gate.Refusal(visit.Dependencies.Creator.Request()) == nil {
		if visit, err = f.withOwnRecord(ctx, visit); err != nil {
			return Page{}, err
		}
		if !visit.Dependencies.Own {
			return Page{Route: new(visit.untested(noOwnRecord))}, nil
		}
	}
	named := visit.URL
	if f.Aim != nil && !visit.Dependencies.Own && visit.deletes() {
		var sends bool
		if visit.Template, sends = f.Aim(ctx, visit.Template); !sends {
			return Page{}, context.Cause(ctx)
		}
	}
	request := visit.Request()
	// An account that the scan did not create may be its own login.
	isOthers := visit.Method == http.MethodDelete && !visit.Dependencies.Own && visit.URL == named
	if isOthers && f.Gate.Session().IsAuthenticated() && gate.NamesAccount(request) {
		return Page{Route: new(visit.untested(noOwnRecord))}, nil
	}
	request.Large = visit.Source == Resource
	resp, err := f.Sender.Send(ctx, request)
	if stop := gate.Interruption(ctx, err); stop != nil {
		return Page{}, stop
	}
	if err != nil {
		return failed(visit, err), nil
	}
	if visit, resp, err = f.corrected(ctx, visit, resp); err != nil {
		return Page{}, err
	}
	return f.pageOf(ctx, visit, resp)
}

func (f Fetcher) pageOf(ctx context.Context, visit Visit, resp *endpoint.Response) (Page, error) {
	page := Page{ids: f.idsIn(visit, resp), guesses: !f.Shallow && !f.DryRun && f.Type != spec.API}
	pointers, isDescription, err := f.noteDescriptions(ctx, &page, visit, resp)
	if err != nil {
		return Page{}, err
	}
	var doc document
	if !isDescription {
		doc = f.read(visit, resp)
	}
	if err := memory.HoldOf(ctx).Need(doc.costOfLinks(visit.URL)); err != nil {
		return Page{}, err
	}
	doc.evidence.Header = resp.Header
	doc.isEditor = len(doc.forms) > 0 && visit.Method == http.MethodGet && f.Gate.Refusal(visit.Request()) != nil
	page.Route, page.Notes.Technologies = routeOf(visit, resp, doc), technology.In(doc.evidence)
	page.facts, page.parameters = doc.facts, doc.parameters
	if resp.Status == http.StatusOK {
		page.listed = f.listedIn(visit, resp, doc)
		page.structure = doc.structure()
	}
	doc, err = f.foldCopy(ctx, &page, visit, resp, doc)
	if err != nil {
		return Page{}, err
	}
	if doc, err = f.readNextStep(ctx, visit, resp, doc); err != nil {
		return Page{}, err
	}
	if visit, err = f.withPlaceInWizard(ctx, visit, resp, doc); err != nil {
		return Page{}, err
	}
	if page.Route != nil {
		page.Route.Control.LeadsOn, page.Route.Wizard = visit.Control.LeadsOn, visit.Wizard
	}
	if doc.state, err = f.stateIn(ctx, visit, resp, doc); err != nil {
		return Page{}, err
	}
	if page.Route != nil && page.Route.NotTested == tokenRefused {
		page.Notes.TokenRefused = []string{visit.Path()}
	}
	isRead := page.Route != nil || (visit.Source == Resource && resp.Status == http.StatusOK)
	if isRead && (resp.Truncated || doc.cutOff) && !isDescription {
		page.Notes.CutOff = []string{visit.Path()}
	}
	if page.Route != nil && resp.Status == http.StatusOK && f.Type != spec.API && !doc.isEditor {
		f.planJob(&page, visit, doc)
	}
	if visit.Dependencies.Example != "" && resp.Status >= http.StatusBadRequest {
		example := visit
		example.URL, example.Dependencies = visit.Dependencies.Example, Dependencies{}
		page.Links = append(page.Links, example)
	}
	if len(visit.Dependencies.Filters) > 0 && showsNothing(visit, resp, page.ids) {
		doc.add(link{ref: visit.unfiltered(), header: visit.Header, label: visit.Label, control: visit.Control, source: Guessed})
	}
	page.Links = append(page.Links, f.optionsOf(visit, resp)...)
	browsable, err := f.browsableLinks(ctx, visit, resp)
	if err != nil {
		return Page{}, err
	}
	doc.links = slices.Concat(pointers, doc.links, browsable)
	f.follow(&page, visit, doc)
	return page, nil
}

// Unanswered is the page of a visit that got no reply.
func Unanswered(visit Visit, reason string) Page {
	if visit.Browse {
		return Page{Notes: unbrowsed(visit, reason)}
	}
	if visit.Source != Linked || visit.purpose() != toRead {
		return Page{}
	}
	return Page{Route: new(visit.untested(reason)), Notes: Notes{Unanswered: []string{visit.Path()}}}
}

func failed(visit Visit, err error) Page {
	if refusal, refused := errors.AsType[*gate.RefusedError](err); refused && refusal.Rule != gate.RuleAddress {
		return Page{Route: Unanswered(visit, refusal.Reason).Route}
	}
	page := Unanswered(visit, gate.Explain(err).Error())
	if errors.Is(err, gate.ErrNoToken) && visit.deletes() {
		// Another deletion has taken its record.
		page.Notes = Notes{}
	} else if errors.Is(err, gate.ErrNoToken) {
		page.Notes = Notes{TokenRefused: page.Notes.Unanswered}
	}
	if gate.IsLate(err) && page.Route != nil && visit.Method == http.MethodGet && !visit.Again && !visit.deletes() {
		visit.Again = true
		page.Links = []Visit{visit}
	}
	page.Notes.UntrustedCertificate = gate.IsUntrustedCertificate(err)
	return page
}
