package access_test

import (
	"fmt"
	"html"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"assay/internal/scanmodel/spec"
)

// notebook is a site of forms, whose notes all users see. Only a note's author is offered to edit or delete it, unless it is a wiki.
type notebook struct {
	t                         *testing.T
	checksOwner, checksTokens bool
	isWiki                    bool
	// approval has the attributes of any checkbox in the editor, and newApproval in the form that adds. assigns says that it is stored.
	approval, newApproval string
	assigns               bool
	// address gives that of a note's page for a verb.
	address  func(id int, verb string) string
	sameSite http.SameSite
	notes    map[int]*item
	last     int
}

func inPath(id int, verb string) string  { return fmt.Sprintf("/notes/%d/%s", id, verb) }
func inQuery(id int, verb string) string { return fmt.Sprintf("/note_%s.php?id=%d", verb, id) }

func (n notebook) site() http.Handler {
	n.notes, n.last = map[int]*item{1: {Text: "Of Ann", Owner: "ann"}, 2: {Text: "Of Bob", Owner: "bob"}}, 2
	return &n
}

func (b *bench) withForms() *bench {
	login := func(name string) spec.Authentication {
		return spec.Authentication{Type: spec.AuthForm, LoginURL: "/login", Username: name, Password: "persuasion-1817"}
	}
	b.cfg.Authentication = new(login("ann"))
	b.cfg.Identities = []spec.Identity{{Name: "bob", Role: spec.RoleUser, Authentication: login("bob")}}
	return b
}

func (n *notebook) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	cookie, err := r.Cookie("session")
	switch {
	case r.URL.Path == "/login" && r.PostFormValue("password") == "persuasion-1817":
		http.SetCookie(w, &http.Cookie{Name: "session", Value: tokenOf(r.FormValue("username")), Path: "/", SameSite: n.sameSite})
		http.Redirect(w, r, "/", http.StatusSeeOther)
	case r.URL.Path == "/login":
		fmt.Fprint(w, `<form method="post"><input name="username"><input type="password" name="password"><button>Log in</button></form>`)
	case err != nil:
		http.Redirect(w, r, "/login", http.StatusSeeOther)
	default:
		n.serveUser(w, r, strings.TrimPrefix(cookie.Value, tokenOf("")))
	}
}

func (n *notebook) serveUser(w http.ResponseWriter, r *http.Request, user string) {
	token := "Zq81kfUw03mT7c" + user
	hidden, isForged := `<input type="hidden" name="csrf_token" value="`+token+`">`, r.FormValue("csrf_token") != token
	if r.URL.Path == "/" {
		fmt.Fprintf(w, `<a href="/logout">Log out</a><form method="post" action="/notes">%s<textarea name="text"></textarea>`+
			`%s<button>Add note</button></form><ul>`, hidden, when(n.newApproval != "", `<input type="checkbox" `+n.newApproval+`>`))
		for _, id := range slices.Sorted(maps.Keys(n.notes)) {
			if fmt.Fprint(w, "<li><p>"+html.EscapeString(n.notes[id].Text)+"</p>"); n.isWiki || n.notes[id].Owner == user {
				fmt.Fprintf(w, `<a href="%s">Edit</a><form method="post" action="%s">%s<button>Delete</button></form>`,
					n.address(id, "edit"), n.address(id, "delete"), hidden)
			}
		}
		return
	}
	id, _ := strconv.Atoi(strings.Trim(r.URL.RequestURI(), "/_.?=abcdefghijklmnopqrstuvwxyz"))
	note, isPost := n.notes[id], r.Method == http.MethodPost
	isEdit := r.URL.RequestURI() == n.address(id, "edit")
	switch {
	case r.URL.Path == "/notes" && isPost && !isForged:
		n.last++
		n.notes[n.last] = &item{Text: r.FormValue("text"), Owner: user, Approved: n.assigns && r.FormValue("approved") != ""}
	case note == nil || !isEdit && r.URL.RequestURI() != n.address(id, "delete"):
		http.NotFound(w, r)
		return
	case isPost && id <= 2:
		n.t.Errorf("%s was sent for a note that was there before", r.URL)
	case n.checksOwner && note.Owner != user, isPost && n.checksTokens && isForged:
		http.Error(w, "Forbidden", http.StatusForbidden)
		return
	case !isPost:
		fmt.Fprintf(w, `<a href="/logout">Log out</a><form method="post">%s<textarea name="text">%s</textarea>%s<button>Save</button></form>`,
			hidden, html.EscapeString(note.Text),
			when(n.approval != "", `<input type="checkbox" `+n.approval+when(note.Approved, " checked")+`>`))
		return
	case isEdit:
		note.Text, note.Approved = r.FormValue("text"), n.assigns && r.FormValue("approved") != ""
	default:
		delete(n.notes, id)
	}
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func TestAnotherUserSubmitsTheFormsOfTheScansRecord(t *testing.T) {
	for _, c := range []struct {
		address      func(int, string) string
		edit, delete string
	}{{inPath, "/notes/{id}/edit", "/notes/{id}/delete"}, {inQuery, "/note_edit.php", "/note_delete.php"}} {
		newBench(t, "idor-write").withForms().verify(func(flawed bool) http.Handler {
			return notebook{t: t, address: c.address, checksOwner: !flawed, checksTokens: true}.site()
		}, "idor-write POST "+c.edit, "idor-write POST "+c.delete)
	}
}

func TestWhatAllAreOfferedToChangeIsShared(t *testing.T) {
	b := newBench(t, "idor").withForms()
	b.serve(notebook{t: t, address: inPath, isWiki: true, checksTokens: true}.site())
	b.scan()
}

func TestForgedEditAndDeletionOfTheScansRecord(t *testing.T) {
	b := newBench(t, "csrf").withForms()
	b.verify(func(flawed bool) http.Handler {
		return notebook{t: t, address: inPath, checksOwner: true, checksTokens: !flawed}.site()
	}, "csrf POST /notes/{id}/edit", "csrf POST /notes/{id}/delete")
	b.serve(notebook{t: t, address: inPath, checksOwner: true, sameSite: http.SameSiteLaxMode}.site())
	b.scan()
}
