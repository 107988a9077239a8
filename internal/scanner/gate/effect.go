package gate

import (
	"net/http"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
)

// Judgement is a request's effect with its evidence. The write policy reads nothing else.
type Judgement struct {
	Effect outcome.Effect
	// Evidence is a clause that is safe to show.
	Evidence string
	// Deletes is set when the method or a word says so.
	Deletes bool
	// Unproven is set for a Change that shows no sign of harm, but none of being harmless either.
	Unproven bool
	// EndsSession and ReplacesCredential mark what no policy permits.
	EndsSession, ReplacesCredential bool
}

// Judge gives the effect of a request, as far as the request itself shows it.
// Gate.Judge also knows the scan's own records.
func Judge(req endpoint.Request) Judgement {
	u, err := parseTarget(req.URL)
	if err != nil {
		return change("its address is not a valid URL")
	}
	return parseRequest(req, u).judge(nil)
}

// judge is the one function that gives a request its effect. own holds the paths of the scan's records.
func (r parsedRequest) judge(own []string) Judgement {
	j := r.effect()
	if j.Effect != outcome.Read && r.actsOnOwn(own) {
		j = Judgement{Effect: outcome.Own, Evidence: "it acts on a record that the scan created"}
	}
	if j.Effect == outcome.Change || j.Effect == outcome.Own {
		j.Deletes = r.uses(http.MethodDelete) || r.says(lexicon.Delete)
		j.EndsSession, j.ReplacesCredential = r.logsOut(), r.replacesCredential()
	}
	return j
}

func (r parsedRequest) effect() Judgement {
	switch {
	case r.confirmed:
		return change("the page asks its user to confirm it")
	case r.graphQL.asks && !r.overridden():
		return Judgement{Effect: outcome.Query, Evidence: "it is a GraphQL query"}
	case r.isStaticFile():
		return Judgement{Effect: outcome.Read, Evidence: "it asks for a static file"}
	}
	if warning := r.warning(); warning != "" {
		return change(warning)
	}
	if r.submits() {
		return r.effectOfSubmission()
	}
	if r.control.Scripted {
		// Whatever requests the control makes are judged in their turn.
		r.label = lexicon.Phrase{}
	}
	return r.effectOfGet()
}

func (r parsedRequest) overridden() bool {
	return slices.ContainsFunc(r.methods, func(method string) bool { return !isSafe(method) && method != http.MethodPost })
}

func (r parsedRequest) effectOfGet() Judgement {
	search, token := r.isSearch(), r.carriesToken()
	switch {
	case search && token:
		return Judgement{Effect: outcome.Query, Evidence: "it is a search"}
	case search:
		return Judgement{Effect: outcome.Read, Evidence: "it is a search by GET"}
	case r.isLogin() && token:
		return Judgement{Effect: outcome.Query, Evidence: "it tries a login"}
	case r.control.Form && r.missingForAddition() == "":
		return addition
	case token:
		return change("its address carries what looks like an anti-forgery token")
	case r.control.Form && !r.control.Fillable && !shows(r.label):
		return unproven(noField)
	case r.control.Button && r.actsOnUnknown():
		return unproven(noField)
	case r.control.Prefilled && !isNeutral(r.label) && !shows(r.label):
		return unproven("it would send content that the form already holds, by an unknown verb")
	}
	if warning := r.warningOfGet(); warning != "" {
		return change(warning)
	}
	if r.opensEditor() {
		return Judgement{Effect: outcome.Open, Evidence: "it opens an editor, which may make a draft or take a lock"}
	}
	return Judgement{Effect: outcome.Read, Evidence: "it shows no sign of acting"}
}

func (r parsedRequest) effectOfSubmission() Judgement {
	switch {
	case r.overridden():
		return change("its method replaces or deletes data")
	case r.uploads:
		return change("it uploads a file")
	case r.control.Editor:
		return change("it belongs to an editor of existing content")
	case r.control.Scripted && (shows(r.label) || searches(r.label)):
		return Judgement{Effect: outcome.Query, Evidence: "its control only asks"}
	case r.isLogin():
		return Judgement{Effect: outcome.Query, Evidence: "it tries a login"}
	case r.isSearch():
		return Judgement{Effect: outcome.Query, Evidence: "it is a search"}
	case r.control.Prefilled:
		return change("it would save content that the form already holds")
	case r.movesOn():
		return Judgement{Effect: outcome.Create, Evidence: "it only moves a wizard on, which may keep a draft"}
	}
	if missing := r.missingForAddition(); missing != "" {
		return unproven(missing)
	}
	return addition
}

const noField = "it is a button with no field to fill"

var addition = Judgement{Effect: outcome.Create, Evidence: "it adds something harmless that carries the marker"}

func change(evidence string) Judgement { return Judgement{Effect: outcome.Change, Evidence: evidence} }

func unproven(evidence string) Judgement {
	return Judgement{Effect: outcome.Change, Evidence: evidence, Unproven: true}
}
