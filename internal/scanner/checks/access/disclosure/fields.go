package disclosure

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"assay/internal/scanner/check"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/jsonscan"
	"assay/internal/scanner/page/password"
	"assay/internal/scanner/redact"
)

// The techniques, which also name the variants of the advice.
const (
	passwords = "password"
	hashes    = "hash"
	tokens    = "token"
	personal  = "personal"
)

// sort is one sort of value that a reply should not hold.
type sort struct {
	name, what   string
	isCredential bool
	// holds judges a member of an account's record.
	holds func(jsonscan.Member) bool
}

// sorts are gravest first.
var sorts = []sort{
	{passwords, "a password in the clear", true, isPassword},
	{hashes, "a password's hash", true, isHash},
	{tokens, "a token or a key", true, isToken},
	{personal, "private data of a person", false, isPersonal},
}

var (
	accountName  = lexicon.MustPattern("checks", "account_member")
	personName   = lexicon.MustPattern("checks", "person_member")
	people       = lexicon.MustPattern("checks", "account_holder")
	sampleName   = lexicon.MustPattern("checks", "sample_member")
	serviceName  = lexicon.MustPattern("checks", "service_member")
	hashName     = lexicon.MustPattern("checks", "password_hash_member")
	tokenName    = lexicon.MustPattern("checks", "account_token_member")
	personalName = lexicon.MustPattern("checks", "personal_member")
	placeholder  = lexicon.MustPattern("checks", "masked_value")

	// cryptFormat matches the formats of crypt, PHC, Django, Werkzeug, LDAP and Spring.
	cryptFormat = regexp.MustCompile(`^(?:\{\w+\})?(?:\$(?:2[abxy]?|[156PHSy]|apr1|argon2(?:id?|d)|scrypt|pbkdf2[\w-]*|wp)\$|` +
		`(?:pbkdf2|scrypt|argon2|bcrypt)[\w:]*\$|\{S?(?:SHA\d*|MD5)\})[\w$./+=,:-]{20,}$`)
	// digest is MD5 or SHA, in hexadecimal with any salt, or the like in base64.
	digest = regexp.MustCompile(`^(?:[\w-]+[$:]){0,2}(?:[0-9a-fA-F]{32,128}|[A-Za-z0-9+/]{27,}={0,2})$`)
)

func isHash(m jsonscan.Member) bool {
	return cryptFormat.MatchString(m.Text) || (hashName.MatchString(m.Name) || password.IsName(m.Name)) && digest.MatchString(m.Text)
}

func isPassword(m jsonscan.Member) bool {
	const shortest = 4
	return m.IsString && len(m.Text) >= shortest && password.IsName(m.Name) && lexicon.ReadName(m.Name).Only(lexicon.Password, lexicon.User) &&
		!isHash(m) && !strings.Contains(m.Text, " ") && !strings.HasPrefix(m.Text, "!")
}

func isToken(m jsonscan.Member) bool {
	const shortest = 16
	return tokenName.MatchString(m.Name) && len(m.Text) >= shortest && (redact.LooksRandom(m.Text) || redact.Token.MatchString(m.Text))
}

func isPersonal(m jsonscan.Member) bool {
	const shortest = 3
	return personalName.MatchString(m.Name) && len(m.Text) >= shortest && strings.ContainsFunc(m.Text, unicode.IsDigit)
}

// field is a sensitive member, with the value that tells whose record it is in.
type field struct{ name, value, person string }

// in gives the members of this sort in the records of people. What the scan itself stored, and what is masked, do not count.
func (s sort) in(e check.Exchange) []field {
	if e.Reply.Status != http.StatusOK {
		return nil
	}
	var found []field
	for _, o := range e.Reply.Objects() {
		for _, m := range o.Members {
			if !s.holds(m) || placeholder.MatchString(m.Text) || gate.AnyMarker.MatchString(m.Text) || strings.Contains(e.Request.URL, m.Text) {
				continue
			}
			if person := personOf(o, check.Page(e.Request.URL).Route); person != "" && !isSample(o) {
				found = append(found, field{m.Name, m.Text, person})
			}
		}
	}
	return found
}

// personOf gives the name or id of the account that an object is, or is a part of. It gives "" for any other
// object, such as a saved login to another service.
func personOf(o *jsonscan.Object, route string) string {
	if o.Has(func(m jsonscan.Member) bool { return serviceName.MatchString(m.Name) }) && !people.MatchString(o.Name) && !people.MatchString(route) {
		return ""
	}
	if m, has := o.Find(func(m jsonscan.Member) bool { return accountName.MatchString(m.Name) && m.IsString }); has {
		return m.Text
	}
	isWrapped := o.Parent == nil || o.Parent.Parent == nil && !o.Parent.Listed
	if m, has := o.Find(func(m jsonscan.Member) bool { return personName.MatchString(m.Name) }); has &&
		(people.MatchString(o.Name) || isWrapped && people.MatchString(route)) {
		return m.Text
	}
	if o.Parent != nil && o.Listed == o.Parent.Listed {
		return personOf(o.Parent, route)
	}
	return ""
}

// isSample recognises the examples in an API's description.
func isSample(o *jsonscan.Object) bool {
	return o != nil && (sampleName.MatchString(o.Name) || isSample(o.Parent))
}

func countPeople(found []field) int {
	var names, values []string
	for _, f := range found {
		names, values = append(names, f.person), append(values, f.value)
	}
	// One value for all is a default, or a placeholder.
	return min(len(slices.Compact(slices.Sorted(slices.Values(names)))), len(slices.Compact(slices.Sorted(slices.Values(values)))))
}
