package gate

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/formtoken"
)

// Each site refuses a token in silence, by the redirect that it also gives to a good one, or with 403.
func TestTokensAreReusedOnlyWhileTheyLast(t *testing.T) {
	const submissions = 40
	numbered := func(n int) string { return "token-no-" + strconv.Itoa(n) }
	for name, site := range map[string]struct {
		// issue gives the next token, from the number of those accepted.
		issue             func(accepted int) string
		cookie, oneTime   bool
		refusal, mostRead int
	}{
		"the session's":            {issue: func(int) string { return "token-of-session" }, refusal: http.StatusFound, mostRead: 8},
		"masked, beside a cookie":  {issue: func(int) string { return rand.Text() }, cookie: true, refusal: http.StatusForbidden, mostRead: 8},
		"new on each page":         {issue: func(int) string { return rand.Text() }, oneTime: true, refusal: http.StatusFound},
		"new after each use":       {issue: numbered, oneTime: true, refusal: http.StatusFound},
		"one-time, and no error":   {issue: func(int) string { return rand.Text() }, cookie: true, oneTime: true, refusal: http.StatusSeeOther},
		"one-time beside a cookie": {issue: func(int) string { return rand.Text() }, cookie: true, oneTime: true, refusal: http.StatusForbidden},
	} {
		t.Run(name, func(t *testing.T) {
			var mu sync.Mutex
			valid, accepted, read := map[string]bool{}, 0, 0
			cfg := config(serve(t, func(w http.ResponseWriter, r *http.Request) {
				mu.Lock()
				defer mu.Unlock()
				switch token := r.FormValue("csrf"); {
				case r.Method == http.MethodGet:
					token, read = site.issue(accepted), read+1
					if valid[token] = true; site.cookie {
						w.Header().Set("Set-Cookie", "csrftoken=of-the-browser")
					}
					_, _ = fmt.Fprintf(w, `<form><input type=hidden name=csrf value=%s></form>`, token)
				case !valid[token]:
					http.Redirect(w, r, "/", site.refusal)
				default:
					valid[token], accepted = !site.oneTime, accepted+1
					http.Redirect(w, r, "/", http.StatusFound)
				}
			}))
			cfg.Writes = spec.WritesAll
			g := newGate(t, cfg)
			for range submissions {
				if _, err := g.Send(t.Context(), endpoint.Request{
					Original: &endpoint.Request{Method: http.MethodPost, URL: cfg.Target + "/"},
					Method:   http.MethodPost, URL: cfg.Target + "/", Header: http.Header{"Content-Type": {endpoint.FormType}},
					Body: []byte("csrf=" + formtoken.Placeholder(0)), Token: &formtoken.Source{Page: cfg.Target + "/", Fields: []string{"csrf"}},
				}); err != nil {
					t.Fatal(err)
				}
			}
			if accepted != submissions || !site.oneTime && (read > site.mostRead || !g.TokensLast()) {
				t.Errorf("%d accepted, after %d reads of the page; tokens last: %v", accepted, read, g.TokensLast())
			}
		})
	}
}
