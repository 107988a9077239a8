package scanner

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/scanmodel/catalog"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

func choosing(target string, include, exclude []string) spec.Scan {
	cfg := config(target)
	cfg.Checks = catalog.Selection{Include: include, Exclude: exclude}
	return cfg
}

func TestChecksThatAreLeftOutSendNothing(t *testing.T) {
	var probes atomic.Int64
	target := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.ContainsAny(r.FormValue("q")+r.Referer(), `'"<`) || r.URL.Path == "/.env" {
			probes.Add(1)
		}
		shop{}.serve(w, r)
	})
	s := scan(t, choosing(target, []string{"csp", "security_headers"}, []string{"hsts"}))
	if probes.Load() > 0 || !found(s, "csp") || found(s, xssID) || found(s, "clickjacking") {
		t.Errorf("%d probes were sent, and found %q", probes.Load(), identities(s.Findings()))
	}
	wantComplete(t, s)
	wantClass(t, s, "csp", outcome.Tested)
	wantClass(t, s, "security_headers", outcome.Partial)
	wantClass(t, s, "reflected_xss", outcome.Skipped)
	wantClass(t, s, "business_logic", outcome.Skipped)
	coverage := s.Coverage()
	if n := coverage.Inputs; n.Total == 0 || n.NotReached != n.Total || len(coverage.Widen) > 0 {
		t.Errorf("the inputs are %+v, and the scan suggests %+v", n, coverage.Widen)
	}
	isUnexplained := func(c outcome.Class) bool { return c.Name != "csp" && !strings.Contains(c.Reason, "left out") }
	if slices.ContainsFunc(coverage.Classes, isUnexplained) {
		t.Errorf("a class does not say that it was left out: %+v", coverage.Classes)
	}
}

func TestAFindingOfACheckThatIsLeftOutIsNeverFixed(t *testing.T) {
	target, change := changing(t, shop{}.serve)
	only := choosing(target, []string{xssID}, nil)
	earlier := earlierOf(t, scan(t, only), "")
	change(shop{mended: true}.serve)
	wantResults(t, rescan(t, choosing(target, []string{"csp"}, nil), earlier).Retests(), outcome.Inconclusive, "checks.include")
	wantResults(t, replayed(t, choosing(target, nil, []string{"client_side"}), earlier), outcome.Inconclusive, "checks.exclude")
	wantResults(t, replayed(t, only, earlier), outcome.Fixed, "")
}

func TestAScanWhoseChosenChecksCannotRunIsIncomplete(t *testing.T) {
	wantWarning(t, scan(t, choosing(serve(t, shop{}.serve), []string{"idor"}, nil)), "no_checks", true, "supply authentication")
}
