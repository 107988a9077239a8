// Package redact removes secrets and personal data from text that will be shown.
package redact

import (
	"slices"
	"strings"
	"sync"

	"assay/internal/scanmodel/outcome"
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

// Text removes every known secret, and masks personal data. Redact before
// cutting an excerpt: half a secret is not recognised.
func (r *Redactor) Text(text string) string { return maskPersonal(r.Secrets(text)) }

// Secrets removes every known secret and leaves the rest alone.
func (r *Redactor) Secrets(text string) string {
	spans := r.find(text)
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var out strings.Builder
	written := 0
	for _, s := range spans {
		if s.start >= written {
			out.WriteString(text[written:s.start])
			out.WriteString(outcome.Redacted)
		}
		written = max(written, s.end)
	}
	return out.String() + text[written:]
}

type span struct{ start, end int }

// find gives every place where a secret shows. Places may overlap.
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
	c := text[i]
	return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z')
}
