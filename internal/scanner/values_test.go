package scanner

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// workingRequests gives the query and body with which each path is to be probed.
func workingRequests(t *testing.T, handler http.HandlerFunc) map[string]string {
	t.Helper()
	s := open(t, config(serve(t, handler)), nil)
	if err := runPhases(t, s, spec.Reconnaissance); err != nil {
		t.Fatal(err)
	}
	sent := map[string]string{}
	for _, route := range s.state.Routes {
		_, query, _ := strings.Cut(route.URL, "?")
		sent[route.Path()] = cmp.Or(sent[route.Path()], strings.ReplaceAll(query+route.Body, s.target.Marker, "~"))
	}
	return sent
}

func TestALookUpGetsAValueThatGivesResults(t *testing.T) {
	form := func(action, fields string) string {
		return `<form action=` + action + `>` + fields + `<button>Search</button></form>`
	}
	sent := workingRequests(t, func(w http.ResponseWriter, r *http.Request) {
		v, town := r.FormValue("v"), r.FormValue("town")
		found := map[string]bool{
			"/filter": (v == "" || v == "tulip") && (town == "" || town == "Ulm"), "/track": v == "ZX-40417",
			"/suggested": v == "fern", "/stock": r.FormValue("sku") == "q7", "/echo": false,
		}
		switch hit, isLookUp := found[r.URL.Path]; {
		case r.URL.Path == "/":
			writePage(w, `<a href=/parcels>.</a><a href=/items>.</a>`+form("/filter", "<input name=v><input name=town>")+
				form("/track method=post", "<input name=v>")+form("/stock", "<input name=sku>")+form("/echo", "<input name=v>")+
				form("/suggested", "<input name=v list=l><datalist id=l><option value=fern></datalist>")+
				`<form method=post action=/notes><input name=v><button>Add note</button></form>`)
		case r.URL.Path == "/parcels":
			writePage(w, "<p>Parcel ZX-40417 has left.</p>")
		case r.URL.Path == "/items":
			w.Header().Set("Content-Type", "application/json")
			_, _ = fmt.Fprint(w, `[{"sku": "q7"}]`)
		case hit:
			writePage(w, "<table><tr><th>V<th>Town<tr><td>tulip<td>Ulm</table>")
		case isLookUp:
			writePage(w, "<p>Nothing for "+html.EscapeString(v)+"</p>")
		default:
			http.NotFound(w, r)
		}
	})
	for path, want := range map[string]string{
		"/filter": "v=tulip&town=Ulm", "/track": "v=ZX-40417", "/suggested": "v=fern", "/stock": "sku=q7", "/echo": "v=~", "/notes": "v=~",
	} {
		if sent[path] != want {
			t.Errorf("%s is probed with %q, want %q", path, sent[path], want)
		}
	}
}

func TestOnlyALookUpGetsAListedValue(t *testing.T) {
	forms := map[string]string{
		"/a": "><input name=v><button>Stamp", "/b": "><input name=v><button>Print badge", "/c": "><input name=v><button>Go",
		"/d": "><input type=search name=v><button>Hand over", "/e": "><input name=v><button>Show parcel",
		"/f": " role=search><input name=v><button>Go",
	}
	sent := workingRequests(t, func(w http.ResponseWriter, r *http.Request) {
		switch v := r.FormValue("v"); {
		case r.URL.Path == "/":
			page := "<table><tr><th>V<th><b>1</b> Weight<tr><td><a href=#>Add parcel</a><tr><td>ZX-40417</table>"
			for path, form := range forms {
				page += "<form action=" + path + form + "</button></form>"
			}
			writePage(w, page)
		case v == "ZX-40417":
			writePage(w, "<h2>Parcel</h2><p>Ulm</p><p>Two kilos</p>")
		case v == "Weight" || strings.HasPrefix(v, "Add"):
			t.Errorf("%q is taken for a listed value", v)
		default:
			writePage(w, "<p>Unknown</p>")
		}
	})
	for path, form := range forms {
		if got, want := sent[path] == "v=ZX-40417", path >= "/e"; got != want {
			t.Errorf("%s is probed with %q", form, sent[path])
		}
	}
}

func TestARefusedFieldGetsOtherValues(t *testing.T) {
	forms := map[string]struct{ rule, refusal string }{
		"/example": {`^[A-Z]{2}-\d{4}$`, `<p><input name=a></p><p><input name=v><span class=error>Esimerkiksi AB-1234.</span></p>`},
		"/mask":    {`^\d\d\.\d\d\.\d{4}$`, `<input name=a><input name=v aria-invalid=true aria-describedby=h><i id=h>TT.MM.JJJJ</i>`},
		"/length":  {`^.{30,}$`, `<input name=a><div class=has-error><input name=v> Vähintään 30 merkkiä</div>`},
		"/choice":  {`^north$`, `<input name=a><input name=v><b class=error>Valitse: north, south</b>`},
		"/marked":  {`^\d+$`, `<input name=a><input name=v class=is-invalid>`},
		"/never":   {`^never$`, `<input name=a><input name=v class=is-invalid>`},
	}
	sent := workingRequests(t, func(w http.ResponseWriter, r *http.Request) {
		var note struct{ Text, Due string }
		switch form, isForm := forms[r.URL.Path]; {
		case r.URL.Path == "/":
			page := `<script>fetch("/api/notes", {method: "POST", headers: {"Content-Type": "application/json"}, ` +
				`body: JSON.stringify({text})})</script>`
			for path := range forms {
				page += `<form method=post action=` + path + `><input name=a><input name=v><button>Search</button></form>`
			}
			writePage(w, page)
		case isForm && !regexp.MustCompile(form.rule).MatchString(r.FormValue("v")):
			writePage(w, form.refusal)
		case isForm:
			writePage(w, "<p>Done</p>")
		case json.NewDecoder(r.Body).Decode(&note) != nil:
			http.NotFound(w, r)
		case len(note.Due) != len("2020-01-15") || note.Due[4] != '-':
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusBadRequest)
			_, _ = fmt.Fprintf(w, `{"due": [%q]}`, map[bool]string{true: "Required.", false: "Use YYYY-MM-DD."}[note.Due == ""])
		}
	})
	for path, want := range map[string]string{
		"/example": "a=~&v=AB-1234", "/mask": "a=~&v=10.10.2020", "/length": "a=~&v=~" + strings.Repeat("x", 19), "/choice": "a=~&v=north",
		"/marked": "a=~&v=12345", "/never": "a=~&v=~", "/api/notes": `{"due":"2020-10-10","text":"~"}`,
	} {
		if sent[path] != want {
			t.Errorf("%s is probed with %q, want %q", path, sent[path], want)
		}
	}
}

// The form wants a number in its second field, and a title that it has not had. It puts a notice above both.
func TestATitleKeepsItsMarkerAndIsMadeUnique(t *testing.T) {
	for _, writes := range []spec.Writes{spec.WritesCareful, spec.WritesAll} {
		t.Run(string(writes), func(t *testing.T) {
			t.Parallel()
			var titles sync.Map
			form := func(notice, onTitle, onShelf string) string {
				return `<h1>Notes</h1><form method=post action=/comments>` + notice + `<div><input name=title>` + onTitle +
					`</div><div><input name=shelf>` + onShelf + `</div><button>Add comment</button></form>`
			}
			const mark = `<p class=error>Korjaa</p>`
			cfg := config(serve(t, func(w http.ResponseWriter, r *http.Request) {
				title := r.PostFormValue("title")
				if r.Method != http.MethodPost {
					writePage(w, form("", "", "")+`<a href="/?q=1">Find</a>`)
				} else if strings.Trim(r.PostFormValue("shelf"), "0123456789") != "" {
					writePage(w, form(mark, "", mark))
				} else if _, taken := titles.LoadOrStore(title, true); taken || len(title) > 30 && writes == spec.WritesCareful {
					writePage(w, form("", mark, ""))
				} else {
					http.Redirect(w, r, "/", http.StatusSeeOther)
				}
			}))
			cfg.Writes = writes
			s := scan(t, cfg)
			got := resultOf(t, s, "title", "sql_injection")
			if _, stored := titles.Load("12345"); stored || got.Status == outcome.InputRefused {
				t.Errorf("a title had no marker: %v; %+v", stored, got)
			}
			wantComplete(t, s)
		})
	}
}
