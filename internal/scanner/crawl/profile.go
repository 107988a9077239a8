package crawl

import (
	"slices"

	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/formtoken"
	"assay/internal/scanner/page/password"
)

// maxKept leaves room for a form's tokens beside the fields that keep their values.
const maxKept = formtoken.MaxFields / 2

var (
	newPassword      = lexicon.MustPattern("login", "new_password")
	repeatedPassword = lexicon.MustPattern("login", "repeated_password")
)

// keepingLogin gives a profile form as a user sends it who changes neither password, name nor address. It gives nil for
// any other form, and for one that may want the present password: an empty one could count as a wrong one.
func (f *form) keepingLogin() *form {
	passwords := f.passwords()
	isNew := func(c *control) bool {
		return c.Get("autocomplete") == "new-password" || newPassword.MatchString(c.name)
	}
	// A page that fills the password in does not take an empty one to mean that it stays.
	mustBeSent := func(c *control) bool { return c.Has("required") || c.Get("value") != "" }
	switch {
	case len(passwords) == 0, len(passwords) > 2, slices.ContainsFunc(passwords, mustBeSent):
		return nil
	case !isNew(passwords[0]) && (len(passwords) == 1 || isNew(passwords[1]) || !repeatedPassword.MatchString(passwords[1].name)):
		return nil
	}
	var replaced []*control
	isProfile, hasOther := false, false
	for _, c := range f.controls {
		isText := slices.Contains(textKinds, c.kind)
		switch {
		case c.name == "" || c.isDisabled() || c.submits():
		case c.kind == password.InputType:
			replaced = append(replaced, hiddenField(c.name, ""))
		case (isText || c.kind == "hidden") && c.Get("value") != "" && namesAccount(c.kind, c.name, sureAccount):
			replaced, isProfile = append(replaced, renewedField(c.name)), isProfile || isText
		case isText && namesAccount(c.kind, c.name, sureAccount):
			// A made-up name or address could become the user's.
			replaced = append(replaced, hiddenField(c.name, ""))
		case isText:
			hasOther, isProfile = true, isProfile || c.Get("value")+string(c.text) != ""
		}
	}
	if !isProfile || !hasOther || len(replaced) > len(passwords)+maxKept {
		return nil
	}
	return f.with(replaced...)
}

// renewedField gives a field whose value the gate takes from the form's page. withTokens gives it its own placeholder.
func renewedField(name string) *control { return hiddenField(name, formtoken.Placeholder(0)) }
