package authorization_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/access/authorization"
)

func TestForcedBrowsing(t *testing.T) {
	checktest.Verify(t, checktest.Case{
		Check: authorization.ForcedBrowsing(), Path: "/admin",
		Flawed: site(checktest.Page("<h1>Administration</h1><table><tr><td>Ann Elliot</table>", "")),
		Sound:  site(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }),
	})
}

func TestARefusalThatAnyParameterPassesIsNoRoleTampering(t *testing.T) {
	for claimsRole, admits := range map[bool]func(*http.Request) bool{
		true:  func(r *http.Request) bool { return r.FormValue("admin") == "true" },
		false: func(r *http.Request) bool { return r.RequestURI != "/admin" },
	} {
		server := httptest.NewServer(site(func(w http.ResponseWriter, r *http.Request) {
			if !admits(r) {
				w.WriteHeader(http.StatusForbidden)
				return
			}
			checktest.HTML(w, "<h1>Payroll</h1>")
		}))
		t.Cleanup(server.Close)
		login := &spec.Authentication{Type: spec.AuthCookie, Value: "sid=0123456789abcdef"}
		target := checktest.Open(t, spec.Scan{Target: server.URL, Authentication: login})
		checktest.Expect(t, target.Endpoint(authorization.RoleTampering(), target.Get("/admin")), claimsRole)
		if (len(target.Leads) == 0) != claimsRole {
			t.Errorf("the leads are %+v", target.Leads)
		}
	}
}

func site(admin http.HandlerFunc) http.HandlerFunc {
	mux := http.NewServeMux()
	mux.Handle("/admin", admin)
	return mux.ServeHTTP
}
