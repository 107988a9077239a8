package scanner

import (
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"assay/internal/scanmodel/spec"
)

func TestTheWritesThatOptionsDescribesAreSentAsThePolicyAllows(t *testing.T) {
	var mu sync.Mutex
	var sent []string
	s := open(t, config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		var note struct{ Title string }
		if r.Method != http.MethodGet && (r.Method == http.MethodOptions || json.NewDecoder(r.Body).Decode(&note) == nil && note.Title != "") {
			sent = append(sent, r.Method+" "+r.URL.Path)
		}
		write := map[string]string{"/notes/": "POST", "/servers/": "POST", "/notes/1/": "PUT", "/notes/2/": "PUT", "/notes/3/": "PUT"}[r.URL.Path]
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Allow", strings.TrimSuffix("GET, OPTIONS, "+write, ", "))
		switch {
		case r.URL.Path == "/":
			_, _ = io.WriteString(w, `{"notes": "/notes/", "servers": "/servers/", "latest": ["/notes/1/", "/notes/2/"]}`)
		case write == "":
			http.NotFound(w, r)
		case r.Method == http.MethodOptions:
			_, _ = io.WriteString(w, `{"actions": {"`+write+`": {"title": {"type": "string", "required": true}}}}`)
		case r.Method == http.MethodPost:
			w.WriteHeader(http.StatusCreated)
			_ = json.NewEncoder(w).Encode(map[string]string{"id": "3", "title": note.Title})
		default:
			_, _ = io.WriteString(w, `{}`)
		}
	})), nil)
	if err := runPhases(t, s, spec.Reconnaissance); err != nil {
		t.Fatal(err)
	}
	want := []string{"OPTIONS /notes/", "OPTIONS /notes/1/", "OPTIONS /servers/", "POST /notes/", "PUT /notes/3/"}
	if slices.Sort(sent); !slices.Equal(slices.Compact(sent), want) {
		t.Errorf("sent %q", sent)
	}
}
