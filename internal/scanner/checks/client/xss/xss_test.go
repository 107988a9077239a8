package xss_test

import (
	"encoding/json"
	"fmt"
	"html"
	"html/template"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/client/xss"
)

func raw(s string) string { return s }

func without(pattern string) func(string) string {
	return func(s string) string { return regexp.MustCompile(pattern).ReplaceAllString(s, "") }
}

func asJSON(s string) string {
	encoded, _ := json.Marshal(s)
	return string(encoded)
}

var (
	noAngles    = without(`[<>]`)
	escaped     = html.EscapeString
	jsEscaped   = template.JSEscapeString
	backslashed = strings.NewReplacer(`'`, `\'`, `"`, `\"`, "<", "").Replace
)

func TestContexts(t *testing.T) {
	for _, c := range []struct {
		name, page string
		filter     func(string) string
		flawed     bool
	}{
		{"text", `<p>@</p>`, raw, true},
		{"text, escaped", `<p>@</p>`, escaped, false},
		{"text, upper-cased", `<p>@</p>`, strings.ToUpper, true},
		{"text, script tags removed", `<p>@</p>`, without(`(?i)</?script[^>]*>`), true},
		{"text, handlers removed", `<p>@</p>`, without(`(?i)on\w+=`), true},
		{"text, spaces and scripts removed", `<p>@</p>`, without(`(?i) |script`), true},
		{"text, tags removed", `<p>@</p>`, without(`<[^>]*>?`), false},
		{"text, nested beyond the parser", strings.Repeat("<div>", 600) + `@`, raw, true},
		{"text, nested and escaped", strings.Repeat("<div>", 600) + `@`, escaped, false},
		{"double-quoted attribute", `<input value="@">`, noAngles, true},
		{"double-quoted attribute, quotes removed", `<input value="@">`, without(`"`), false},
		{"single-quoted attribute", `<input value='@'>`, without(`[<>"]`), true},
		{"single-quoted attribute, escaped", `<input value='@'>`, escaped, false},
		{"unquoted attribute", `<input value=@>`, escaped, true},
		{"unquoted attribute, encoded", `<input value=@>`, url.QueryEscape, false},
		{"attribute name", `<p @>`, noAngles, true},
		{"link", `<a href="@">back</a>`, escaped, true},
		{"link, scheme removed", `<a href="@">back</a>`, func(s string) string { return escaped(without(`javascript:`)(s)) }, true},
		{"link's query", `<a href="/find?q=@">more</a>`, escaped, false},
		{"image address", `<img src="@">`, escaped, false},
		{"script address", `<script src="@"></script>`, escaped, true},
		{"script address's path", `<script src="/js/@"></script>`, escaped, false},
		{"handler, escaped as HTML only", `<a onclick="return pick('@')">x</a>`, escaped, true},
		{"handler, escaped twice", `<a onclick="return pick('@')">x</a>`, func(s string) string { return escaped(jsEscaped(s)) }, false},
		{"attribute that is no handler", `<a only="'@'">x</a>`, escaped, false},
		{"srcdoc", `<iframe srcdoc="@"></iframe>`, escaped, true},
		{"single-quoted string", `<script>const q = '@';</script>`, noAngles, true},
		{"double-quoted string", `<script>find({q: "@"})</script>`, noAngles, true},
		{"string, backslashes kept", "<script>\nconst q = '@';\n</script>", backslashed, true},
		{"string, quotes escaped", `<script>const q = '@';</script>`, without(`['\\]`), true},
		{"string, escaped", `<script>const q = '@';</script>`, jsEscaped, false},
		{"string, escaped as HTML", `<script>const q = '@';</script>`, escaped, false},
		{"JSON in a script", `<script>const q = @;</script>`, asJSON, false},
		{"template literal", "<script>const q = `@`;</script>", jsEscaped, true},
		{"code", `<script>const n = @;</script>`, escaped, true},
		{"code, letters and digits only", `<script>const n = @;</script>`, without(`\W`), false},
		{"module", `<script type=module>import a from "./a.js"; a('@')</script>`, noAngles, true},
		{"script's comment", `<script>/* @ */</script>`, escaped, true},
		{"regular expression", `<script>const r = /@/;</script>`, escaped, true},
		{"data block", `<script type="application/json">{"q": "@"}</script>`, raw, true},
		{"data block, no angles", `<script type="application/json">["@"]</script>`, noAngles, false},
		{"comment", `<!-- @ -->`, raw, true},
		{"comment that cannot be closed", `<!-- @ -->`, without(`-`), false},
		{"textarea", `<textarea>@</textarea>`, raw, true},
		{"textarea that cannot be closed", `<textarea>@</textarea>`, without(`/`), false},
		{"title", `<title>@</title>`, raw, true},
		{"style", `<style>p { color: @ }</style>`, raw, true},
		{"attribute, far down a long page", strings.Repeat("<p>x</p>", 5000) + `<input value="@">`, noAngles, true},
		{"string, far down a long page", strings.Repeat("<p>x</p>", 5000) + `<script>f('<b>', '@')</script>`, noAngles, true},
		{"option", `<select><option>@</option></select>`, raw, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
				checktest.HTML(w, "<!doctype html>"+strings.ReplaceAll(c.page, "@", c.filter(r.FormValue("q"))))
			})
			checktest.Expect(t, target.Query(xss.Reflected(), "/?q=book"), c.flawed)
		})
	}
}

func TestSeveralEchoes(t *testing.T) {
	for name, last := range map[string]func(string) string{"sound": escaped, "flawed": raw} {
		t.Run(name, func(t *testing.T) {
			target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
				q := r.FormValue("q")
				checktest.HTML(w, fmt.Sprintf(`<title>%s</title><a href="?q=%s">next</a><script>f('%s')</script><textarea>%s</textarea>`,
					escaped(q), url.QueryEscape(q), jsEscaped(q), last(q)))
			})
			checktest.Expect(t, target.Query(xss.Reflected(), "/?q=book"), name == "flawed")
		})
	}
}

func TestOnlyRenderedRepliesCount(t *testing.T) {
	for _, c := range []struct {
		name, header, value string
		status              int
		flawed              bool
	}{
		{"error page", "X-Unused", "", http.StatusNotFound, true},
		{"JSON", "Content-Type", "application/json", http.StatusOK, false},
		{"plain text", "Content-Type", "text/plain", http.StatusOK, false},
		{"download", "Content-Disposition", "attachment; filename=a.html", http.StatusOK, false},
		{"redirect", "Location", "/", http.StatusFound, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Type", "text/html")
				w.Header().Set(c.header, c.value)
				w.WriteHeader(c.status)
				fmt.Fprintf(w, `{"q": "%s"}`, r.FormValue("q"))
			})
			checktest.Expect(t, target.Query(xss.Reflected(), "/?q=book"), c.flawed)
		})
	}
}

func TestAStoredEchoIsAStoredFindingAndEndsTheSearch(t *testing.T) {
	var mu sync.Mutex
	var guestBook string
	target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		guestBook += "<p>" + r.FormValue("note")
		checktest.HTML(w, guestBook)
	})
	form := target.Post("/guests", "application/x-www-form-urlencoded", "note=hello")
	screening, err := check.Screen(t.Context(), target.Env, form, form.Parameters()[0])
	if err != nil {
		t.Fatal(err)
	}
	candidates, err := xss.Reflected().Input(t.Context(), target.Env, screening)
	if err != nil || len(candidates) != 1 {
		t.Fatalf("%d candidates, %v", len(candidates), err)
	}
	finding, _, err := target.With(xss.Stored()).Prover().Validate(t.Context(), candidates[0])
	if err != nil || finding == nil || finding.Check != "stored-xss" {
		t.Errorf("finding %+v, %v", finding, err)
	}
	mu.Lock()
	defer mu.Unlock()
	if left := strings.Count(guestBook, "(1)"); left > 3 {
		t.Errorf("%d probes were left behind", left)
	}
}
