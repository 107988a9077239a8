package crawl

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/password"
)

const ownPassword = "it asks for a password but names no account, so wrong ones could lock the signed-in user's"

// strongEnding has each kind of character that a new password may need.
const strongEnding = "-Xq7!"

var (
	accountName  = lexicon.MustPattern("login", "account_name")
	sureAccount  = lexicon.MustPattern("login", "sure_account")
	notAnAccount = lexicon.MustPattern("login", "not_an_account")
	signInWords  = lexicon.MustPattern("login", "sign_in_words")
)

// fieldKinds gives the kind of each of a form's controls, by name.
func (f *form) fieldKinds() map[string]string {
	kinds := map[string]string{}
	for _, c := range f.controls {
		kinds[c.name] = c.kind
		if c.kind == "image" {
			for _, name := range c.coordinates() {
				kinds[name] = c.kind
			}
		}
	}
	return kinds
}

func namesAccount(kind, name string, names *regexp.Regexp) bool {
	return kind == "email" || names.MatchString(name) && !notAnAccount.MatchString(name)
}

// madeUp reports whether the scan chose the value of one of the form's fields. f may be nil.
func (f *form) madeUp(name string) bool {
	return f != nil && slices.ContainsFunc(f.controls, func(c *control) bool { return c.name == name && c.filled != "" })
}

// withoutAccounts makes a request that holds a password name no account that
// could exist, since every probe of it is a failed login. f is nil for a
// request that no form describes.
func (v Visit) withoutAccounts(f *form, marker string) Visit {
	var kinds map[string]string
	if f != nil {
		kinds = f.fieldKinds()
	}
	if v.Control.KeepsLogin {
		// The empty fields are those of the password, and of names that the account does not have.
		v.Inputs = slices.DeleteFunc(v.Inputs, func(in endpoint.Input) bool { return kinds[in.Field()] == "hidden" && v.Value(in) == "" })
		return v
	}
	isPassword := func(in endpoint.Input) bool { return password.IsField(kinds[in.Field()], in.Field()) }
	if !slices.ContainsFunc(v.Inputs, isPassword) {
		return v
	}
	isSure := func(in endpoint.Input) bool {
		return !isPassword(in) && namesAccount(kinds[in.Field()], in.Field(), sureAccount)
	}
	hasSure, hasAccount := slices.ContainsFunc(v.Inputs, isSure), false
	v.SignIn = true
	v.Control.Registers = hasSure && !gate.SignsIn(v.Request()) && lexicon.ReadName(v.Label+" "+v.Path()).Has(lexicon.Register)
	secret, name := marker, marker
	if v.Control.Registers {
		secret, name = marker+strongEnding, marker+endpoint.Unique
	}
	var inputs []endpoint.Input
	for _, in := range v.Inputs {
		kind := kinds[in.Field()]
		typed := slices.Contains([]string{"text", "email", "tel", "number", "search"}, kind)
		account := namesAccount(kind, in.Field(), accountName)
		switch {
		case kind == "submit" || kind == "image" || kind == "checkbox":
			continue
		case isPassword(in):
			v.Template = v.Set(in, secret)
			v.Passwords = append(v.Passwords, in)
		case isSure(in) || !hasSure && (typed || account):
			hasAccount = hasAccount || account || hasSure || signInWords.MatchString(v.Label+" "+v.Path())
			v.Template = v.Set(in, accountFor(kind, in.Name, v.Value(in), name))
			v.Accounts = append(v.Accounts, in)
		case (typed || account) && !f.madeUp(in.Field()):
			v.Template = v.Set(in, accountFor(kind, in.Name, v.Value(in), marker))
		}
		inputs = append(inputs, in)
	}
	v.Inputs = inputs
	// Several passwords are a change of password, which the write policy judges.
	if len(v.Passwords) == 1 && !hasAccount {
		v.Refusal = cmp.Or(v.Refusal, ownPassword)
	}
	return v
}

func accountFor(kind, name, value, marker string) string {
	if kind == "email" || emailName.MatchString(name) || strings.Contains(value, "@") {
		return fill("email", "", marker)
	}
	return marker
}
