package sqli_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/injection/sqli"
)

// Among hundreds of random fragments, one soon follows a few conditions by chance.
func TestAPageOfRandomLinesIsNoInjection(t *testing.T) {
	slow.Test(t)
	target := checktest.Serve(t, func(w http.ResponseWriter, _ *http.Request) {
		var lines strings.Builder
		for range 300 {
			lines.WriteString(string(rune('a'+rand.IntN(26))) + string(rune('a'+rand.IntN(4))) + "\n")
		}
		checktest.HTML(w, lines.String())
	})
	for i := range 60 {
		checktest.Expect(t, target.Query(sqli.Injection(), fmt.Sprint("/noise?id=", i)), false)
	}
}
