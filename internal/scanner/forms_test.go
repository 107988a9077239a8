package scanner

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// tokenSite keeps one token, which every page replaces and one submission uses up.
type tokenSite struct {
	mu       sync.Mutex
	current  string
	issued   []string
	rejected int
}

func (s *tokenSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	valid := r.FormValue("csrf") == s.current
	s.current = rand.Text() + "+/="
	s.issued = append(s.issued, strings.TrimSuffix(s.current, "+/="))
	field := `<input type=hidden name=csrf value="` + s.current + `">`
	switch r.URL.Path {
	case "/":
		writePage(w, `<a href="/other?a=1&b=2">.</a><form action=/get>`+field+`<input name=q></form>
			<form action=/post method=post>`+field+`<input name=q></form>
			<form action=/parts method=post enctype=multipart/form-data>`+field+`<input name=q></form>`)
	case "/get", "/post", "/parts":
		if !valid {
			s.rejected++
			http.Redirect(w, r, "/", http.StatusFound)
			return
		}
		writePage(w, field+"<p>"+r.FormValue("q")+"</p>"+r.FormValue("csrf"))
	default:
		writePage(w, "page")
	}
}

func TestOneTimeTokensAreRefreshedAndKeptOutOfResults(t *testing.T) {
	site := &tokenSite{}
	cfg := config(serve(t, site.ServeHTTP))
	first := open(t, cfg, nil)
	if err := runPhases(t, first, spec.Reconnaissance); err != nil {
		t.Fatal(err)
	}
	checkpoint, _ := first.Checkpoint()
	s := finish(t, open(t, cfg, checkpoint))

	wantComplete(t, s)
	flaws := slices.DeleteFunc(s.Findings(), func(f outcome.Finding) bool { return f.Check != "reflected-xss" })
	if len(flaws) != 3 || site.rejected > 0 {
		t.Errorf("%d submissions were rejected; found %q", site.rejected, identities(flaws))
	}
	for _, f := range flaws {
		if !strings.Contains(f.Evidence.CurlCommand, `"$ASSAY_FORM_TOKEN_1"`) || !strings.Contains(f.Description, "fresh anti-forgery token") {
			t.Errorf("the token is not explained: %s\n%s", f.Description, f.Evidence.CurlCommand)
		}
	}
	shown, _ := json.Marshal([]any{s.Findings(), s.Coverage(), s.Endpoints(), string(checkpoint)})
	if slices.ContainsFunc(site.issued, func(token string) bool { return strings.Contains(string(shown), token) }) {
		t.Errorf("a token shows in %s", shown)
	}
}

func TestAFormThatRefusesEveryTokenIsNotTested(t *testing.T) {
	const form = `<form action=/note method=post><input type=hidden name=_token value=0123456789><input name=q></form>`
	for name, c := range map[string]struct {
		page, reply string
		status      int
	}{
		"by status": {form, "no", http.StatusForbidden},
		"in words":  {form, "The CSRF token is invalid.", http.StatusOK},
		"a token from scripts": {`<a href="/">.</a><script>fetch("/note", {method: "POST", body: "q=" + typed})</script>`,
			"Missing XSRF header", http.StatusBadRequest},
	} {
		t.Run(name, func(t *testing.T) {
			s := scan(t, config(serve(t, func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/note" {
					http.Error(w, c.reply, c.status)
					return
				}
				writePage(w, c.page)
			})))
			wantWarning(t, s, "form_token_refused", true, "token")
			wantClass(t, s, "reflected_xss", outcome.Partial)
			if !slices.ContainsFunc(s.Endpoints(), func(e outcome.Endpoint) bool { return e.Path == "/note" && e.NotTested != "" }) {
				t.Errorf("endpoints: %+v", s.Endpoints())
			}
		})
	}
}

func TestPasswordFormsNameNoRealAccountAndGetFewProbes(t *testing.T) {
	var mu sync.Mutex
	names := map[string][]string{}
	s := scan(t, config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			writePage(w,
				`<form action=/typed method=post><input name=who value=anne><input type=password name=p>
				<input type=submit name=go value="Log in"></form>
				<form action=/hidden><input type=hidden name=user value=anne><input type=password name=p></form>
				<form action=/number method=post><input type=number name=user autocomplete=username>
				<input type=password name=p autocomplete=current-password></form>
				<form action=/unlock method=post><input type=password name=p></form>
				<script>fetch("/signin", {method: "POST", body: "user=anne&password=" + typed})</script>`)
			return
		}
		name := r.FormValue("who") + r.FormValue("user")
		if r.FormValue("p")+r.FormValue("password") != "" {
			mu.Lock()
			defer mu.Unlock()
			names[r.URL.Path] = append(names[r.URL.Path], name)
		}
		if r.URL.Path != "/typed" {
			name = "this user"
		}
		writePage(w, fmt.Sprintf("<p>Unknown: %s</p>", name))
	})))

	for path, most := range map[string]int{"/typed": 14, "/hidden": 10, "/number": 10, "/signin": 14, "/unlock": 0} {
		if sent := len(names[path]); sent > most || (sent == 0) != (most == 0) {
			t.Errorf("%s got %d attempts, want up to %d", path, sent, most)
		}
		for _, name := range names[path] {
			if !strings.Contains(name, s.target.Marker) || strings.Contains(name, " OR ") {
				t.Errorf("%s was tried with the account %q", path, name)
			}
		}
	}
	if !found(s, "reflected-xss") {
		t.Error("the echoed account name was not found")
	}
}

func TestAnEditIsHeldBackAndListed(t *testing.T) {
	s := scan(t, config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			t.Errorf("sent POST %s", r.URL)
		}
		writePage(w, `<script>fetch("/people", {method: "POST", body: JSON.stringify({id: id, surname: name})})</script>`)
	})))
	if blocked := s.Coverage().Blocked; len(blocked) != 1 || blocked[0].AllowWrite != "POST /people" {
		t.Errorf("blocked: %+v", blocked)
	}
}

func TestLaterMembersAndFileNamesAreProbed(t *testing.T) {
	slow.Test(t)
	cfg := config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			writePage(w, `<a href="/list?tag=a&tag=b">.</a>
				<form action=/files method=post enctype=multipart/form-data><input type=file name=doc><button>Upload</button></form>`)
		case "/list":
			writePage(w, "<p>"+strings.Join(append(r.URL.Query()["tag"], "")[1:], " ")+"</p>")
		case "/files":
			if _, file, err := r.FormFile("doc"); err == nil {
				if sent := file.Header.Get("Content-Disposition"); strings.Contains(sent, "/") || strings.Contains(sent, "..") {
					t.Errorf("a path was sent: %s", sent)
				}
				writePage(w, "<p>"+file.Filename+"</p>")
			}
		default:
			http.NotFound(w, r)
		}
	}))
	cfg.Writes = spec.WritesAll
	got := identities(slices.DeleteFunc(scan(t, cfg).Findings(), func(f outcome.Finding) bool { return f.Check != "reflected-xss" }))
	if !slices.Equal(got, []string{"reflected-xss GET /list query tag (2)", "reflected-xss POST /files multipart doc (filename)"}) {
		t.Errorf("found %q", got)
	}
}

func TestStateUnderAnyNameIsFetchedAfresh(t *testing.T) {
	slow.Test(t)
	var mu sync.Mutex
	unused, stale := map[string]bool{}, 0
	s := scan(t, config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if r.Method == http.MethodPost && !unused[r.PostFormValue("flow")] {
			stale++
			http.Error(w, "expired", http.StatusInternalServerError)
			return
		}
		delete(unused, r.PostFormValue("flow"))
		flow := "1:" + rand.Text()
		unused[flow] = true
		writePage(w, `<form action=/ method=post><input type=hidden name=flow value="`+flow+`"><input name=q><button>Search</button></form>`+
			"<p>"+r.PostFormValue("q")+"</p>")
	})))
	if !found(s, "reflected-xss") || stale > 0 {
		t.Errorf("%d submissions were stale; found %q", stale, identities(s.Findings()))
	}
}

func TestALargeFormIsTestedOrListed(t *testing.T) {
	slow.Test(t)
	state := strings.Repeat("dGhlIHZpZXc+", 8000)
	s := scan(t, config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/":
			writePage(w, `<form action=/find method=post><input type=hidden name=view value="`+state+`"><input name=q><button>Search</button></form>
				<form action=/long method=post><input name=q><textarea name=t>`+state+`</textarea><button>Preview</button></form>`)
		case r.URL.Path == "/find" && r.PostFormValue("view") == state:
			writePage(w, "<p>"+r.PostFormValue("q")+"</p>")
		case r.Method == http.MethodPost && r.URL.Path == "/long":
			t.Error("a part of the long form was sent")
		default:
			http.NotFound(w, r)
		}
	})))
	isListed := func(e outcome.Endpoint) bool { return e.Path == "/long" && strings.Contains(e.NotTested, "too long") }
	if !found(s, "reflected-xss") || !slices.ContainsFunc(s.Endpoints(), isListed) {
		t.Errorf("found %q at %+v", identities(s.Findings()), s.Endpoints())
	}
}
