package sqli_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/slow"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/injection/sqli"
	"assay/internal/scanner/proof"
)

var sleepCall = regexp.MustCompile(`SLEEP\(([\d.]+)\)`)

// waitAsMySQL waits if the statement is valid and calls SLEEP, which SQLite then misses. MySQL takes no undeclared recursion.
func waitAsMySQL(find func(string) (string, error), value string) {
	if strings.Contains(value, "WITH ") {
		return
	}
	if _, err := find(value); err != nil && strings.Contains(err.Error(), "no such function: SLEEP") {
		delay, _ := time.ParseDuration(sleepCall.FindStringSubmatch(value)[1] + "s")
		time.Sleep(delay)
	}
}

func TestAReleasedProofByDelayIsFixedOnlyWhenTheFlawIsGone(t *testing.T) {
	slow.Test(t)
	strip := func(sign string) func(string) string {
		return func(value string) string { return strings.ReplaceAll(value, sign, "") }
	}
	discard := func(sign string) func(string) string {
		return func(value string) string {
			if strings.Contains(value, sign) {
				return ""
			}
			return value
		}
	}
	for _, c := range []struct {
		name, technique, where, value string
		filter                        func(string) string
		want                          proof.Result
	}{
		{"double quotes are stripped", "mysql-string", `title = '@'`, "Emma", strip(`"`), proof.Vulnerable},
		{"a value with a double quote is discarded", "mysql-string", `title = '@'`, "Emma", discard(`"`), proof.Vulnerable},
		{"single quotes are stripped", "mysql-double-quoted", `title = "@"`, "Emma", strip(`'`), proof.Vulnerable},
		{"minus signs are stripped", "mysql-string", `title = '@'`, "Emma", strip(`-`), proof.Vulnerable},
		{"a number", "mysql-number", `id = @`, "1", strip(`"`), proof.Vulnerable},
		{"the value is bound", "mysql-string", `title = ?`, "Emma", strip(`"`), proof.Fixed},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			find := shop(t, c.where)
			target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
				waitAsMySQL(find, c.filter(r.FormValue("v")))
				checktest.HTML(w, "<p>Thank you")
			})
			template := target.Get("/books?v=" + c.value)
			claim := check.Claim{Template: template, Input: template.Parameters()[0], Technique: c.technique,
				Marker: target.Env.Marker, Baseline: check.Behaviour{Status: http.StatusOK, MediaType: "text/html"}}
			stored := check.NewCandidate("sql-injection", check.Kind{Name: "sql-timing", Version: 1}, claim).Proof
			verdict, err := target.With(sqli.Injection()).Prover().Replay(t.Context(), stored)
			if err != nil || verdict.Result != c.want {
				t.Errorf("the proof replays as %s (%s, error %v)", verdict.Result, verdict.Reason, err)
			}
		})
	}
}
