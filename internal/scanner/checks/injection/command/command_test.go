package command_test

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/injection/command"
)

func TestEachSeparatorAlone(t *testing.T) {
	const expr = `expr (\d+) \+ (\d+)`
	for name, runs := range map[string]string{
		"pipe": `\|` + expr + `$`, "semicolon": `;` + expr, "ampersand": `&` + expr, "line": `\n` + expr,
		"substitution": `\$\(` + expr + `\)`, "backticks": "`" + expr + "`", "double quotes": `^a".*\|` + expr,
		"windows": `&set /a (\d+)\+(\d+)`,
	} {
		t.Run(name, func(t *testing.T) {
			pattern := regexp.MustCompile(runs)
			target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
				if m := pattern.FindStringSubmatch(r.FormValue("host")); m != nil {
					left, _ := strconv.Atoi(m[1])
					right, _ := strconv.Atoi(m[2])
					checktest.HTML(w, strconv.Itoa(left+right))
				}
			})
			target.Env.Mode = spec.Deep
			checktest.Expect(t, target.Query(command.Injection(), "/?host=a"), true)
		})
	}
}

func TestNoProbeEndsAnSQLStatementWhole(t *testing.T) {
	semicolons := make(chan string, 100)
	target := checktest.Serve(t, func(_ http.ResponseWriter, r *http.Request) {
		if before, _, found := strings.Cut(r.FormValue("host"), ";"); found {
			semicolons <- before
		}
	})
	target.Query(command.Injection(), "/?host=1")
	if len(semicolons) == 0 {
		t.Fatal("no semicolon was tried")
	}
	for range len(semicolons) {
		if before := <-semicolons; !strings.HasSuffix(before, ",") {
			t.Errorf("a semicolon follows %q", before)
		}
	}
}
