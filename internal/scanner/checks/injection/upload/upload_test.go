package upload_test

import (
	"fmt"
	"html"
	"net/http"
	"path"
	"regexp"
	"strings"
	"testing"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/injection/upload"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/proof"
	"assay/internal/scanner/records"
)

type result int

const (
	sound result = iota
	flawed
	untested
)

type fixture struct {
	behaviour
	want result
}

func verify(t *testing.T, c check.Check, fixtures map[string]fixture) {
	for name, f := range fixtures {
		t.Run(name, func(t *testing.T) {
			s, target := open(t, f.behaviour, spec.WritesAll)
			checktest.Expect(t, run(target, c), f.want == flawed)
			if (target.Skipped != nil) != (f.want == untested) || len(target.Leads)+len(s.harm) > 0 {
				t.Errorf("the check returned %v, with the leads %v and the harm %q", target.Skipped, target.Leads, s.harm)
			}
		})
	}
}

func expectReplay(t *testing.T, target *checktest.Target, finding outcome.Finding, want proof.Result) {
	t.Helper()
	if verdict, err := target.Prover().Replay(t.Context(), finding.Proof); err != nil || verdict.Result != want {
		t.Errorf("the proof replays as %q (%s, error %v), want %s", verdict.Result, verdict.Reason, err, want)
	}
}

func toFront(w http.ResponseWriter, _ string) {
	w.Header().Set("Location", "/")
	w.WriteHeader(http.StatusSeeOther)
}

func TestActiveContent(t *testing.T) {
	const policy = "Content-Security-Policy"
	verify(t, upload.ActiveContent(), map[string]fixture{
		"linked":              {behaviour{}, flawed},
		"renamed and listed":  {behaviour{name: renamed, reply: toFront, lists: true}, flawed},
		"named in JSON":       {behaviour{name: renamed, reply: saying(`{"data": {"url": "ADDRESS"}}`)}, flawed},
		"named in prose":      {behaviour{reply: saying(`<html><p>..ADDRESS was stored!`)}, flawed},
		"behind a parameter":  {behaviour{reply: saying(`<html><a href="/show?file=ADDRESS">NAME</a>`)}, flawed},
		"in a usual folder":   {behaviour{name: func(f endpoint.File, _ int) string { return "../../files/" + f.Name }, reply: toFront}, flawed},
		"pictures, with SVG":  {behaviour{name: only(".png", ".svg")}, flawed},
		"a lax policy":        {behaviour{serve: withHeader(policy, "sandbox allow-scripts allow-same-origin")}, flawed},
		"inline, with a name": {behaviour{serve: withHeader("Content-Disposition", `inline; filename="attachment"`)}, flawed},
		"the declared type": {behaviour{name: only(".gif"), serve: func(h http.Header, f *endpoint.File) {
			h.Set("Content-Type", f.MediaType)
		}}, flawed},
		"only the first bytes": {behaviour{name: func(f endpoint.File, _ int) string {
			return map[bool]string{true: f.Name}[strings.HasPrefix(f.Content, "\xff\xd8")]
		}}, flawed},

		"an attachment":       {behaviour{serve: withHeader("Content-Disposition", "Attachment; filename=a")}, sound},
		"a forced type":       {behaviour{serve: withHeader("Content-Type", "application/octet-stream")}, sound},
		"a sandbox":           {behaviour{serve: withHeader(policy, "sandbox allow-scripts")}, sound},
		"no scripts":          {behaviour{serve: withHeader(policy, "default-src 'none'")}, sound},
		"only plain pictures": {behaviour{name: only(".png", ".jpg")}, sound},
		"a forced extension":  {behaviour{name: func(_ endpoint.File, n int) string { return fmt.Sprint(n, ".dat") }}, sound},
		"another origin":      {behaviour{reply: saying(`{"url": "https://files.invalid/NAME"}`)}, sound},
		"no type, no sniffing": {behaviour{serve: func(h http.Header, _ *endpoint.File) {
			h["Content-Type"], h["X-Content-Type-Options"] = nil, []string{"nosniff"}
		}}, sound},
		"shown as text": {behaviour{serve: func(_ http.Header, f *endpoint.File) { f.Content = "<pre>" + html.EscapeString(f.Content) }}, sound},
		"sanitised": {behaviour{serve: func(_ http.Header, f *endpoint.File) {
			f.Content = regexp.MustCompile(`</?script>`).ReplaceAllString(f.Content, "")
		}}, sound},

		"never shown": {behaviour{name: renamed, reply: saying("Thank you")}, untested},
	})
}

func TestPath(t *testing.T) {
	rewriting := func(old, with string) func(endpoint.File, int) string {
		return func(f endpoint.File, _ int) string { return strings.ReplaceAll(f.Name, old, with) }
	}
	plainOnly := func(f endpoint.File, _ int) string {
		return map[bool]string{true: f.Name}[!strings.Contains(f.Name, "..")]
	}
	verify(t, upload.Path(), map[string]fixture{
		"joined":        {behaviour{name: asGiven}, flawed},
		"stripped once": {behaviour{name: rewriting("../", "")}, flawed},
		"decoded too late": {behaviour{name: func(f endpoint.File, _ int) string {
			return strings.ReplaceAll(path.Base(f.Name), "%2f", "/")
		}}, flawed},

		"the base name":       {behaviour{}, sound},
		"served by name only": {behaviour{byBaseName: true}, sound},
		"renamed":             {behaviour{name: renamed}, sound},
		"dots replaced":       {behaviour{name: rewriting("..", "_")}, sound},
		"refused":             {behaviour{name: plainOnly}, sound},

		"out of sight": {behaviour{reply: saying("<html>Stored in /site/uploads/NAME"), name: rewriting("../", "../../private/")}, untested},
		"served by id": {behaviour{name: func(_ endpoint.File, n int) string { return fmt.Sprint(n) }}, untested},
	})
}

func TestAScriptThatIsOnlyServedIsNoFinding(t *testing.T) {
	verify(t, upload.Execution(), map[string]fixture{"served as it is": {behaviour{}, sound}})
}

func TestProofsReplay(t *testing.T) {
	for _, c := range []struct {
		check.Check
		flawed, halfMended, mended behaviour
	}{
		{upload.ActiveContent(), behaviour{}, behaviour{name: only(".png", ".svg")}, behaviour{name: only(".png")}},
		{upload.Path(), behaviour{name: asGiven},
			behaviour{name: func(f endpoint.File, _ int) string { return strings.ReplaceAll(f.Name, "../", "") }}, behaviour{name: renamed}},
	} {
		s, target := open(t, c.flawed, spec.WritesAll)
		findings := run(target, c.Check)
		checktest.Expect(t, findings, true)
		expectReplay(t, target, findings[0], proof.Vulnerable)
		s.change(c.halfMended)
		expectReplay(t, target, findings[0], proof.Vulnerable)
		s.change(behaviour{name: only()})
		expectReplay(t, target, findings[0], proof.Inconclusive)
		s.change(c.mended)
		expectReplay(t, target, findings[0], proof.Fixed)
	}
}

func TestEveryFileIsMarkedAndListed(t *testing.T) {
	s, target := open(t, behaviour{name: asGiven}, spec.WritesAll)
	run(target, upload.ActiveContent())
	run(target, upload.Path())
	left := fmt.Sprint(records.NewTracker(target.Env.Marker, nil, nil).Summary(target.Gate, target.Gate.Activity()).Left)
	for address, file := range s.files {
		if !strings.Contains(left, target.URL+path.Dir(address)+"/"+target.Env.Marker+"*") ||
			!strings.HasPrefix(path.Base(address), target.Env.Marker) ||
			!strings.Contains(file.Content, target.Env.Marker) {
			t.Errorf("%s lacks the marker, or is not among %s", address, left)
		}
	}
}

func TestTheWritePolicyHoldsUploads(t *testing.T) {
	s, target := open(t, behaviour{}, spec.WritesCareful)
	checktest.Expect(t, run(target, upload.ActiveContent()), false)
	if len(s.files) > 0 || !strings.Contains(fmt.Sprint(target.Skipped), `"POST /upload" to allow_writes`) {
		t.Errorf("%d files were stored, and the check returned %v", len(s.files), target.Skipped)
	}
}
