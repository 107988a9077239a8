package gate

import (
	"fmt"
	"net/http"
	"slices"

	"assay/internal/scanner/lexicon"
)

// harms are the concepts that warn wherever they stand, and harmNames what each is taken for.
var (
	harms     = []lexicon.Concept{lexicon.LogOut, lexicon.Credential, lexicon.Delete, lexicon.Reset, lexicon.Pay, lexicon.Mail, lexicon.Act}
	harmNames = map[lexicon.Concept]string{
		lexicon.LogOut: "logging out", lexicon.Credential: "changing a credential", lexicon.Delete: "deleting data",
		lexicon.Reset: "resetting data", lexicon.Pay: "paying", lexicon.Mail: "sending mail", lexicon.SensitiveField: "paying or mailing",
	}
)

func looksLike(m lexicon.Match) string {
	name, known := harmNames[m.Concept]
	if !known {
		name = "changing a record"
	}
	return fmt.Sprintf("it looks like %s, by the word %q", name, m.Entry)
}

// warning says which word warns of harm, whatever the method, or is "".
func (r parsedRequest) warning() string {
	if !r.submits() && r.label.Is(lexicon.Dismiss) {
		r.label = lexicon.Phrase{}
	} else if !r.submits() && r.control.Scripted {
		r.label = r.label.Without(lexicon.Fold)
	}
	if m, found := r.find(harms...); found {
		return looksLike(m)
	}
	if r.control.Scripted && r.label.Has(lexicon.Irreversible) {
		return "the page warns that it cannot be undone"
	}
	if r.logsOut() {
		return "it looks like " + harmNames[lexicon.LogOut]
	}
	for _, f := range r.fields {
		if m, found := f.words.Find(append(slices.Clip(harms), lexicon.SensitiveField)...); found {
			return looksLike(m)
		}
		// A field under any name may select the action.
		if !r.varied && !isSearchField(f) && len(f.value) < longestName {
			if value := wordsOf(f.value); value.Is(harms...) {
				m, _ := value.Find(harms...)
				return looksLike(m)
			}
		}
	}
	if r.countFields(named(lexicon.Password)) > 1 || r.hasField(isAnotherCredential) {
		return "it looks like " + harmNames[lexicon.Credential]
	}
	return ""
}

// warningOfGet knows the words that are a page's name by themselves, and an action when the request names a record.
func (r parsedRequest) warningOfGet() string {
	onRecord := r.fromEnd(0).isID || r.fromEnd(1).isID
	acting := []lexicon.Concept{lexicon.Change, lexicon.Dispose}
	for _, action := range r.actions {
		if m, found := action.Find(acting...); found && !action.Is(lexicon.Submit) {
			return looksLike(m)
		}
	}
	if m, found := r.last().Find(lexicon.Dispose); found && r.last().Len() == 1 && (onRecord || r.hasField(isKey)) {
		return looksLike(m)
	}
	if r.hasField(named(lexicon.Email)) && r.hasField(named(lexicon.Letter)) {
		return "it looks like " + harmNames[lexicon.Mail]
	}
	if r.last().Has(lexicon.Sensitive) && r.hasField(valued(lexicon.Switch)) {
		return "it looks like changing a setting"
	}
	if r.hasField(func(f field) bool { return f.words.Is(lexicon.LayoutField) && wordsOf(f.value).Is(lexicon.Layout) }) {
		return "it looks like choosing a layout, which applications remember for the user"
	}
	if !onRecord && len(r.fields) == 0 {
		return ""
	}
	for _, command := range slices.Concat(r.verbs(), []lexicon.Phrase{r.label}) {
		if command.Len() > longestCommand || (r.control.Form && command.Is(lexicon.Submit) && !command.Has(lexicon.Save)) {
			continue
		}
		if m, found := command.Edges().Find(lexicon.Change); found {
			return looksLike(m)
		}
		if m, found := command.Find(lexicon.Add); found && !command.Has(lexicon.New) && !onlyLeadsBack(r.fields) {
			return looksLike(m)
		}
		// Without new content, a GET only asks for the page that holds the form.
		if m, found := command.Find(lexicon.Edit); found && (r.control.Form || (onRecord || r.hasField(isKey)) && r.hasField(holdsContent)) {
			return looksLike(m)
		}
	}
	return ""
}

// actsOnUnknown reports whether a GET names a record, and neither its label nor its path says that it shows something.
func (r parsedRequest) actsOnUnknown() bool {
	last := r.last()
	isNoun := last.Has(lexicon.Content, lexicon.Reference, lexicon.Sensitive, lexicon.Search, lexicon.View)
	return (r.hasField(isKey) || r.fromEnd(1).isID) && !last.Empty() && !isNoun && !shows(r.label) && !searches(r.label)
}

// onlyLeadsBack reports whether there are fields, and they only select the page.
func onlyLeadsBack(fields []field) bool {
	return len(fields) > 0 && !slices.ContainsFunc(fields, func(f field) bool { return !f.selects() })
}

func holdsContent(f field) bool {
	return f.value != "" && !f.selects() && !f.words.Has(lexicon.Identifier)
}

// opensEditor goes by the path's end, a field that selects, or a label that says nothing else.
func (r parsedRequest) opensEditor() bool {
	editing := []lexicon.Concept{lexicon.Edit, lexicon.New, lexicon.Add}
	if r.label.Has(editing...) && r.label.Is(append(editing, lexicon.Content)...) {
		return true
	}
	return slices.ContainsFunc(r.verbs(), func(verb lexicon.Phrase) bool {
		return verb.Len() < longestCommand && verb.Edges().Has(editing...)
	})
}

func (r parsedRequest) logsOut() bool {
	endsSession := r.uses(http.MethodDelete) && r.says(lexicon.LogIn, lexicon.Session)
	return endsSession || r.says(lexicon.LogOut) || r.hasField(named(lexicon.LogOut))
}

var staticFile = lexicon.MustPattern("surface", "page_part")

// isStaticFile recognises a file that is only named like an action, as delete.png is.
// After a record's id, as in /posts/7/delete.js, the ending is a format.
func (r parsedRequest) isStaticFile() bool {
	return !r.submits() && staticFile.MatchString(r.path) && !r.fromEnd(1).isID &&
		!r.hasField(func(f field) bool { return f.value != "" && !f.words.Is(lexicon.Reference) })
}
