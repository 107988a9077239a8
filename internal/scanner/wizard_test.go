package scanner

import (
	"crypto/rand"
	"html"
	"net/http"
	"strings"
	"sync"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/gate"
)

// wizardSite has two steps before a search that echoes its value.
type wizardSite struct {
	// oneTime has each submission use up its step's state, redirects shows each step at an address of its own,
	// and showsAgain repeats the search's form with its results.
	oneTime, redirects, showsAgain bool
	// short leaves out the second step, and allowed lifts the caps.
	short, allowed bool

	mu    sync.Mutex
	valid map[string]string
	sent  map[string]int
}

func (s *wizardSite) form(step string) string {
	state := "s1" + rand.Text()
	s.valid[state] = step
	fields := map[string]string{
		"/second": `<input type=radio name=size value=s><input type=radio name=size value=m><button>Weiter</button>`,
		"/third":  `<input name=plant><button>Search</button>`,
	}
	return `<form method=post action=` + step + `><input type=hidden name=flow value=` + state + `>` + fields[step] + `</form>`
}

func (s *wizardSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	next, state := map[string]string{"/first": "/second", "/second": "/third"}[r.URL.Path], r.PostFormValue("flow")
	if s.short && next != "" {
		next = "/third"
	}
	reached, _ := r.Cookie("reached")
	switch {
	case r.URL.Path == "/":
		writePage(w, `<form method=post action=/first><input name=town><button>Next &raquo;</button></form>`)
		return
	case r.Method != http.MethodPost && reached != nil && reached.Value == r.URL.Path:
		writePage(w, s.form(r.URL.Path))
		return
	case r.Method != http.MethodPost:
		http.NotFound(w, r)
		return
	case r.URL.Path != "/first" && s.valid[state] != r.URL.Path:
		writePage(w, "<h1>Begin again</h1>")
		return
	case s.oneTime:
		delete(s.valid, state)
	}
	s.sent[r.URL.Path]++
	switch {
	case next != "" && s.redirects:
		http.SetCookie(w, &http.Cookie{Name: "reached", Value: next})
		http.Redirect(w, r, next, http.StatusSeeOther)
	case next != "":
		writePage(w, "<p>"+html.EscapeString(r.PostFormValue("town"))+"</p>"+s.form(next))
	case s.showsAgain:
		writePage(w, "<p>Results for "+r.PostFormValue("plant")+"</p>"+s.form("/third"))
	default:
		writePage(w, "<p>Results for "+r.PostFormValue("plant")+"</p>")
	}
}

func TestALaterStepOfAWizardIsReachedWithinTheCaps(t *testing.T) {
	slow.Test(t)
	for name, site := range map[string]*wizardSite{
		"lasting state":              {},
		"one-time state":             {oneTime: true, short: true},
		"one-time state, redirected": {oneTime: true, redirects: true, allowed: true},
		"state that is renewed":      {oneTime: true, showsAgain: true, short: true},
	} {
		t.Run(name, func(t *testing.T) {
			site.valid, site.sent = map[string]string{}, map[string]int{}
			cfg := config(serve(t, site.ServeHTTP))
			if site.allowed {
				cfg.AllowWrites = []string{"POST /first", "POST /second"}
			}
			first := open(t, cfg, nil)
			if err := runPhases(t, first, spec.Reconnaissance); err != nil {
				t.Fatal(err)
			}
			checkpoint, _ := first.Checkpoint()
			s := finish(t, open(t, cfg, checkpoint))
			if !strings.Contains(strings.Join(identities(s.Findings()), ","), "reflected-xss POST /third form plant") {
				t.Errorf("found %q after %v; leads: %+v", identities(s.Findings()), site.sent, s.Coverage().Leads)
			}
			if !site.allowed && max(site.sent["/first"], site.sent["/second"]) > gate.MaxRecordsPerForm {
				t.Errorf("sent %v", site.sent)
			}
		})
	}
}

func TestAStepThatDoesMoreThanAskIsHeld(t *testing.T) {
	var page strings.Builder
	for _, form := range []string{
		`/a><input type=hidden name=id value=7>`, `/b><input type=checkbox name=sure required>`, `/c><input name=town value=Ulm>`,
		`/d><input name=town><input type=number name=seats value=3>`, `/e><input name=who><input type=password name=p>`,
		`/f><input name=town><input type=file name=doc>`, `/g>This cannot be undone. <input name=reason>`, `/h><input name=confirmation>`,
		`/i><select name=plan><option value=a selected>A</select>`, `/j onsubmit="return confirm('?')"><input name=town>`,
		`/account/close><input name=reason>`, `/jobs/7/start><input name=reason>`, `/checkout><input name=town>`, `/k><input name=otp>`,
	} {
		page.WriteString(`<form method=post action=` + form + `<button>Continue</button></form>`)
	}
	page.WriteString(`<form method=post action=/l><input name=town><button>Save and continue</button></form>
		<h2>Konto löschen</h2><form method=post action=/m><input name=grund><button>Weiter</button></form>`)
	s := scan(t, config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			t.Errorf("sent POST %s", r.URL)
		}
		writePage(w, `<meta charset=utf-8>`+page.String())
	})))
	if held := s.Coverage().Blocked; len(held) != strings.Count(page.String(), "<form") {
		t.Errorf("held %+v", held)
	}
}
