package authorization_test

import (
	"net/http"
	"testing"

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

func site(admin http.HandlerFunc) http.HandlerFunc {
	mux := http.NewServeMux()
	mux.Handle("/admin", admin)
	return mux.ServeHTTP
}
