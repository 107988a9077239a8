package traversal_test

import (
	"context"
	"errors"
	"html"
	"net/http"
	"path"
	"strings"
	"testing"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/injection/traversal"
	"assay/internal/scanner/gate"
)

// opening shows only whether a file could be opened. Its error repeats the path as resolve gives it.
func opening(resolve func(name string) string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if file := resolve(r.FormValue("file")); file == "/srv/docs/terms.txt" || file == "/proc/version" {
			checktest.HTML(w, "<p>Queued.")
		} else {
			checktest.HTML(w, "<p>No such file: "+html.EscapeString(file))
		}
	}
}

func joined(name string) string { return path.Join("/srv/docs", name) }

func TestAPageThatShowsOnlyWhetherAFileExists(t *testing.T) {
	// Each page is withheld the files that it is not shown to read.
	c := traversal.Check()
	search := c.Input
	c.Input = func(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
		found, err := search(ctx, env, s)
		if _, withheld := errors.AsType[*gate.RefusedError](err); withheld {
			err = nil
		}
		return found, err
	}
	for _, value := range []string{"terms.txt", "missing.txt"} {
		checktest.Expect(t, checktest.Serve(t, opening(joined)).Query(c, "/print?file="+value), true)
		for _, sound := range []func(string) string{
			func(name string) string { return joined(path.Base(name)) },
			func(name string) string { return joined(path.Clean("/" + name)) },
			func(name string) string { return joined(strings.ReplaceAll(name, "..", "")) },
		} {
			checktest.Expect(t, checktest.Serve(t, opening(sound)).Query(c, "/print?file="+value), false)
		}
	}
}
