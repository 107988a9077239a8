package loginbypass_test

import (
	"net/http"
	"regexp"
	"testing"

	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/auth/loginbypass"
	"assay/internal/scanner/crawl"
)

// login stands in for a database that runs a UNION, if the name reaches it, and returns its row when the condition holds.
func login(binds bool) http.HandlerFunc {
	condition := regexp.MustCompile(`UNION SELECT .* WHERE (\d+)=(\d+)`)
	return func(w http.ResponseWriter, r *http.Request) {
		if m := condition.FindStringSubmatch(r.FormValue("username")); binds || m == nil || m[1] != m[2] {
			http.Error(w, "Wrong password.", http.StatusUnauthorized)
			return
		}
		checktest.HTML(w, `<a href="/logout">Log out</a>`)
	}
}

func TestTrueConditionLogsIn(t *testing.T) {
	for _, flawed := range []bool{true, false} {
		target := checktest.Serve(t, login(!flawed))
		form := target.Post("/login", "application/x-www-form-urlencoded", "username="+target.Env.Marker+"&password="+target.Env.Marker)
		form.SignIn = true
		target.Env.Surface.Routes = []crawl.Route{{Template: form}}
		checktest.Expect(t, target.Part(loginbypass.Check(), loginbypass.Check().Parts(target.Env)[0]), flawed)
	}
}
