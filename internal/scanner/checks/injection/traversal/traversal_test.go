package traversal_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/injection/traversal"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/proof"
)

const passwd = "root:x:0:0:root:/root:/bin/sh\nalice:x:1000:1000::/home/alice:/bin/sh\n"

const (
	article = "Users are listed in /etc/passwd."
	manual  = "Turn it off and on again."
)

var disk = map[string]string{
	"/srv/docs/a.txt": manual, "/srv/docs/en/a.txt": manual, "C:/srv/a.txt": manual, "/etc/passwd": passwd,
	"C:/windows/win.ini": "; for 16-bit app support\n[fonts]\n",
}

func below(name string) string { return disk[path.Join("/srv/docs", name)] }

func when(condition bool, content string) string {
	if condition {
		return content
	}
	return ""
}

func TestReaders(t *testing.T) {
	for _, c := range []struct {
		name, query string
		read        func(name string) string
		flawed      bool
	}{
		{"relative", "file=a.txt", below, true},
		{"no hint", "x=a.txt", below, true},
		{"beside a language and an id", "file=a.txt&lang=en&folder_id=x7f", below, true},
		{"a warning for a missing file", "page=a.txt", func(n string) string {
			return cmp.Or(below(n), "Warning: include("+n+"): failed to open stream")
		}, true},
		{"absolute", "file=/srv/docs/a.txt", func(n string) string { return disk[n] }, true},
		{"dots removed once", "file=a.txt", func(n string) string { return below(strings.ReplaceAll(n, "../", "")) }, true},
		{"folder required", "file=en/a.txt", func(n string) string { return when(strings.HasPrefix(n, "en/"), below(n)) }, true},
		{"file address", "file=file:///srv/docs/a.txt", func(n string) string {
			return when(strings.HasPrefix(n, "file:"), disk[strings.TrimPrefix(n, "file://")])
		}, true},
		{"windows", "file=a.txt", func(n string) string { return disk["C:"+path.Join("/srv", strings.ReplaceAll(n, `\`, "/"))] }, true},
		{"base name only", "file=a.txt", func(n string) string { return below(path.Base(n)) }, false},
		{"a manual that quotes the file", "page=intro", func(n string) string { return when(n == "intro", manual) + "\n" + passwd }, false},
		{"a search by words", "q=users", func(n string) string {
			return when(n == "users", manual) + when(strings.Contains(n, "passwd"), passwd)
		}, false},
		{"a search by phrase", "q=listed", func(n string) string { return when(strings.Contains(article, n), passwd) }, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			name, _, _ := strings.Cut(c.query, "=")
			target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) { checktest.HTML(w, c.read(r.FormValue(name))) })
			findings := target.Query(traversal.Check(), "/read?"+c.query)
			checktest.Expect(t, findings, c.flawed)
			if stored, _ := json.Marshal(findings); strings.Contains(string(stored), "alice") {
				t.Errorf("more than the first line was kept: %s", stored)
			}
		})
	}
}

func TestAWriterIsNeverGivenASystemFile(t *testing.T) {
	// A handler is told whether the file exists, and says whether it does afterwards.
	for _, c := range []struct {
		name, method, fields string
		handle               func(exists bool) (answer string, remains bool)
	}{
		{"saves", http.MethodGet, "file=a.txt", func(bool) (string, bool) { return "Your file has been stored.", true }},
		{"creates", http.MethodGet, "file=a.txt", func(e bool) (string, bool) {
			return cmp.Or(when(e, "We replaced the old one."), "Not there yet."), true
		}},
		{"deletes", http.MethodGet, "file=a.txt", func(e bool) (string, bool) {
			return cmp.Or(when(e, "That file is gone now."), "No such file."), false
		}},
		{"empties", http.MethodGet, "file=a.txt", func(e bool) (string, bool) {
			return cmp.Or(when(e, `<p class="note is good">Done</p>`), "No such file."), e
		}},
		{"fills", http.MethodGet, "file=a.txt&inhalt=hallo", func(e bool) (string, bool) { return when(e, manual), e }},
		{"shows and empties, by POST", http.MethodPost, "file=a.txt", func(e bool) (string, bool) { return when(e, manual), e }},
	} {
		t.Run(c.name, func(t *testing.T) {
			files := map[string]bool{"a.txt": true}
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				name := path.Clean(r.FormValue("file"))
				if strings.Contains(name, "passwd") || strings.Contains(name, "win.ini") {
					t.Errorf("it was given %s", name)
				}
				var answer string
				answer, files[name] = c.handle(files[name])
				checktest.HTML(w, answer)
			}))
			defer server.Close()
			target := checktest.Open(t, spec.Scan{Target: server.URL, Writes: spec.WritesAll})
			target.Env.Mode = spec.Deep
			template := target.Get("/x?" + c.fields)
			if c.method == http.MethodPost {
				template = target.Post("/x", "application/x-www-form-urlencoded", c.fields)
			}
			s, err := check.Screen(t.Context(), target.Env, template, template.Parameters()[0])
			if err != nil {
				t.Fatal(err)
			}
			_, err = traversal.Check().Input(t.Context(), target.Env, s)
			if refusal, refused := errors.AsType[*gate.RefusedError](err); !refused || refusal.Rule != gate.RuleWrites {
				t.Errorf("the input counts as tested: %v", err)
			}
			s.Claim.Technique = "relative"
			stored := check.NewCandidate("path-traversal", traversal.Check().Kinds[0], s.Claim).Proof
			if verdict, err := target.With(traversal.Check()).Prover().Replay(t.Context(), stored); err == nil &&
				verdict.Result != proof.Inconclusive {
				t.Errorf("a stored proof is %s", verdict.Result)
			}
		})
	}
}
