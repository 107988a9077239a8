package signin

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"assay/internal/scanmodel/scope"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/password"
)

var (
	userHint        = lexicon.MustPattern("login", "user_hint")
	codeHint        = lexicon.MustPattern("login", "code_hint")
	anyCodeHint     = lexicon.MustPattern("login", "any_code_hint")
	notLogin        = lexicon.MustPattern("login", "not_login")
	cancelWording   = lexicon.MustPattern("login", "backing_out")
	continueWording = lexicon.MustPattern("login", "going_on")
)

type field struct {
	name, value, kind string
	// hint holds the attributes that say what it is for, and label a button's text.
	hint, label string
	checked     bool
	// honeypot marks a trap for robots, which a person leaves empty.
	honeypot bool
}

func (f field) takesText() bool {
	return !f.honeypot && slices.Contains([]string{"text", "email", "tel", "number"}, f.kind)
}

func (f field) isPassword() bool { return f.kind == password.InputType }

func (f field) submits() bool { return f.kind == "submit" || f.kind == "image" }

type form struct {
	page           *url.URL
	method, action string
	multipart      bool
	hint           string
	fields         []field
}

// all gives the named fields that pass test, to be changed in place.
func (f *form) all(test func(field) bool) []*field {
	var found []*field
	for i, candidate := range f.fields {
		if candidate.name != "" && test(candidate) {
			found = append(found, &f.fields[i])
		}
	}
	return found
}

// button gives the button that leads on, or a field with no name.
func (f *form) button() field {
	buttons := slices.DeleteFunc(slices.Clone(f.fields), func(b field) bool { return !b.submits() || cancelWording.MatchString(b.label) })
	if len(buttons) == 0 {
		return field{}
	}
	leadsOn := func(b field) bool { return loginWording.MatchString(b.label) || continueWording.MatchString(b.label) }
	return buttons[max(0, slices.IndexFunc(buttons, leadsOn))]
}

func (f *form) mentionsLogin() bool { return loginWording.MatchString(f.hint + " " + f.button().label) }

func (f *form) isForSomethingElse() bool {
	return !f.mentionsLogin() && notLogin.MatchString(f.hint+" "+f.button().label)
}

func (f *form) asksPassword() bool {
	return len(f.all(field.isPassword)) == 1 && !f.isForSomethingElse()
}

// userField gives nil for a form that asks for no name.
func (f *form) userField() *field {
	texts := f.all(field.takesText)
	// Of several, the name stands nearest above the password.
	var user *field
	for i := range f.fields {
		candidate := &f.fields[i]
		if candidate.isPassword() && user != nil {
			break
		}
		if slices.Contains(texts, candidate) && (candidate.kind == "email" || userHint.MatchString(candidate.hint)) {
			user = candidate
		}
	}
	if user == nil && len(texts) > 0 && f.asksPassword() {
		return texts[0]
	}
	return user
}

// asksNameOnly recognises the first page of a login that asks for the password on a second.
func (f *form) asksNameOnly() bool {
	leadsOn := f.mentionsLogin() || continueWording.MatchString(f.button().label) || loginWording.MatchString(f.page.Path)
	return leadsOn && len(f.all(field.takesText)) == 1 && len(f.all(field.isPassword)) == 0 && f.userField() != nil && !f.isForSomethingElse()
}

// codeField gives the field for a one-time code, or nil. With loose, any lone field for a code will do.
func (f *form) codeField(loose bool) *field {
	typed := f.all(func(c field) bool { return c.takesText() || c.isPassword() })
	for _, candidate := range typed {
		if codeHint.MatchString(candidate.hint) || (loose && len(typed) == 1 && anyCodeHint.MatchString(candidate.name)) {
			return candidate
		}
	}
	return nil
}

// needsNoTyping recognises a form that a script submits, or that only asks for consent.
func (f *form) needsNoTyping() bool {
	typed := f.all(func(c field) bool { return c.takesText() || c.isPassword() || c.kind == "textarea" })
	return len(typed) == 0 && !cancelWording.MatchString(f.hint)
}

// carriesAssertion recognises the form by which one party of a single sign-on hands over to the other.
func (f *form) carriesAssertion() bool {
	names := []string{"SAMLRequest", "SAMLResponse", "id_token", "wresult", "state"}
	return len(f.all(func(c field) bool { return c.kind == "hidden" && slices.Contains(names, c.name) })) > 0
}

// submission gives what a browser would send.
func (f *form) submission() (entries endpoint.Submission) {
	for _, c := range f.fields {
		switch {
		case c.name == "" || c.submits() || c.kind == "button" || c.kind == "reset" || c.kind == "file":
		case c.kind != "checkbox" && c.kind != "radio":
			entries = append(entries, endpoint.Entry{Name: c.name, Value: c.value})
		case c.checked:
			entries = append(entries, endpoint.Entry{Name: c.name, Value: cmp.Or(c.value, "on")})
		}
	}
	if b := f.button(); b.name != "" {
		entries = append(entries, endpoint.Entry{Name: b.name, Value: b.value})
	}
	return entries
}

func (f *form) request() endpoint.Request {
	req := endpoint.Request{Method: f.method, URL: f.action, Header: http.Header{"Referer": {f.page.String()}}}
	contentType, encoded := endpoint.FormType, f.submission().URLEncoded()
	if f.method == http.MethodGet {
		req.URL, _, _ = strings.Cut(req.URL, "?")
		req.URL += "?" + encoded
		return req
	}
	if f.multipart {
		contentType, encoded = endpoint.MultipartType, f.submission().Multipart()
	}
	req.Header.Set("Origin", scope.Origin(f.page))
	req.Header.Set("Content-Type", contentType)
	req.Body = []byte(encoded)
	return req
}
