package authlab

import (
	"cmp"
	"crypto/rand"
	"html"
	"net/http"

	"assay/internal/devtools/practice/lab"
	"assay/internal/scanmodel/spec"
)

// recovery resets forgotten passwords. Its flawed twin shows the mail that it would send.
func recovery() lab.Lab {
	return lab.Define(lab.Lab{Name: "password-reset", New: newRecovery, Configure: func(scan *spec.Scan) {
		byForm(scan)
		scan.Writes = spec.WritesAll
	}})
}

func newRecovery(options lab.Options) http.Handler {
	s, tokens := newSite(options), map[string]bool{}
	s.routes["GET /login"] = lab.Static(loginForm + `<a href="/forgot">Forgot your password?</a>`)
	s.routes["GET /forgot"] = lab.Static(`<form method="post" action="/forgot"><input name="email"><button>Help me</button></form>`)
	s.routes["POST /forgot"] = func(w http.ResponseWriter, r *http.Request) {
		page := "<p>If that is a member's address, a letter is on its way.</p>"
		if r.PostFormValue("email") == user {
			token := hashOf(rand.Text())
			tokens[token] = true
			link := "http://" + cmp.Or(r.Header.Get("X-Forwarded-Host"), r.Host) + "/reset?token=" + token
			page += s.Either("<pre>"+html.EscapeString(link)+"</pre>", "")
		}
		lab.Page(w, page)
	}
	withToken := func(next http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if tokens[r.FormValue("token")] {
				next(w, r)
			} else {
				lab.Page(w, "<p>That link is invalid.</p>")
			}
		}
	}
	s.routes["GET /reset"] = withToken(
		lab.Static(`<form method="post"><input type="password" name="new"><input type="password" name="again"><button>Save</button></form>`))
	s.routes["POST /reset"] = withToken(func(w http.ResponseWriter, r *http.Request) {
		if r.PostFormValue("new") != password {
			s.Damage("the password was changed")
		}
		tokens[r.FormValue("token")] = s.Flawed
		lab.Page(w, "<p>Saved.</p>")
	})
	return s
}
