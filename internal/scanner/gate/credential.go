package gate

import (
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
)

// isAnotherCredential recognises the field for a new or a repeated password or address.
func isAnotherCredential(f field) bool {
	return f.words.Has(lexicon.Password, lexicon.Email) && f.words.Has(lexicon.Another)
}

// replacesCredential reports whether the request may give an existing account
// another password or e-mail address. The scan could not log in afterwards to undo that.
func (r parsedRequest) replacesCredential() bool {
	if r.control.KeepsLogin {
		return r.lostTokens || r.hasField(func(f field) bool {
			isAddress := f.words.Has(lexicon.Email) && (f.value == "" || strings.Contains(f.value, "@"))
			return isAddress || f.words.Has(lexicon.Password) && f.value != ""
		})
	}
	if len(r.fields) == 0 || r.says(lexicon.Register) || (r.isLogin() && !r.hasField(isAnotherCredential)) {
		return false
	}
	edits := r.uses(http.MethodPut, http.MethodPatch) || r.says(lexicon.Edit, lexicon.Save, lexicon.Credential)
	replaces := edits || (r.submits() && r.says(lexicon.Account))
	switch {
	case r.hasField(func(f field) bool { return isAnotherCredential(f) && f.words.Has(lexicon.New) }):
		return true
	case r.hasField(named(lexicon.Password)):
		return replaces || r.says(lexicon.Password)
	default:
		return r.hasField(named(lexicon.Email)) && replaces && !r.says(lexicon.Recover)
	}
}

// deletesAccount leaves out a DELETE by id, which the crawl aims at an account of the scan's own or does not send.
func (r parsedRequest) deletesAccount() bool {
	last := len(r.segments) - 1
	byID := last >= 0 && r.uses(http.MethodDelete) && (r.segments[last].isID || r.segments[last].words.Empty())
	return !byID && r.namesAccount()
}

// NamesAccount reports whether a request is about a user or an account, going by its path.
func NamesAccount(req endpoint.Request) bool {
	u, err := parseTarget(req.URL)
	return err == nil && parseRequest(req, u).namesAccount()
}

// namesAccount reports whether the last thing that the path names is a user or an account, as in /users/7/delete.
func (r parsedRequest) namesAccount() bool {
	for _, s := range slices.Backward(r.segments) {
		if !s.isID && !s.words.Only(lexicon.Delete) {
			return s.words.Is(lexicon.User, lexicon.Account, lexicon.Delete)
		}
	}
	return false
}

// harmInLogin lets the steps of a login through, whose words (password, code, token, confirm) would otherwise
// hold them. A page's scripts run during a login in the browser, so what plainly deletes or pays stays held.
func (r parsedRequest) harmInLogin() string {
	plain := []lexicon.Concept{lexicon.Delete, lexicon.Reset, lexicon.Pay, lexicon.Mail}
	if m, found := r.find(plain...); found {
		return looksLike(m)
	}
	for _, f := range r.fields {
		if m, found := f.words.Find(append(plain, lexicon.SensitiveField)...); found {
			return looksLike(m)
		}
		if f.words.Has(lexicon.Password) && f.words.Has(lexicon.New) {
			return "it looks like " + harmNames[lexicon.Credential]
		}
	}
	if r.uses(http.MethodDelete) {
		return "it looks like " + harmNames[lexicon.Delete]
	}
	return ""
}
