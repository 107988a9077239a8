package scanner

import (
	"net/http"
	"strings"
	"testing"

	"assay/internal/scanmodel/spec"
)

// backOffice offers no logout, and both pages on which its login may end speak of a failure.
func backOffice(w http.ResponseWriter, r *http.Request) {
	_, err := r.Cookie("staff")
	switch {
	case r.URL.Path == "/":
		writePage(w, "<h1>News</h1>")
	case r.URL.Path == "/sorry":
		writePage(w, "<p>Wrong password.</p>")
	case r.PostFormValue("pwd") == "right-horse-9":
		http.SetCookie(w, &http.Cookie{Name: "staff", Value: "0123456789abcdef", Path: "/"})
		http.Redirect(w, r, "/office/", http.StatusFound)
	case r.Method == http.MethodPost:
		http.Redirect(w, r, "/sorry", http.StatusFound)
	case r.URL.Path == "/login":
		http.SetCookie(w, &http.Cookie{Name: "visited", Value: "1", Path: "/"})
		writePage(w, `<form method=post><input name=user><input type=password name=pwd><button>Log in</button></form>`)
	case err != nil:
		http.Redirect(w, r, "/login", http.StatusFound)
	case r.URL.Path == "/office/":
		writePage(w, "<p>The feed failed to load. Please try again.</p>")
	case r.URL.Path == "/office/profile":
		writePage(w, "<p>Anne</p>")
	default:
		http.NotFound(w, r)
	}
}

func TestALoginThatEndsOutsideANarrowScopeIsJudgedByComparison(t *testing.T) {
	for password, works := range map[string]bool{"right-horse-9": true, "wrong-horse-9": false} {
		byInstructions := config(serve(t, backOffice) + "/")
		byInstructions.Authentication = &spec.Authentication{Type: spec.AuthForm, LoginURL: "/login", Username: "anne", Password: password}
		byScope := byInstructions
		byInstructions.Instructions, byScope.Scope.Include = "Only test /office/profile", []string{"/office/profile"}
		for _, cfg := range []spec.Scan{byInstructions, byScope} {
			s := open(t, cfg, nil)
			err := runPhases(t, s, spec.Reconnaissance)
			isRefused := err != nil && strings.Contains(err.Error(), "seems to have been refused")
			if isRefused == works || s.target.Users[0].LoginState().Worked() != works {
				t.Errorf("with %s, in %q: %v", password, cfg.Scope.Include, err)
			}
		}
	}
}
