//go:build !race

package injection_test

import (
	"context"
	"errors"
	"fmt"
	"html"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks"
	"assay/internal/scanner/gate"
)

const (
	sqlID      = "sql-injection"
	commandID  = "command-injection"
	codeID     = "code-injection"
	templateID = "template-injection"
)

// rivals lists each interpreter with the check that owns it, if any, and the places in which a value, @, lands.
// A place that begins with # takes a number.
var rivals = []struct {
	name, owner string
	start       func(*testing.T) interpreter
	places      []string
}{
	{"SQLite", sqlID, sqlite, []string{`name = '@'`, `name = "@"`, `#id = @`}},
	{"sh", commandID, shell("sh"), []string{`grep -h -e '@' people`, `grep -h -e "@" people`, `grep -h -e @ people`, `#echo @`, `echo '@'`}},
	{"bash", commandID, shell("bash"), []string{`grep -h -e '@' people`, `echo "@"`, `#grep -h -e @ people`}},
	{"XPath", "xpath-injection", scripted("php", "interpreter.php", "xpath"),
		[]string{`//*[attribute::name='@']`, `//*[attribute::name="@"]`, `#//*[attribute::id=@]`}},
	{"LDAP", "ldap-injection", always(directory), []string{`(uid=@)`, `(&(objectClass=*)(uid=@))`, `#(id=@)`}},
	{"$where", "nosql-injection", scripted("node", "interpreter.js", "where"), []string{`this.name=='@'`, `this.name=="@"`, `#this.id==@`}},
	{"JavaScript", codeID, scripted("node", "interpreter.js", "eval"), []string{`'Hello @'`, `"Hello @"`, `#@`}},
	{"Python", codeID, scripted("python3", "interpreter.py", "eval"), []string{`'Hello @'`, `"Hello @"`, `#@`}},
	{"PHP", codeID, scripted("php", "interpreter.php", "eval"), []string{`'Hello @'`, `"Hello @"`, `#@`}},
	{"Go template", templateID, always(goTemplate), []string{`Hello @`}},
	{"files", "path-traversal", always(files), []string{`/srv/@`}},
	{"regular expression", "", always(regularExpression), []string{`^@$`, `^(@)$`}},
	{"search engine", "", always(searchEngine), []string{`@`, `"@"`}},
}

// failures are the ways in which a page treats an interpreter's error.
var failures = map[string]func(w http.ResponseWriter, err error){
	"shown":       func(w http.ResponseWriter, err error) { checktest.HTML(w, "<p>"+html.EscapeString(err.Error())) },
	"hidden":      func(w http.ResponseWriter, _ error) { checktest.HTML(w, "<p>") },
	"status only": func(w http.ResponseWriter, _ error) { w.WriteHeader(http.StatusInternalServerError) },
	// Words prove nothing, so not even those of every other parser may mislead a check.
	"misnamed": func(w http.ResponseWriter, _ error) {
		checktest.HTML(w, "<p>You have an error in your SQL syntax<p>XPathException<p>Bad search filter")
	},
}

func injectionChecks() []check.Check {
	return slices.DeleteFunc(checks.All(), func(c check.Check) bool {
		advice, _ := c.ReadAdvice() // Another test reads it all.
		return c.Input == nil || (advice.Category != "injection" && c.ID != "path-traversal")
	})
}

// serve gives a target whose input lands at place, and the path with its working value.
func serve(t *testing.T, run interpreter, place string, fail func(http.ResponseWriter, error)) (*checktest.Target, string) {
	place, numeric := strings.CutPrefix(place, "#")
	target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		if output, err := run(strings.Replace(place, "@", r.FormValue("v"), 1)); err != nil {
			fail(w, err)
		} else {
			checktest.HTML(w, "<p>"+html.EscapeString(output))
		}
	})
	if numeric {
		return target, "/find?v=17"
	}
	return target, "/find?v=ada"
}

// eachPlace runs an interpreter's cases side by side, since those of a shell mostly wait.
func eachPlace(t *testing.T, test func(t *testing.T, owner string, target *checktest.Target, path string)) {
	slow.Test(t)
	t.Parallel()
	for _, rival := range rivals {
		t.Run(rival.name, func(t *testing.T) {
			t.Parallel()
			run := rival.start(t)
			var cases sync.WaitGroup
			for _, place := range rival.places {
				for failure, fail := range failures {
					cases.Go(func() {
						t.Run(fmt.Sprint(place, ", ", failure), func(t *testing.T) {
							target, path := serve(t, run, place, fail)
							test(t, rival.owner, target, path)
						})
					})
				}
			}
			cases.Wait()
		})
	}
}

// A deep scan has every technique.
func TestOnlyAnInterpretersOwnCheckReportsIt(t *testing.T) {
	eachPlace(t, func(t *testing.T, owner string, target *checktest.Target, path string) {
		target.Env.Mode = spec.Deep
		for _, c := range injectionChecks() {
			if owner != commandID && slices.Contains(c.YieldsTo, owner) {
				continue
			}
			search := c.Input
			c.Input = func(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
				found, err := search(ctx, env, s)
				// A system file is withheld from an input that does not read one.
				if refusal, held := errors.AsType[*gate.RefusedError](err); held {
					err = check.Skipped(refusal.Reason)
				}
				return found, err
			}
			switch findings := target.Query(c, path); {
			case c.ID == owner && len(findings) != 1:
				t.Errorf("%s missed its own flaw: %v", c.ID, target.Skipped)
			case c.ID != owner && len(findings) > 0:
				t.Errorf("%s: %s\n%s", c.ID, findings[0].Description, findings[0].Evidence.CurlCommand)
			}
		}
	})
}

func TestAShallowerScanFindsTheFlawOrDoesNotCountAsTested(t *testing.T) {
	eachPlace(t, func(t *testing.T, owner string, target *checktest.Target, path string) {
		for _, mode := range []spec.Mode{spec.Quick, spec.Standard} {
			target.Env.Mode = mode
			if owner != "" && len(target.Query(checks.All().ByID(owner), path)) == 0 && (mode == spec.Standard || target.Skipped == nil) {
				t.Errorf("%s: %s found nothing, and returned %v", mode, owner, target.Skipped)
			}
		}
	})
}

func TestOperatorsAreReportedOnlyAsNoSQL(t *testing.T) {
	target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		if query.Get("v") == "ada" || (query.Get("v[$eq]") == "ada" && query.Get("v[$ne]") != "ada") {
			checktest.HTML(w, room)
		}
	})
	target.Env.Mode = spec.Deep
	for _, c := range injectionChecks() {
		checktest.Expect(t, target.Query(c, "/find?v=ada"), c.ID == "nosql-injection")
	}
}
