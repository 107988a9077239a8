package redact

import (
	"slices"
	"strconv"
	"strings"
)

const mostPasswordFields = 16

// AddPassword teaches r a password that ordinary text may hold too, such as "admin". It is removed only
// where it stands as a password: as such a field's value, after a caption, or in a pair with its user's name.
func (r *Redactor) AddPassword(username, password string) {
	if password == "" {
		return
	}
	if username != "" {
		r.Add(username + ":" + password)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.passwords, password) {
		r.passwords = append(r.passwords, password)
	}
}

// NoteLogin teaches r the field in which a login's request sends such a password, whatever it is called.
// A user's name may be the same word, and comes first.
func (r *Redactor) NoteLogin(request string) {
	text, name := unescape(request).text, ""
	r.mu.Lock()
	defer r.mu.Unlock()
	for f := range fieldsIn(text) {
		if slices.Contains(r.passwords, text[f.start:f.end]) {
			if name = f.name; meaningOf(name) >= maybeSecret {
				break
			}
		}
	}
	if name != "" && !slices.Contains(r.passwordFields, name) && len(r.passwordFields) < mostPasswordFields {
		r.passwordFields = append(r.passwordFields, strings.Clone(name))
	}
}

// passwordSighting lets a replay fill in a password from its own logins. The caller holds r's lock.
func (r *Redactor) passwordSighting(i int) Sighting {
	return Sighting{Value: r.passwords[i], Origin: Origin{Label: "login " + strconv.Itoa(i+1)}}
}

// passwordsIn takes an unescaped text. The caller holds r's lock.
func (r *Redactor) passwordsIn(text string) []supplied {
	var found []supplied
	for _, password := range r.passwords {
		if !strings.Contains(text, password) {
			continue
		}
		// A probe may follow the value.
		standsAt := func(at int) bool {
			end := at + len(password)
			return strings.HasPrefix(text[at:], password) && !isWordByte(text, at-1) &&
				(!isWordByte(text, end) || strings.HasPrefix(text[end:], "assay"))
		}
		for f := range fieldsIn(text) {
			isWhole := f.end-f.start == len(password) || !f.loose && !strings.Contains(text[f.start:f.end], " ")
			if standsAt(f.start) && isWhole && (slices.Contains(r.passwordFields, f.name) || meaningOf(f.name) >= surelySecret) {
				found = append(found, supplied{span{f.start, f.start + len(password)}, f.name, distinct})
			}
		}
		for at := range len(text) {
			if text[at] != password[0] || !standsAt(at) {
				continue
			}
			caption, gap := captionOf(text, at)
			isLinked := strings.Contains(gap, ":") || strings.Contains(gap, "<td") || captionLink.MatchString(strings.Trim(gap, ` "'`))
			if isLinked && !strings.HasSuffix(gap, "/") && meaningOf(caption) == aPassword {
				found = append(found, supplied{span{at, at + len(password)}, caption, distinct})
			}
		}
	}
	return found
}
