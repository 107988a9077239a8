package ldap_test

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/injection/ldap"
)

// malformed matches a clause that has no operator.
var malformed = regexp.MustCompile(`\([^=]*$`)

func directory(escapes bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !escapes && malformed.MatchString(r.FormValue("user")) {
			http.Error(w, "Bad search filter", http.StatusInternalServerError)
			return
		}
		checktest.HTML(w, "<p>Nobody of that name.")
	}
}

func TestSyntaxError(t *testing.T) {
	checktest.Verify(t, checktest.Case{
		Check: ldap.Injection(), Path: "/people?user=ann", Flawed: directory(false), Sound: directory(true),
	})
}

func TestCodeThatDropsBackslashesIsNoFilter(t *testing.T) {
	target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		if count, err := strconv.Atoi(strings.ReplaceAll(r.FormValue("count"), `\`, "")); err == nil && count < 35 {
			checktest.HTML(w, "<p>In stock.")
		}
	})
	checktest.Expect(t, target.Query(ldap.Injection(), "/stock?count=1"), false)
}
