// Package redact removes secrets and personal data from text that will be shown: the
// credentials that a scan was given or earned, and the secrets that the target's pages supply.
package redact

import (
	"slices"
	"strings"
	"sync"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/endpoint/pathshape"
)

const (
	// A secret shorter than this would match other text too often to be removed.
	shortestSecret = 4
	// A secret shorter than this is removed only where it stands as a whole word.
	shortestEmbedded = 8

	maxRotatingNames  = 256
	maxRotatingValues = 64
)

// Redactor knows a scan's secrets. The zero value is ready, and it is safe for
// concurrent use.
type Redactor struct {
	mu    sync.RWMutex
	known map[string]bool
	forms []form
	// rotating holds the latest values of each secret that the target reissues.
	rotating map[string][][]form
	// passwords are those that ordinary text may hold too, and passwordFields the fields in which logins sent them.
	passwords, passwordFields []string
	memory                    memory
}

// New returns a Redactor that knows the given secrets.
func New(secrets ...string) *Redactor {
	r := &Redactor{}
	r.Add(secrets...)
	return r
}

// Add teaches r further secrets.
func (r *Redactor) Add(secrets ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.known == nil {
		r.known = map[string]bool{}
	}
	for _, secret := range secrets {
		if len(secret) >= shortestSecret && !r.known[secret] {
			r.known[secret] = true
			r.forms = append(r.forms, formsOf(secret)...)
		}
	}
}

// AddWords is Add for secrets of any length. It suits text that is known to
// hold them, since a very short one masks every word that is spelled the same.
func (r *Redactor) AddWords(secrets ...string) {
	r.Add(secrets...)
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, secret := range secrets {
		if secret != "" && !r.known[secret] {
			r.known[secret] = true
			r.forms = append(r.forms, form{text: secret, wholeWord: true})
		}
	}
}

// Rotate teaches r the newest value of a named secret. Only the latest values
// of a name are kept, since a target may issue one with every reply.
func (r *Redactor) Rotate(name, secret string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	values, named := r.rotating[name]
	if len(secret) < shortestEmbedded || (!named && len(r.rotating) >= maxRotatingNames) ||
		slices.ContainsFunc(values, func(forms []form) bool { return forms[0].text == secret }) {
		return
	}
	if r.rotating == nil {
		r.rotating = map[string][][]form{}
	}
	values = append(values, formsOf(secret))
	r.rotating[name] = values[max(0, len(values)-maxRotatingValues):]
}

func (r *Redactor) allForms() []form {
	r.mu.RLock()
	defer r.mu.RUnlock()
	forms := slices.Clip(r.forms)
	for _, values := range r.rotating {
		for _, value := range values {
			forms = append(forms, value...)
		}
	}
	return forms
}

// Text removes every secret, and masks personal data. Redact before cutting an excerpt: half a secret is not recognised.
func (r *Redactor) Text(text string) string {
	return maskPersonal(r.Replace(text, func(Withheld) string { return outcome.Redacted }))
}

// Name is for a route, or the name of an input. A secret of the target's becomes {id}, as any part of a route that varies.
func (r *Redactor) Name(text string) string {
	return r.Replace(text, func(Withheld) string { return pathshape.Variable })
}

// Secrets removes the scan's credentials and leaves the rest alone. It suits the user's own text.
func (r *Redactor) Secrets(text string) string {
	spans := r.find(text)
	r.mu.RLock()
	if len(r.passwords) > 0 {
		plain := unescape(text)
		for _, s := range r.passwordsIn(plain.text) {
			spans = append(spans, plain.source(s.span))
		}
	}
	r.mu.RUnlock()
	return rewrite(text, credentialsAt(spans), nil)
}

// IsPrivate reports whether text holds one of the scan's credentials, or personal data.
func (r *Redactor) IsPrivate(text string) bool {
	return len(r.find(text)) > 0 || maskPersonal(text) != text
}

// Withheld is one of the target's secrets in a text.
type Withheld struct {
	// Written is the value as the text spells it.
	Written, Value string
	Origin         Origin
	// Doubtful is set for a word or a short value that no reply has shown. The scan may have made it up to fill a form.
	Doubtful bool
}

// Replace puts what with gives in place of each of the target's secrets, and removes the scan's credentials.
func (r *Redactor) Replace(text string, with func(Withheld) string) string {
	cuts, plain := credentialsAt(r.find(text)), unescape(text)
	found := suppliedIn(plain.text)
	r.mu.RLock()
	for _, s := range merged(slices.Concat(found, r.memory.learnedIn(plain.text), r.memory.renamedIn(plain.text), r.passwordsIn(plain.text))) {
		at, value := plain.source(s.span), plain.text[s.start:s.end]
		if r.memory.spared[value] {
			continue
		}
		seen, known := r.memory.lookUp(value)
		if i := slices.Index(r.passwords, value); i >= 0 {
			seen, known = r.passwordSighting(i), true
		}
		cuts = append(cuts, cut{at, &Withheld{text[at.start:at.end], value, seen.Origin, !known && s.grade == inPlace}})
	}
	r.mu.RUnlock()
	return rewrite(text, cuts, with)
}

// cut is a part of a text to take out. withheld is nil for a credential.
type cut struct {
	span
	withheld *Withheld
}

func credentialsAt(spans []span) []cut {
	cuts := make([]cut, len(spans))
	for i, s := range spans {
		cuts[i].span = s
	}
	return cuts
}

// rewrite takes cuts that overlap for one credential.
func rewrite(text string, cuts []cut, with func(Withheld) string) string {
	if len(cuts) == 0 {
		return text
	}
	slices.SortFunc(cuts, func(a, b cut) int { return a.start - b.start })
	var out strings.Builder
	written := 0
	for i := 0; i < len(cuts); i++ {
		c := cuts[i]
		for ; i+1 < len(cuts) && cuts[i+1].start < c.end; i++ {
			c.end, c.withheld = max(c.end, cuts[i+1].end), nil
		}
		if out.WriteString(text[written:c.start]); c.withheld == nil {
			out.WriteString(outcome.Redacted)
		} else {
			out.WriteString(with(*c.withheld))
		}
		written = c.end
	}
	return out.String() + text[written:]
}

type span struct{ start, end int }

// find gives every place where a credential shows. Places may overlap.
func (r *Redactor) find(text string) []span {
	forms := r.allForms()
	if len(forms) == 0 {
		return nil
	}
	var spans []span
	for _, view := range viewsOf(text) {
		for _, f := range forms {
			for from := 0; ; {
				i := strings.Index(view.text[from:], f.text)
				if i < 0 {
					break
				}
				start, end := from+i, from+i+len(f.text)
				if !f.wholeWord || (!isWordByte(view.text, start-1) && !isWordByte(view.text, end)) {
					spans = append(spans, span{view.source(start), view.source(end)})
				}
				from = start + 1
			}
		}
	}
	return spans
}

func isWordByte(text string, i int) bool {
	if i < 0 || i >= len(text) {
		return false
	}
	return isAlphanumeric(text[i])
}
