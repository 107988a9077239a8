// Package placeholder fills the {{names}} in a request that a model wrote, or that a proof of business logic holds.
package placeholder

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/instructions"
)

const (
	// Token stands for a form's anti-forgery token.
	Token = "{{token}}"
	// Fresh names the value that is a new marker of the scan's.
	Fresh = "fresh"
	// Nth names the number of a repeated action, counted from 1.
	Nth = "nth"

	secretPrefix = "secret_"
	namePattern  = `[a-z][a-z0-9_]{0,47}`
)

var (
	written = regexp.MustCompile(`\{\{\s*(` + namePattern + `)\s*\}\}`)
	// encoded is how a template holds a placeholder, since no encoding alters it.
	encoded   = regexp.MustCompile(`ASSAY_(` + namePattern + `)_VALUE`)
	validName = regexp.MustCompile(`^` + namePattern + `$`)
	notInName = regexp.MustCompile(`[^a-z0-9]+`)
)

// Encode gives text with its placeholders as a template holds them.
func Encode(text string) string {
	return written.ReplaceAllString(text, "ASSAY_${1}_VALUE")
}

// Decode gives text with its placeholders as they are written.
func Decode(text string) string { return encoded.ReplaceAllString(text, "{{${1}}}") }

// CanSave reports whether a value may be saved under name.
func CanSave(name string) bool {
	return validName.MatchString(name) && name != Fresh && "{{"+name+"}}" != Token && !strings.HasPrefix(name, secretPrefix)
}

// SecretName names the placeholder of the i-th datum, which must be a secret one.
func SecretName(data []spec.Datum, i int) string {
	name := func(d spec.Datum) string {
		return fmt.Sprintf("%s%.32s", secretPrefix, notInName.ReplaceAllString(strings.ToLower(d.Name), "_"))
	}
	namesakes := 0
	for _, earlier := range data[:i] {
		if earlier.Secret && name(earlier) == name(data[i]) {
			namesakes++
		}
	}
	if namesakes == 0 {
		return name(data[i])
	}
	return fmt.Sprintf("%s_%d", name(data[i]), namesakes+1)
}

// Names lists those that a template holds, each once.
func Names(t endpoint.Template) []string {
	var names []string
	for _, m := range encoded.FindAllStringSubmatch(t.URL+" "+t.Body, -1) {
		if !slices.Contains(names, m[1]) {
			names = append(names, m[1])
		}
	}
	return names
}

// Value is what a placeholder stands for. Its text must need no encoding anywhere.
type Value struct {
	Text string
	// Number is set for one that JSON holds without quotes.
	Number bool
}

// Fill replaces a template's placeholders. A secret goes only into an input that
// its name fits, so that no page can talk a model into publishing one.
func Fill(t endpoint.Template, values map[string]Value, data []spec.Datum) (endpoint.Template, error) {
	for name, value := range values {
		placeholder := "ASSAY_" + name + "_VALUE"
		if value.Number {
			t.Body = strings.ReplaceAll(t.Body, `"`+placeholder+`"`, value.Text)
		}
		t.URL, t.Body = strings.ReplaceAll(t.URL, placeholder, value.Text), strings.ReplaceAll(t.Body, placeholder, value.Text)
		if t.Token != nil {
			source := *t.Token
			source.Page = strings.ReplaceAll(source.Page, placeholder, value.Text)
			t.Token = &source
		}
	}
	for _, in := range t.Parameters() {
		for i, datum := range data {
			if datum.Secret && t.Value(in) == "ASSAY_"+SecretName(data, i)+"_VALUE" && instructions.Fits(datum, in.Name) {
				t = t.Set(in, datum.Value)
			}
		}
	}
	if left := Names(t); len(left) > 0 && strings.HasPrefix(left[0], secretPrefix) {
		return t, fmt.Errorf("{{%s}} must be a secret from the instructions, and the whole value of a field that is named like it", left[0])
	} else if len(left) > 0 {
		return t, fmt.Errorf("{{%s}} has no value: only a step of a sequence can save one, for the steps after it", left[0])
	}
	return t, nil
}

// RouteOf gives the shape of a template's path, in which a placeholder is an id.
func RouteOf(t endpoint.Template) string {
	return pathshape.Of(encoded.ReplaceAllLiteralString(t.Path(), "1"))
}

// In reports whether a template's value holds a placeholder.
func In(value string) bool { return encoded.MatchString(value) }

// IsSecret reports whether a template's value is the placeholder of a secret.
func IsSecret(value string) bool { return strings.HasPrefix(value, "ASSAY_"+secretPrefix) }

// HoldsSecret reports whether a template has the placeholder of a secret anywhere.
func HoldsSecret(t endpoint.Template) bool {
	return slices.ContainsFunc(Names(t), func(name string) bool { return strings.HasPrefix(name, secretPrefix) })
}
