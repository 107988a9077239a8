package crawl

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"assay/internal/scanmodel/spec"
)

func TestOnlyAHiddenValueThatChangesIsState(t *testing.T) {
	reads := 1000
	r := newRig(t, spec.WritesCareful, func(w http.ResponseWriter, req *http.Request) {
		reads++
		form := func(action, method, hidden string) {
			fmt.Fprintf(w, `<form action=%s method=%s>%s<input name=q><button>Search</button></form>`, action, method,
				strings.ReplaceAll(hidden, "N", fmt.Sprint(reads)))
		}
		switch req.URL.Path {
		case "/":
			form("/rows", "post", `<input type=hidden name=row value=aN>`)
			form("/rows", "post", `<input type=hidden name=row value=bN>`)
			form("/get", "get", `<input type=hidden name=at value=N>`)
			fallthrough
		case "/view":
			form("/view", "post", `<input type=hidden name=v value=N:N><input type=hidden name=shelf value=2024>`)
		case "/rows", "/get":
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	})
	got := strings.Join(tested(r.crawl(t)), "\n")
	if !strings.Contains(got, "POST /view v=ASSAY_FORM_TOKEN_1&shelf=2024&") || strings.Count(got, "/view") != 1 ||
		strings.Count(got, "ASSAY_FORM_TOKEN") != 1 || !strings.Contains(got, "/rows") || !strings.Contains(got, "/get") {
		t.Errorf("tested:\n%s", got)
	}
}

func TestAPageWithNoOpaqueHiddenValueIsReadOnce(t *testing.T) {
	r := newRig(t, spec.WritesCareful, pages(map[string]string{"/": `<a href=/items/1234>.</a>`, "/items/1234": `<form method=post>
		<input type=hidden name=id value=1234><input type=hidden name=do value=save><input type=hidden name=csrf value=0123456789></form>`}))
	r.Shallow = true
	if r.crawl(t); len(r.sent("GET /items/1234")) != 1 {
		t.Errorf("sent %q", r.log)
	}
}
