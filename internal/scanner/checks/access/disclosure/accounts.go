package disclosure

import (
	"cmp"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/jsonscan"
)

var (
	loginName   = lexicon.MustPattern("checks", "account_login_member")
	mailName    = lexicon.MustPattern("checks", "account_mail_member")
	personName  = lexicon.MustPattern("checks", "person_member")
	people      = lexicon.MustPattern("checks", "account_holder")
	accounts    = lexicon.MustPattern("checks", "account_word")
	sampleName  = lexicon.MustPattern("checks", "sample_member")
	serviceName = lexicon.MustPattern("checks", "service_member")
	placeholder = lexicon.MustPattern("checks", "masked_value")
)

// certainty is how surely an object is an account of the application.
type certainty int

const (
	noAccount certainty = iota
	// byMail may also be a company's contact, and byLogin a login to another service.
	byMail
	byLogin
	// byPlace is said by the route, or by the member that holds the object.
	byPlace
)

// field is a sensitive member, with the value that tells whose record it is in.
type field struct {
	name, value, person string
	account             certainty
}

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
			if person, account := personOf(o, check.Page(e.Request.URL).Path()); account >= s.needs && !isSample(o) {
				found = append(found, field{m.Name, m.Text, person, account})
			}
		}
	}
	return found
}

// personOf gives the name or id of the account that an object is, or is a part of.
func personOf(o *jsonscan.Object, address string) (string, certainty) {
	named := func(names *regexp.Regexp) (jsonscan.Member, bool) {
		return o.Find(func(m jsonscan.Member) bool { return names.MatchString(m.Name) && m.Raw != "null" && m.Text != "" })
	}
	isOutermost := o.Parent == nil || o.Parent.Parent == nil && !o.Parent.Listed
	isIn := func(names *regexp.Regexp) bool {
		return names.MatchString(o.Name) || isOutermost && isAbout(address, names)
	}
	isPlaced := isIn(people)
	if _, isElsewhere := named(serviceName); isElsewhere && !isPlaced {
		return "", noAccount
	}
	login, hasLogin := named(loginName)
	mail, hasMail := named(mailName)
	other, hasOther := named(personName)
	switch person := cmp.Or(login.Text, mail.Text, other.Text); {
	case isPlaced && (hasLogin || hasMail || hasOther):
		return person, byPlace
	case hasLogin, hasMail && isIn(accounts):
		return person, byLogin
	case hasMail:
		return person, byMail
	case o.Parent != nil && o.Listed == o.Parent.Listed:
		return personOf(o.Parent, address)
	}
	return "", noAccount
}

// isAbout finds users in /users and /users/7, and not in /users/7/logins or /me/logins.
func isAbout(address string, names *regexp.Regexp) bool {
	folder, last := path.Split(strings.TrimSuffix(address, "/"))
	return names.MatchString(last) || names.MatchString(path.Base(folder)) && strings.HasSuffix(folder, "s/")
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
