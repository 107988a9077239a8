package crawl

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/password"
)

const ownPassword = "it asks for a password but names no account, so wrong ones could lock the signed-in user's"

var (
	accountName  = lexicon.MustPattern("login", "account_name")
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

// withoutAccounts makes a request that holds a password name no account that
// could exist, since every probe of it is a failed login. kinds is nil for a
// request that no form describes.
func (v Visit) withoutAccounts(kinds map[string]string, marker string) Visit {
	isPassword := func(in endpoint.Input) bool { return password.IsField(kinds[in.Field()], in.Field()) }
	if !slices.ContainsFunc(v.Inputs, isPassword) {
		return v
	}
	v.SignIn = true
	passwords, namesAccount := 0, false
	var inputs []endpoint.Input
	for _, in := range v.Inputs {
		kind := kinds[in.Field()]
		typed := slices.Contains([]string{"text", "email", "tel", "number", "search"}, kind)
		account := kind == "email" || (accountName.MatchString(in.Field()) && !notAnAccount.MatchString(in.Field()))
		switch {
		case kind == "submit" || kind == "image" || kind == "checkbox":
			continue
		case isPassword(in):
			passwords++
			v.Template = v.Set(in, marker)
		case typed || account:
			namesAccount = namesAccount || account || signInWords.MatchString(v.Label+" "+v.Path())
			v.Template = v.Set(in, accountFor(kind, in.Name, v.Value(in), marker))
		}
		inputs = append(inputs, in)
	}
	v.Inputs = inputs
	// Several passwords are a change of password, which the write policy judges.
	if passwords == 1 && !namesAccount {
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
