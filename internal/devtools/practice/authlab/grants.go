package authlab

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"assay/internal/devtools/practice/lab"
)

const clientAddress = "https://client.invalid"

// grants is an authorization server, and the client of two others.
func grants() lab.Lab { return lab.Define(lab.Lab{Name: "oauth", New: newGrants, Configure: byForm}) }

func newGrants(options lab.Options) http.Handler {
	s, codes := newSite(options), map[string]bool{}
	s.links = `<a href="/connect/photos">Photos</a><a href="/connect/maps">Maps</a>` +
		`<a href="/authorize?client_id=app&response_type=code&state=first&redirect_uri=` + url.QueryEscape(clientAddress+"/back") + `">App</a>`
	connect := func(flawed string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			binding := s.Either(flawed, "&state="+rand.Text()+"&code_challenge_method=S256&code_challenge="+rand.Text())
			http.Redirect(w, r, "https://provider.invalid/authorize?client_id=doors&response_type=code"+binding, http.StatusFound)
		}
	}
	s.routes["GET /connect/photos"], s.routes["GET /connect/maps"] = connect(""), connect("&state="+rand.Text())
	s.routes["GET /authorize"] = s.members(func(w http.ResponseWriter, r *http.Request) {
		to := r.FormValue("redirect_uri")
		if _, err := url.Parse(to); err != nil || (to != clientAddress+"/back" && (!s.Flawed || !strings.HasPrefix(to, clientAddress))) {
			http.Error(w, "unknown redirect_uri", http.StatusBadRequest)
			return
		}
		code := rand.Text()
		codes[code] = true
		http.Redirect(w, r, to+"?"+url.Values{"code": {code}, "state": {r.FormValue("state")}}.Encode(), http.StatusFound)
	})
	s.routes["GET /.well-known/oauth-authorization-server"] = func(w http.ResponseWriter, r *http.Request) {
		lab.JSON(w, http.StatusOK, fmt.Sprintf(`{"token_endpoint":%q}`, "http://"+r.Host+"/token"))
	}
	s.routes["POST /token"] = func(w http.ResponseWriter, r *http.Request) {
		code := r.PostFormValue("code")
		if !codes[code] {
			lab.JSON(w, http.StatusBadRequest, `{"error":"invalid_grant"}`)
			return
		}
		codes[code] = s.Flawed
		lab.JSON(w, http.StatusOK, `{"access_token":"`+rand.Text()+`"}`)
	}
	return s
}
