package scanner

import (
	"crypto/rand"
	"fmt"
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

// postsTo scans a site of the pages, each in a folder of its own, and counts the POSTs that each one gets.
func postsTo(t *testing.T, pages []string, reply string) (sent []int, held int) {
	t.Helper()
	var mu sync.Mutex
	sent = make([]int, len(pages))
	folder := func(i int) string { return fmt.Sprintf("/q%cx%c/", 'a'+i/26, 'a'+i%26) }
	s := scan(t, config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		var index strings.Builder
		for i, page := range pages {
			switch {
			case r.Method == http.MethodPost && strings.HasPrefix(r.URL.Path, folder(i)):
				sent[i]++
				writePage(w, reply)
				return
			case r.URL.Path == folder(i):
				writePage(w, "<meta charset=utf-8>"+page)
				return
			}
			index.WriteString("<a href=" + folder(i) + ">.</a>")
		}
		if r.URL.Path != "/" {
			http.NotFound(w, r)
			return
		}
		writePage(w, index.String())
	})))
	return sent, len(s.Coverage().Blocked)
}

func stepForm(rest string) string {
	return `<form method=post action=` + rest + `<button>Continue</button></form>`
}

func TestAStepThatDoesMoreThanAskIsHeld(t *testing.T) {
	slow.Test(t)
	plain := stepForm(`a><input name=town>`)
	pages := []string{
		`<form method=post><input name=town><button>Save and continue</button></form>`,
		`<h2>Konto löschen</h2><h3>Warum?</h3>` + plain, plain + `<p>This cannot be undone.</p>`, `<title>Erase the diary</title>` + plain,
		`<header><h1>Your ballot</h1></header>` + plain, plain + `<footer>Going on removes nothing but is irreversible</footer>`,
		`<p>Yhteensä 45,90</p>` + plain, `<p>£5</p>` + plain, `<h1>Réserver</h1>` + plain, `<nav>` + plain + `</nav>`,
		`<p>` + strings.Repeat("Tätä ei voi perua. ", 8) + `</p>` + plain, plain + `<form method=post action=b></form>`,
	}
	for _, form := range []string{
		`a><input type=hidden name=id value=7>`, `a><input type=checkbox name=sure required>`, `a><input name=town value=Ulm>`,
		`a><input name=town><input type=number name=seats value=3>`, `a><input name=who><input type=password name=p>`,
		`a><input name=town><input type=file name=doc>`, `a>This cannot be undone. <input name=reason>`, `a><input name=confirmation>`,
		`a><select name=size><option value=a selected>A</select>`, `a onsubmit="return confirm('?')"><input name=town>`,
		`account/close><input name=reason>`, `jobs/7/start><input name=reason>`, `checkout><input name=town>`, `a><input name=otp>`,
		`a><a href=#>Wipe it all</a><input name=town>`, `a><input name=town placeholder="Why cancel?">`, `billing/two><input name=town>`,
		`a><select name=tier><option>a</select>`, `a><input type=radio name=v value=premium>`, `reservation><input name=town>`,
	} {
		pages = append(pages, stepForm(form))
	}
	sent, held := postsTo(t, pages, "<p>Done</p>")
	for i, count := range sent {
		if count > 0 {
			t.Errorf("sent %s", pages[i])
		}
	}
	if held < len(pages) {
		t.Errorf("%d of %d are listed as held", held, len(pages))
	}
}

func TestAStepThatLeadsToNoOtherIsSentOnce(t *testing.T) {
	slow.Test(t)
	step := stepForm(`a><label>Town <input name=town></label>`)
	page := `<nav><a href=#>Account</a> <a href=#>Billing</a></nav><h1>Where do you live?</h1>` + step
	other := `<form method=post action=/find><input name=q><button>Search</button></form>`
	for name, reply := range map[string]string{
		"no form": "<p>Done</p>", "the same form": step, "the layout's form": "<header>" + other + "</header>",
		"a full page": "<p>" + strings.Repeat("Welcome home. ", 20) + "</p>" + other,
	} {
		if sent, _ := postsTo(t, []string{page}, reply); sent[0] != 1 {
			t.Errorf("with %s in its reply, it was sent %d times", name, sent[0])
		}
	}
}
