package scanner

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"html"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// newsroom knows its visitors by their cookie: ann, bob, boss, or "" for an anonymous one.
type newsroom struct {
	// admitted may open /desk and its forms, and trusted may post markup.
	admitted, trusted []string

	mu    sync.Mutex
	posts string
}

func (n *newsroom) serve(w http.ResponseWriter, r *http.Request) {
	n.mu.Lock()
	defer n.mu.Unlock()
	_, visitor, _ := strings.Cut(r.Header.Get("Cookie"), "-of-")
	switch {
	case r.URL.Path == "/":
		writePage(w, `<h1>News</h1><a href="/desk">Desk</a><a href="/comments">Comments</a>`)
	case r.URL.Path == "/comments" && r.Method == http.MethodGet:
		writePage(w, "<h1>Comments</h1>"+n.posts)
	case !slices.Contains(n.admitted, visitor):
		http.Error(w, "Not for you.", http.StatusForbidden)
	case r.URL.Path == "/desk":
		writePage(w, `<a href="/desk/sheet?file=style.txt">Style sheet</a><a href="/desk/search?q=news">Search</a>`+
			`<form method=post action=/comments><textarea name=text></textarea><button>Add comment</button></form>`)
	case r.URL.Path == "/desk/search":
		writePage(w, "<p>"+r.FormValue("q"))
	case r.URL.Path == "/desk/sheet" && r.FormValue("file") == "style.txt":
		writePage(w, "Write short sentences in plain words.")
	case r.URL.Path == "/desk/sheet" && strings.HasSuffix(r.FormValue("file"), "../etc/passwd"):
		writePage(w, "root:x:0:0:root:/root:/bin/sh")
	case r.URL.Path == "/comments":
		text := r.FormValue("text")
		if !slices.Contains(n.trusted, visitor) {
			text = html.EscapeString(text)
		}
		n.posts += "<p>" + text + "</p>"
		http.Redirect(w, r, "/comments", http.StatusSeeOther)
	default:
		http.NotFound(w, r)
	}
}

func cookieOf(name string) spec.Authentication {
	return spec.Authentication{Type: spec.AuthCookie, Value: "sid=0123456789abcdef-of-" + name}
}

func TestAVectorHasThePrivilegesOfWhoeverCanUseTheFlaw(t *testing.T) {
	slow.Test(t)
	bob := spec.Identity{Name: "bob", Role: spec.RoleUser, Authentication: cookieOf("bob")}
	boss := spec.Identity{Name: "boss", Role: spec.RoleAdmin, Authentication: cookieOf("boss")}
	everyone, members, ann := []string{"", "ann", "bob"}, []string{"ann", "bob"}, []string{"ann"}
	for name, c := range map[string]struct {
		admitted, trusted []string
		identities        []spec.Identity
		// traversal and markup are the privileges of those findings. byDesign is set if the markup is a privileged user's.
		traversal, markup string
		byDesign          bool
	}{
		"open to all":                    {everyone, everyone, nil, "PR:N", "PR:N", false},
		"open to all, several users":     {everyone, everyone, []spec.Identity{bob}, "PR:N", "PR:N", false},
		"open to the one user":           {ann, ann, nil, "PR:L", "PR:L", false},
		"open to members":                {members, members, []spec.Identity{bob}, "PR:L", "PR:L", false},
		"the scan's user is an editor":   {ann, ann, []spec.Identity{bob}, "PR:H", "PR:H", true},
		"only an editor's markup stays":  {members, ann, []spec.Identity{bob}, "PR:L", "PR:H", true},
		"a visitor's markup is filtered": {everyone, ann, nil, "PR:N", "PR:L", true},
		"open to an administrator":       {[]string{"boss"}, nil, []spec.Identity{boss}, "PR:H", "", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cfg := config(serve(t, (&newsroom{admitted: c.admitted, trusted: c.trusted}).serve))
			cfg.Authentication, cfg.Identities = new(cookieOf("ann")), c.identities
			byCheck := map[string]outcome.Finding{}
			for _, f := range scan(t, cfg).Findings() {
				byCheck[f.Check] = f
			}
			// The victim of the last two is the one who is logged in.
			for id, want := range map[string]string{"path-traversal": c.traversal, "stored-xss": c.markup, xssID: "PR:N", "csp": "PR:N"} {
				if f, found := byCheck[id]; found != (want != "") || !strings.Contains(f.CVSSVector, want) {
					t.Errorf("%s has the vector %q, want %s: %s", id, f.CVSSVector, want, f.Description)
				}
			}
			if f := byCheck["stored-xss"]; (f.Subcategory == "privileged_markup") != c.byDesign {
				t.Errorf("the markup is described as %q: %s", f.Title, f.Description)
			}
		})
	}
}

func TestAFormWithATokenIsRatedForAnAnonymousVisitorWhoCanUseIt(t *testing.T) {
	slow.Test(t)
	var mu sync.Mutex
	var posts string
	cfg := config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		cookie, err := r.Cookie("sid")
		if err != nil {
			cookie = &http.Cookie{Name: "sid", Value: rand.Text(), HttpOnly: true}
			http.SetCookie(w, cookie)
		}
		token := fmt.Sprintf("%x", sha256.Sum256([]byte(cookie.Value)))
		switch {
		case r.URL.Path == "/":
			writePage(w, posts+`<form method=post action=/comments><input type=hidden name=csrf_token value=`+token+
				`><textarea name=text></textarea><button>Add comment</button></form>`)
		case r.URL.Path != "/comments" || r.Method != http.MethodPost:
			http.NotFound(w, r)
		case r.FormValue("csrf_token") != token:
			w.WriteHeader(http.StatusForbidden)
		default:
			posts += "<p>" + r.FormValue("text") + "</p>"
			http.Redirect(w, r, "/", http.StatusSeeOther)
		}
	}))
	cfg.Authentication = new(cookieOf("ann"))
	findings := slices.DeleteFunc(scan(t, cfg).Findings(), func(f outcome.Finding) bool { return f.Check != "stored-xss" })
	if len(findings) != 1 || !strings.Contains(findings[0].CVSSVector, "PR:N") {
		t.Errorf("found %+v", findings)
	}
}
