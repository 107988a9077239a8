package ssti_test

import (
	"html"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/injection/ssti"
)

// greeting is a template engine that knows only multiplication.
func greeting(evaluates bool) http.HandlerFunc {
	product := regexp.MustCompile(`\{\{(\d+)\*(\d+)\}\}`)
	return func(w http.ResponseWriter, r *http.Request) {
		name := r.FormValue("name")
		if m := product.FindStringSubmatch(name); m != nil && evaluates {
			left, _ := strconv.Atoi(m[1])
			right, _ := strconv.Atoi(m[2])
			name = strings.Replace(name, m[0], strconv.Itoa(left*right), 1)
		}
		checktest.HTML(w, "<p>Hello, "+html.EscapeString(name))
	}
}

func TestEvaluatedTemplate(t *testing.T) {
	checktest.Verify(t, checktest.Case{
		Check: ssti.Injection(), Path: "/hello?name=Ann", Flawed: greeting(true), Sound: greeting(false),
	})
}

// The engine fails on any syntax but its own, and the form that comes back holds the value either way.
func TestAFormShownAgainHidesNoEngineThatFailed(t *testing.T) {
	form := func(evaluates bool) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			checktest.HTML(w, `<input name="name" value="`+html.EscapeString(r.FormValue("name"))+`">`)
			if !strings.Contains(r.FormValue("name"), "{%") {
				greeting(evaluates)(w, r)
			}
		}
	}
	checktest.Verify(t, checktest.Case{Check: ssti.Injection(), Path: "/hello?name=Ann", Flawed: form(true), Sound: form(false)})
}
