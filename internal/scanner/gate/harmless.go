package gate

import (
	"slices"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
)

// writing are the concepts that keep a phrase from being a search's, beside the harms.
var writing = []lexicon.Concept{lexicon.Conjunction, lexicon.Change, lexicon.Dispose, lexicon.Edit, lexicon.Add}

// searches reports whether a label's verb is a search. Its object may be any, since looking for anything is harmless.
func searches(label lexicon.Phrase) bool {
	hasVerb := label.Starts(lexicon.Search) || label.Ends(lexicon.SearchLast)
	return label.Is(lexicon.Search) || hasVerb && !label.Has(lexicon.Conjunction, lexicon.Change)
}

// shows is searches for a verb that shows something.
func shows(label lexicon.Phrase) bool {
	return (label.Starts(lexicon.View) || label.Ends(lexicon.ViewLast)) && !label.Has(lexicon.Conjunction, lexicon.Change)
}

// isNeutral reports whether a label says no more than that its form is sent.
func isNeutral(label lexicon.Phrase) bool {
	return label.Only(lexicon.Submit, lexicon.Filler) && !label.Has(lexicon.Save)
}

func isSearchField(f field) bool { return f.words.Is(lexicon.SearchField) }

func (r parsedRequest) isSearch() bool {
	verbs := r.verbs()
	writes := func(verb lexicon.Phrase) bool { return verb.Has(writing...) && !isNeutral(verb) && !searches(verb) }
	switch {
	case r.graphQL.mutates, r.hasField(named(lexicon.Password)), slices.ContainsFunc(verbs, writes):
		return false
	case r.control.Rows && r.submits():
		return false
	case r.control.Form && !r.control.Fillable, !r.control.Form && len(r.fields) == 0:
		return false
	case searches(r.label):
		return true
	case r.control.Search:
		return isNeutral(r.label) || !r.label.Has(writing...)
	case r.control.Form && r.submits() && !isNeutral(r.label) && !shows(r.label), r.label.Has(lexicon.Edit, lexicon.Add, lexicon.Save):
		return false
	case slices.ContainsFunc(verbs, func(verb lexicon.Phrase) bool { return verb.Edges().Has(lexicon.Search) }):
		return true
	default:
		// A call's field proves less than a form's, whose button was seen too.
		typed := r.countFields(func(f field) bool { return isMarked(f) && !isSearchField(f) })
		return r.hasField(isSearchField) && typed == 0 && !slices.ContainsFunc(r.actions, isUnknown) && (r.control.Form || !r.submits())
	}
}

// LooksUp reports whether req shows itself to be a search, filter or look-up. Having no sign of acting is not enough.
func LooksUp(req endpoint.Request) bool {
	u, err := parseTarget(req.URL)
	if err != nil {
		return false
	}
	r := parseRequest(req, u)
	retrieves := func(verb lexicon.Phrase) bool {
		isVerb := verb.Starts(lexicon.Retrieve) || !r.control.Form && verb.Starts(lexicon.Getter)
		return isVerb && !verb.Has(writing...)
	}
	switch {
	case r.graphQL.asks, searches(r.label):
		return true
	case slices.ContainsFunc(r.actions, func(action lexicon.Phrase) bool { return !searches(action) && isUnknown(action) }):
		return false
	case retrieves(r.label):
		return true
	case r.control.Form && !isNeutral(r.label):
		// A button's own verb outweighs the form's markup and address.
		return false
	default:
		return r.isSearch() || slices.ContainsFunc(r.verbs(), retrieves)
	}
}

func isUnknown(action lexicon.Phrase) bool { return !isNeutral(action) && !shows(action) }

func (r parsedRequest) isLogin() bool {
	signsIn := r.says(lexicon.LogIn) || r.lastNamed().Has(lexicon.Session) || r.hasField(valued(lexicon.LogIn))
	saves := r.label.Has(lexicon.Edit, lexicon.Save)
	return r.control.Login || r.countFields(named(lexicon.Password)) == 1 && signsIn && !r.says(lexicon.Register) && !saves
}

// movesOn recognises a step of a wizard that only takes answers.
func (r parsedRequest) movesOn() bool {
	onRecord := r.fromEnd(0).isID || r.fromEnd(1).isID
	risky := func(verb lexicon.Phrase) bool {
		if !onRecord {
			verb = verb.Without(lexicon.WizardName)
		}
		return verb.Has(lexicon.Change, lexicon.Dispose, lexicon.Edit, lexicon.Sensitive) && !isNeutral(verb)
	}
	decides := r.hasField(named(lexicon.Decision)) && (onRecord || r.hasField(named(lexicon.Identifier)))
	commits := r.says(lexicon.Commitment) ||
		slices.ContainsFunc(r.segments, func(s segment) bool { return s.words.Has(lexicon.Sensitive) })
	return r.control.Asks && !commits && !r.control.Rows && r.label.Is(lexicon.Advance) && !decides &&
		!r.hasField(named(lexicon.Password)) && !slices.ContainsFunc(r.verbs(), risky)
}

// adding are the concepts that a harmless addition is said with.
var adding = []lexicon.Concept{lexicon.Add, lexicon.Content, lexicon.Remark, lexicon.Submit}

// addsContent reports whether a phrase says, in known words alone, that something harmless is added.
func addsContent(p lexicon.Phrase) bool {
	return p.Is(adding...) && (p.Has(lexicon.Remark) || p.Has(lexicon.Content) && p.Has(lexicon.Add, lexicon.Submit))
}

// missingForAddition says what keeps the request from being shown to be a harmless addition, or is "".
func (r parsedRequest) missingForAddition() string {
	const unknownVerb = "nothing shows that it only searches, or adds something harmless"
	risky := func(verb lexicon.Phrase) bool {
		return verb.Has(lexicon.Change, lexicon.Dispose, lexicon.Edit, lexicon.Sensitive) && !verb.Is(adding...)
	}
	decides := r.hasField(named(lexicon.Decision)) && (r.fromEnd(1).isID || r.hasField(named(lexicon.Identifier)))
	switch {
	case r.control.Form && !r.control.Fillable:
		return noField
	case r.control.Rows, r.control.Prefilled, decides, r.hasField(named(lexicon.Password)):
		return unknownVerb
	case slices.ContainsFunc(r.verbs(), risky), !r.saysAddition():
		return unknownVerb
	case !r.hasField(isMarked):
		return "it has no text field that takes the scan's marker"
	default:
		return ""
	}
}

func (r parsedRequest) saysAddition() bool {
	switch {
	case r.graphQL.mutates:
		names := r.graphQL.mutations
		return len(names) == 1 && addsContent(names[0]) && !names[0].Has(lexicon.Save) && !r.hasField(isKey)
	case !r.control.Form:
		// A call's label is a function's name or a summary, and may hold any noun.
		return !r.label.Has(lexicon.Edit, lexicon.Dispose) && !r.namesRecord() && r.addressAdds()
	case addsContent(r.label):
		return !r.label.Has(lexicon.Save) || !r.namesRecord()
	case !r.label.Only(lexicon.Submit, lexicon.Add, lexicon.Filler):
		// A label with further words may have another verb, so the address must vouch for it, and name no record to act on.
		speaksOfAdding := r.label.Has(lexicon.Remark, lexicon.Content, lexicon.Letter) &&
			r.label.Edges().Has(lexicon.Add, lexicon.Submit, lexicon.Remark)
		saysMore := r.label.Without(lexicon.Add).Has(lexicon.Conjunction, lexicon.Dispose, lexicon.Edit, lexicon.Save, lexicon.Sensitive)
		return speaksOfAdding && !saysMore && r.addressAdds() && !r.hasField(isKey) && !r.hasField(isKeyOfRemark)
	case r.addressAdds():
		return !r.label.Has(lexicon.Save) || !r.hasField(isKey)
	default:
		return r.fieldAdds()
	}
}

// isKeyOfRemark recognises comment_id, which names a comment to act on, and not post_id.
func isKeyOfRemark(f field) bool {
	return f.words.Has(lexicon.Identifier) && f.words.Is(lexicon.Identifier, lexicon.Remark) && !f.words.Has(lexicon.Parent)
}

// selectsOtherAction reports whether a field selects an action that is not known as adding.
func (r parsedRequest) selectsOtherAction() bool {
	return slices.ContainsFunc(r.actions, func(action lexicon.Phrase) bool { return !action.Is(adding...) })
}

// addressAdds recognises a collection of harmless records, as in /posts/7/comments or /notes/new.
func (r parsedRequest) addressAdds() bool {
	if r.selectsOtherAction() {
		return false
	}
	last := r.last()
	if last.Is(lexicon.Add, lexicon.Submit) && !last.Has(lexicon.Save) {
		last = r.fromEnd(1).words
	}
	isCollection := last.Is(adding...) && last.Has(lexicon.Content, lexicon.Remark) && !last.Has(lexicon.Save)
	return isCollection || slices.ContainsFunc(slices.Concat(r.actions, r.pages), addsContent)
}

// fieldAdds recognises a form whose text field says what is added. A comment is also
// given with a decision, so an address that names a record must end in no word that could be the decision's.
func (r parsedRequest) fieldAdds() bool {
	takes := func(concept lexicon.Concept) bool {
		return r.hasField(func(f field) bool { return isMarked(f) && f.words.Has(concept) })
	}
	if r.selectsOtherAction() {
		return false
	}
	if r.label.Has(lexicon.Add) {
		return takes(lexicon.Content)
	}
	const shortestTitle = 3
	isOtherID := func(f field) bool { return f.words.Has(lexicon.Identifier) && !f.words.Has(lexicon.Parent) }
	namesOther := r.fromEnd(1).isID || r.hasField(isOtherID)
	mayDecide := namesOther && !r.last().Empty() && !r.last().Is(lexicon.Content, lexicon.Parent) && r.last().Len() < shortestTitle
	return takes(lexicon.Remark) && !mayDecide && !r.label.Has(lexicon.Save)
}
