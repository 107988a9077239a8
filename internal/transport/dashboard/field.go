package dashboard

import (
	"html/template"
	"net/http"
	"slices"
	"strings"

	"assay/internal/domain/account"
	"assay/internal/domain/report/names"
)

// Field is a labelled control, drawn by {{template "field" ($.Field "name" "Label" | hint "…")}}.
// It is named as the service names it, so that a refusal shows beside it.
type Field struct {
	Name, Label, Hint, Placeholder, Autocomplete, Error string
	// Kind is an input's type, or textarea. A field with Options is a select, or for checkboxes one box each.
	Kind     string
	Options  []Option
	Required bool
	// Secret marks a text that, like a password, is never sent back.
	Secret bool
	// Stored marks a secret that the service has, and keeps if the field is left empty.
	Stored bool

	values []string
	// typed is set when the values come from the request, and so go before any preset.
	typed bool
}

// Option is a choice of a field.
type Option struct{ Value, Text string }

// Field begins a control, with what the request had in it.
func (v view) Field(name, label string) Field {
	f, r := Field{Name: name, Label: label, Kind: "text"}, v.call.request
	if r.Method != http.MethodPost {
		f.values, f.typed = r.URL.Query()[name], r.URL.Query().Has(name)
	} else if v.call.refusal != nil && v.call.refusal != account.ErrChanged { // which shows what is there now
		// An empty checkbox is not posted, so each has a hidden field that says it was there.
		f.values, f.typed = r.PostForm[name], r.PostForm.Has(name) || slices.Contains(r.PostForm["boxes"], name)
	}
	if field := (labelled{name, label}); v.call.refusal != nil && label != "" && !slices.Contains(v.call.fields, field) {
		v.call.fields = append(v.call.fields, field)
	}
	if refusal := v.Refusal(); refusal != nil && refusal.Field == name {
		f.Error = refusal.Reason
	}
	return f
}

// Value is never a secret's.
func (f Field) Value() string {
	if len(f.values) == 0 || f.Kind == "password" || f.Secret {
		return ""
	}
	return f.values[0]
}

// Has reports whether an option is chosen.
func (f Field) Has(value string) bool { return slices.Contains(f.values, value) }

// fieldSteps are the template functions that complete a Field.
var fieldSteps = template.FuncMap{
	"hint":         func(hint string, f Field) Field { f.Hint = hint; return f },
	"placeholder":  func(example string, f Field) Field { f.Placeholder = example; return f },
	"autocomplete": func(token string, f Field) Field { f.Autocomplete = token; return f },
	"kind":         func(kind string, f Field) Field { f.Kind = kind; return f },
	"secret":       func(f Field) Field { f.Secret = true; return f },
	"required":     func(f Field) Field { f.Required = true; return f },
	// preset takes a text, a number, true for a ticked box, or a list. It gives way to what was typed.
	"preset": func(value any, f Field) Field {
		if !f.typed {
			f.values = textsOf(value)
		}
		return f
	},
	// choices takes "value=Text|value=Text"; a value alone is its own text, in words.
	"choices": func(list string, f Field) Field {
		for choice := range strings.SplitSeq(list, "|") {
			value, text, named := strings.Cut(choice, "=")
			if !named {
				text = names.Of(value)
			}
			f.Options = append(f.Options, Option{value, text})
		}
		return f
	},
	"options": func(options []Option, f Field) Field { f.Options = append(f.Options, options...); return f },
}
