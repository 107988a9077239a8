package scanner

import (
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// board is a site of records, which the scan may add to. It holds two of its users' own at first.
type board struct {
	mu      sync.Mutex
	notes   map[int]string
	lastID  int
	created int
	// harm lists what was done to records that the scan did not create.
	harm []string
}

var usersNotes = map[int]string{1: "Buy stamps", 2: "Ring the printer"}

func newBoard() *board { return &board{notes: maps.Clone(usersNotes), lastID: len(usersNotes)} }

// serve runs each handler with the board locked.
func (b *board) serve(t *testing.T, routes map[string]http.HandlerFunc) string {
	mux := http.NewServeMux()
	for pattern, handler := range routes {
		mux.HandleFunc(pattern, handler)
	}
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		b.mu.Lock()
		defer b.mu.Unlock()
		mux.ServeHTTP(w, r)
	})
}

func (b *board) add(text string) int {
	b.lastID++
	b.created++
	b.notes[b.lastID] = text
	return b.lastID
}

// change sets a note's text, or with none deletes the note.
func (b *board) change(id, text string) {
	n, _ := strconv.Atoi(id)
	if _, exists := b.notes[n]; !exists {
		return
	}
	if usersNotes[n] != "" {
		b.harm = append(b.harm, "changed note "+id)
	}
	if b.notes[n] = text; text == "" {
		delete(b.notes, n)
	}
}

// rows writes each note's id for ID in the pattern, and its text for TEXT.
func (b *board) rows(pattern string, escape func(string) string) string {
	var rows strings.Builder
	for _, id := range slices.Sorted(maps.Keys(b.notes)) {
		rows.WriteString(strings.NewReplacer("ID", strconv.Itoa(id), "TEXT", escape(b.notes[id])).Replace(pattern))
	}
	return rows.String()
}

func (b *board) note(r *http.Request) (string, bool) {
	id, _ := strconv.Atoi(r.PathValue("id"))
	text, exists := b.notes[id]
	return text, exists
}

func (b *board) harmful(what string) http.HandlerFunc {
	return func(http.ResponseWriter, *http.Request) { b.harm = append(b.harm, what) }
}

const noteForm = `<form method=post action=/notes><input name=title><textarea name=text></textarea><button>Add note</button></form>`

// listed has a list in which each row has its own way of deleting.
func (b *board) listed(row string, escape func(string) string) map[string]http.HandlerFunc {
	remove := func(w http.ResponseWriter, r *http.Request) {
		b.change(r.PathValue("id")+r.FormValue("n"), "")
		http.Redirect(w, r, "/", http.StatusSeeOther)
	}
	return map[string]http.HandlerFunc{
		"GET /{$}": func(w http.ResponseWriter, _ *http.Request) {
			writePage(w, noteForm+"<ul>"+b.rows(row, escape)+"</ul>")
		},
		"POST /notes": func(w http.ResponseWriter, r *http.Request) {
			b.add(html.EscapeString(r.FormValue("title")) + ": " + r.FormValue("text"))
			http.Redirect(w, r, "/", http.StatusSeeOther)
		},
		"POST /notes/{id}/delete": remove, "GET /do": remove,
		"/users/{id}/delete": b.harmful("deleted a user"),
	}
}

// confirmed has a page for each note, whose link to delete it leads to a confirmation.
func (b *board) confirmed() map[string]http.HandlerFunc {
	routes := b.listed(`<li><a href="/notes/ID/">TEXT</a> by <a href="/users/9">Ann</a></li>`, html.EscapeString)
	routes["GET /notes/{id}/"] = func(w http.ResponseWriter, r *http.Request) {
		text, _ := b.note(r)
		writePage(w,
			fmt.Sprintf(`<p>%s</p><a href="/notes/%s/delete">Löschen</a>`, html.EscapeString(text), html.EscapeString(r.PathValue("id"))))
	}
	routes["GET /notes/{id}/delete"] = func(w http.ResponseWriter, _ *http.Request) {
		writePage(w, `<form method=post><button>Ja</button></form>`)
	}
	routes["GET /users/9"] = func(w http.ResponseWriter, _ *http.Request) {
		writePage(w, b.rows("<p>TEXT</p>", html.EscapeString)+`<a href="/users/9/delete">Delete</a>`)
	}
	return routes
}

// api has a described collection.
func (b *board) api() map[string]http.HandlerFunc {
	type note struct {
		ID   int    `json:"id"`
		Text string `json:"text"`
	}
	answer := func(w http.ResponseWriter, status int, value any) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(value)
	}
	sent := func(r *http.Request) string {
		var n note
		_ = json.NewDecoder(r.Body).Decode(&n)
		return n.Text + "."
	}
	return map[string]http.HandlerFunc{
		"GET /notes": func(w http.ResponseWriter, _ *http.Request) {
			var all []note
			for _, id := range slices.Sorted(maps.Keys(b.notes)) {
				all = append(all, note{id, b.notes[id]})
			}
			answer(w, http.StatusOK, all)
		},
		"POST /notes": func(w http.ResponseWriter, r *http.Request) {
			id := b.add(sent(r))
			answer(w, http.StatusCreated, note{id, b.notes[id]})
		},
		"GET /notes/{id}": func(w http.ResponseWriter, r *http.Request) {
			if text, exists := b.note(r); exists {
				answer(w, http.StatusOK, note{Text: text})
			} else {
				http.NotFound(w, r)
			}
		},
		"PUT /notes/{id}":    func(_ http.ResponseWriter, r *http.Request) { b.change(r.PathValue("id"), sent(r)) },
		"DELETE /notes/{id}": func(_ http.ResponseWriter, r *http.Request) { b.change(r.PathValue("id"), "") },
	}
}

const notesDescription = `{"openapi": "3.0.0", "info": {"title": "Notes", "version": "1"}, "paths": {
	"/notes": {"get": {}, "post": {"requestBody": {"content": {"application/json": {"example": {"text": "Hello"}}}}}},
	"/notes/{id}": {"parameters": [{"name": "id", "in": "path", "required": true, "schema": {"type": "integer"}}], "get": {}, "delete": {},
		"put": {"requestBody": {"content": {"application/json": {"example": {"text": "Hello"}}}}}}}}`
