package scan

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/platform/problem"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// unmasker lays what an edit gives over what is stored. A text that comes back as it was shown stands for the stored one.
type unmasker struct {
	hide masker
	// restored has the stored lines of the instructions that came back masked.
	restored []string
	err      error
}

func (u *unmasker) refuseMask(field, given string, masks ...string) {
	for _, each := range masks {
		if strings.Contains(given, each) {
			u.err = cmp.Or(u.err, error(problem.Invalid(field,
				"has %s, which stands for a secret, in a line that was changed: leave the line as it was, or write it in full", each)))
		}
	}
}

func (u *unmasker) text(field, given, old string, show func(string) string) string {
	if given == "" || given == show(old) {
		return old
	}
	u.refuseMask(field, given, outcome.Redacted)
	return given
}

func (u *unmasker) address(field, given, old string) string {
	if given != u.hide.address(old) {
		u.refuseMask(field, given, mask)
	}
	return u.text(field, given, old, u.hide.address)
}

// lines gives nil for nil. Stored lines that look alike are taken in their order.
func (u *unmasker) lines(field string, given, old []string) []string {
	lines, unused := slices.Clone(given), map[string][]string{}
	for _, line := range old {
		shown := strings.TrimSpace(u.hide(line))
		unused[shown] = append(unused[shown], line)
	}
	for i, line := range lines {
		if shown := strings.TrimSpace(line); strings.Contains(line, outcome.Redacted) && len(unused[shown]) > 0 {
			lines[i], unused[shown] = unused[shown][0], unused[shown][1:]
		} else {
			u.refuseMask(field, line, outcome.Redacted)
		}
	}
	return lines
}

func (u *unmasker) instructions(given, old string) string {
	if given == u.hide(old) {
		return old
	}
	typed := strings.Split(given, "\n")
	lines := u.lines("instructions", typed, strings.Split(old, "\n"))
	for i, line := range lines {
		if line != typed[i] {
			u.restored = append(u.restored, line)
		}
	}
	return strings.Join(lines, "\n")
}

// checkStillMasked refuses an edit after which a secret would show, as when the heading that marked it is gone.
func (u *unmasker) checkStillMasked(after masker) error {
	return refuseIf(slices.ContainsFunc(u.restored, func(line string) bool { return u.hide(after(line)) != after(line) }), "instructions",
		"would no longer mark a stored secret as one: remove its line, or write it in full")
}

// sameType reports whether an edit of a login keeps what it leaves out.
func sameType(given spec.Authentication, old *spec.Authentication) bool {
	kind, err := problem.Choose("", given.Type, "", spec.AuthTypes)
	return old != nil && err == nil && (kind == "" || kind == old.Type)
}

func (u *unmasker) login(field string, given spec.Authentication, old *spec.Authentication) spec.Authentication {
	if old == nil {
		old = &spec.Authentication{}
	}
	var a spec.Authentication
	if sameType(given, old) {
		a = *old
	}
	a.Type, a.Token, a.Name, a.Value = cmp.Or(given.Type, a.Type), cmp.Or(given.Token, a.Token), cmp.Or(given.Name, a.Name),
		cmp.Or(given.Value, a.Value)
	a.Username, a.Password = cmp.Or(given.Username, a.Username), cmp.Or(given.Password, a.Password)
	a.TOTPSecret, a.TokenPath = cmp.Or(given.TOTPSecret, a.TOTPSecret), cmp.Or(given.TokenPath, a.TokenPath)
	a.ClientID, a.ClientSecret = cmp.Or(given.ClientID, a.ClientID), cmp.Or(given.ClientSecret, a.ClientSecret)
	a.Scope, a.Audience = cmp.Or(given.Scope, a.Scope), cmp.Or(given.Audience, a.Audience)
	a.RefreshToken = cmp.Or(given.RefreshToken, a.RefreshToken)
	a.LoginURL = u.address(field+".login_url", given.LoginURL, a.LoginURL)
	a.TokenURL = u.address(field+".token_url", given.TokenURL, a.TokenURL)
	replace(&a.Steps, given.Steps)
	replace(&a.LoginOrigins, given.LoginOrigins)
	if len(given.Body) > 0 {
		a.Body = given.Body
	}
	return a
}

func (u *unmasker) description(given spec.APIDescription, old *spec.APIDescription) spec.APIDescription {
	if old == nil {
		return given
	}
	if given.URL != "" {
		given.URL = u.address("api_description.url", given.URL, old.URL)
	} else if given.Content == nil {
		given.URL, given.Content = old.URL, old.Content
	}
	// An environment's secrets go wherever its collection puts them, so they stay only with that.
	if given.Environment == nil && given.URL == old.URL && string(given.Content) == string(old.Content) {
		given.Environment = old.Environment
	}
	return given
}
