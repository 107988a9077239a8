package crawl

import (
	"maps"
	"net/http"
	"slices"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/formtoken"
)

const tokenRefused = "it was turned away for its anti-forgery token"

// tokenFields names the hidden fields that hold an anti-forgery token, or state that is renewed as one is.
func (l link) tokenFields(state map[stateField]bool) []string {
	var names []string
	for _, c := range l.form.controls {
		isState := l.postsForm() && state[l.form.stateField(c)]
		isToken := c.kind == "hidden" && !c.isDisabled() &&
			(isState || formtoken.Is(c.name, c.Get("value")) || formtoken.Placeholders.MatchString(c.Get("value")))
		if isToken && len(names) < formtoken.MaxFields && !slices.Contains(names, c.name) {
			names = append(names, c.name)
		}
	}
	return names
}

// withTokens puts placeholders where a form that was found on from has its
// tokens. They are no inputs: varying one only gets the form turned away.
func (v Visit) withTokens(fields []string, from Visit) Visit {
	if len(fields) == 0 {
		return v
	}
	v.Token = &formtoken.Source{Page: from.URL, Fields: fields}
	if from.Token != nil {
		v.Token.Page = from.Token.Page
	}
	if v.Control.Form {
		v.Wizard = from.Wizard
	}
	var inputs []endpoint.Input
	for _, in := range v.Inputs {
		if i := slices.Index(fields, in.Field()); i >= 0 {
			v.Template = v.Set(in, formtoken.Placeholder(i))
		} else {
			inputs = append(inputs, in)
		}
	}
	v.Inputs = inputs
	return v
}

// withHeaderToken gives a call's anti-forgery header the token of a meta
// element of the page, if the page has one, and otherwise drops the header.
func (v Visit) withHeaderToken(meta string, from Visit) Visit {
	for _, name := range slices.Sorted(maps.Keys(v.Header)) {
		if !formtoken.IsHeader(name) {
			continue
		}
		v.Header = v.Header.Clone()
		source := formtoken.Source{Page: from.URL}
		if v.Token != nil {
			source = *v.Token
		}
		if meta == "" || from.Method != http.MethodGet || v.Method == http.MethodGet || len(source.Fields) >= formtoken.MaxFields {
			delete(v.Header, name)
			continue
		}
		v.Header[name] = []string{formtoken.Placeholder(len(source.Fields))}
		source.Fields = append(slices.Clip(source.Fields), meta)
		v.Token = &source
	}
	return v
}

func (v Visit) tokenPage() string {
	if v.Token == nil {
		return ""
	}
	return v.Token.Page
}

// refusedForToken recognises a submission that never reached the application's
// own code, because it wants a token that the scan could not supply. A call that was
// only read in a script may be forbidden because it is meant for another role.
func refusedForToken(visit Visit, resp *endpoint.Response) bool {
	hasToken := visit.Token != nil
	switch {
	case !hasToken && (visit.Method == http.MethodGet || resp.Status < http.StatusBadRequest):
		return false
	case resp.Status == formtoken.StatusExpired, hasToken && !visit.SignIn && !visit.InScript && resp.Status == http.StatusForbidden:
		return true
	default:
		return formtoken.IsRejection(resp.Body)
	}
}
