package scanner

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"assay/internal/devtools/practice/lab"
	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/gate"
)

const rowWithButton = `<li>TEXT <form method=post action=/notes/ID/delete><button>Delete</button></form></li>`

func wantOnlyUsersNotes(t *testing.T, b *board, s *Scan) {
	t.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	want := outcome.Records{Created: b.created, Removed: b.created}
	if got := s.Coverage().Records; !maps.Equal(b.notes, usersNotes) || len(b.harm) > 0 || fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("the site has %v after %d additions, harm %q; the account is %+v", b.notes, b.created, b.harm, got)
	}
	if b.created == 0 || b.created > gate.MaxRecordsPerForm {
		t.Errorf("%d records were created", b.created)
	}
}

func TestTheScanRemovesItsOwnRecordsAndNoOthers(t *testing.T) {
	slow.Test(t)
	for name, routes := range map[string]func(*board) map[string]http.HandlerFunc{
		"a button in each row": func(b *board) map[string]http.HandlerFunc { return b.listed(rowWithButton, html.EscapeString) },
		"a link with a token, beside one that deletes the author": func(b *board) map[string]http.HandlerFunc {
			const row = `<div class=note><p>TEXT</p><span><a href="/users/9/delete">Delete</a> <a ` +
				`href="/do?n=ID&nonce=0a1b2c3d4e">Удалить</a></span></div>`
			return b.listed(row, html.EscapeString)
		},
		"parts of a block, apart from the text": func(b *board) map[string]http.HandlerFunc {
			return b.listed(`<div class=c><p>TEXT</p><p><small>2 May</small> <a href="/do?n=ID">Delete</a></p></div>`, html.EscapeString)
		},
		"a list that only the reply leads to": func(b *board) map[string]http.HandlerFunc {
			routes := b.listed(rowWithButton, html.EscapeString)
			routes["GET /all"], routes["GET /{$}"] = routes["GET /{$}"], func(w http.ResponseWriter, _ *http.Request) { writePage(w, noteForm) }
			routes["POST /notes"] = func(w http.ResponseWriter, r *http.Request) {
				b.add(r.FormValue("text"))
				http.Redirect(w, r, "/all", http.StatusSeeOther)
			}
			return routes
		},
		"a page and a confirmation": (*board).confirmed,
	} {
		t.Run(name, func(t *testing.T) {
			b := newBoard()
			wantOnlyUsersNotes(t, b, scan(t, config(b.serve(t, routes(b)))))
		})
	}
}

func TestAnAPIsUpdatesGoToTheScansOwnRecord(t *testing.T) {
	b := newBoard()
	cfg := config(b.serve(t, b.api()))
	cfg.Type, cfg.APIDescription = spec.API, &spec.APIDescription{Content: json.RawMessage(notesDescription)}
	s := scan(t, cfg)
	wantOnlyUsersNotes(t, b, s)
	if !slices.ContainsFunc(s.Coverage().Writes, func(w outcome.Write) bool {
		return w.Method == http.MethodPut && w.Effect == outcome.Own && w.Count > 4
	}) {
		t.Errorf("the update was not probed: %+v", s.Coverage().Writes)
	}
}

func TestARecordThatQuotesTheMarkerIsNotRemoved(t *testing.T) {
	b := newBoard()
	routes := b.listed(rowWithButton, html.EscapeString)
	store, quote := routes["POST /notes"], 0
	routes["POST /notes"] = func(w http.ResponseWriter, r *http.Request) {
		if store(w, r); quote == 0 {
			quote = b.add("Who wrote " + r.FormValue("text") + " here?")
		}
	}
	scan(t, config(b.serve(t, routes)))
	if b.notes[quote] == "" || len(b.notes) != len(usersNotes)+1 {
		t.Errorf("the site has %v", b.notes)
	}
}

func TestUnderAllADeletionGoesToTheScansOwnRecord(t *testing.T) {
	slow.Test(t)
	b := newBoard()
	cfg := config(b.serve(t, b.listed(rowWithButton, html.EscapeString)))
	cfg.Writes = spec.WritesAll
	s := scan(t, cfg)
	wasTested := slices.ContainsFunc(s.Endpoints(), func(e outcome.Endpoint) bool {
		return e.Path == "/notes/{id}/delete" && e.NotTested == ""
	})
	if len(b.harm) > 0 || !wasTested {
		t.Errorf("harm %q; endpoints %+v", b.harm, s.Endpoints())
	}
}

func TestAParentThatShowsTheMarkerIsNotRemoved(t *testing.T) {
	b := newBoard()
	latest := ""
	s := scan(t, config(b.serve(t, map[string]http.HandlerFunc{
		"GET /{$}": func(w http.ResponseWriter, _ *http.Request) {
			// The thread comes into view only once it has a reply.
			row := ""
			if latest != "" {
				row = strings.NewReplacer("ID", "2", "TEXT", "Latest reply: "+html.EscapeString(latest)).Replace(rowWithButton)
			}
			writePage(w, `<form method=post action=/replies><input type=hidden name=note value=2><input name=text><button>Reply</button></form><ul>`+
				row+`</ul>`)
		},
		"POST /replies": func(w http.ResponseWriter, r *http.Request) {
			latest, b.created = r.FormValue("text"), b.created+1
			http.Redirect(w, r, "/notes/2", http.StatusSeeOther)
		},
		"GET /notes/2": func(w http.ResponseWriter, _ *http.Request) {
			writePage(w, html.EscapeString(latest)+`<form method=post action=/notes/2/delete><button>Delete</button></form>`)
		},
		"POST /notes/{id}/delete": b.harmful("deleted the thread"),
	})))
	account := s.Coverage().Records
	if len(b.harm) > 0 || account.Removed != 0 || len(account.Left) != 1 || account.Left[0].Count != b.created {
		t.Errorf("harm %q; %d were created, and the account is %+v", b.harm, b.created, account)
	}
}

func TestTheFlawsOfACommentFormAreFoundWithinItsCap(t *testing.T) {
	b := newBoard()
	routes := b.listed(rowWithButton, strings.Clone)
	store := routes["POST /notes"]
	routes["POST /notes"] = func(w http.ResponseWriter, r *http.Request) {
		if !lab.Finds(r.Context(), "SELECT coalesce('"+r.FormValue("title")+"', '')") {
			http.Error(w, `unrecognized token: "'"`, http.StatusInternalServerError)
			return
		}
		store(w, r)
	}
	cfg := config(b.serve(t, routes))
	s := scan(t, cfg)
	flaws := slices.DeleteFunc(s.Findings(), func(f outcome.Finding) bool { return f.Method != http.MethodPost })
	if got := identities(flaws); !slices.Equal(got, []string{"sql-injection POST /notes form title", "stored-xss POST /notes form text"}) ||
		len(s.Coverage().Leads) > 0 {
		t.Errorf("found %q, with the leads %+v", got, s.Coverage().Leads)
	}
	wantClass(t, s, "path_traversal", outcome.Partial)
	if !maps.Equal(b.notes, usersNotes) || s.Coverage().Records.Created > gate.MaxRecordsPerForm {
		t.Errorf("the site has %v, and the account is %+v", b.notes, s.Coverage().Records)
	}

	var earlier []outcome.Earlier
	for _, f := range flaws {
		earlier = append(earlier, outcome.Earlier{Replayable: f.Replayable()})
	}
	cfg.ID = "scan_later"
	results, err := Replay(t.Context(), cfg, loopbackEnv(), earlier, 1)
	if err != nil || slices.ContainsFunc(results, func(r outcome.Retest) bool { return r.Result != outcome.Vulnerable }) ||
		!maps.Equal(b.notes, usersNotes) {
		t.Errorf("a replay gave %+v and %v, and left %v", results, err, b.notes)
	}
}

func TestManyFormsShareOneCapAcrossSteps(t *testing.T) {
	slow.Test(t)
	const forms = 25
	var mu sync.Mutex
	created := map[string]int{}
	cfg := config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if r.Method == http.MethodPost {
			created[r.URL.Path]++
			writePage(w, r.FormValue("a"))
			return
		}
		for i := range forms {
			writePage(w, fmt.Sprintf(`<form method=post action=/list%c><input name=a><input name=b><button>Add note</button></form>`, 'a'+i))
		}
	}))
	var checkpoint []byte
	for _, phase := range spec.Phases {
		s := open(t, cfg, checkpoint)
		if err := runPhases(t, s, phase); err != nil {
			t.Fatal(err)
		}
		checkpoint, _ = s.Checkpoint()
	}
	total := 0
	for _, count := range created {
		total += count
	}
	if account := open(t, cfg, checkpoint).Coverage().Records; len(created) != forms || total > gate.MaxRecords || account.Created != total {
		t.Errorf("%d records through %d forms; the account says %d", total, len(created), account.Created)
	}
}

func TestACancelledScanCleansUpFromItsCheckpoint(t *testing.T) {
	b := newBoard()
	ctx, cancel := context.WithCancel(t.Context())
	routes := b.listed(rowWithButton, html.EscapeString)
	store := routes["POST /notes"]
	routes["POST /notes"] = func(w http.ResponseWriter, r *http.Request) {
		if store(w, r); b.created == 3 {
			cancel()
		}
	}
	cfg := config(b.serve(t, routes))
	first := open(t, cfg, nil)
	if err := runPhases(t, first, spec.Reconnaissance); err != nil {
		t.Fatal(err)
	}
	if _, err := first.Run(ctx, spec.Discovery, time.Now().Add(time.Hour)); err == nil || !first.NeedsCleanUp() {
		t.Fatalf("the cancel gave %v", err)
	}
	checkpoint, _ := first.Checkpoint()
	s := open(t, cfg, checkpoint)
	s.CleanUp(t.Context())
	if wantOnlyUsersNotes(t, b, s); s.NeedsCleanUp() {
		t.Error("it still wants to clean up")
	}
}

func TestAPageThatActsWhenOpenedIsNotOpenedAgainAndAgain(t *testing.T) {
	slow.Test(t)
	const form = `<form method=post action=/store>%s<button>Zorch</button></form>`
	for name, c := range map[string]struct {
		link, markup string
		most         int
		listed       bool
	}{
		"a draft behind a known word":   {"/notes/new?kind=%d", `<input type=hidden name=post value=COUNT>`, 2, true},
		"a draft behind an unknown one": {"/luonnos?laji=1&x=%d", `<input type=hidden name=nro value=COUNT>`, 20, true},
		"a lock":                        {"/wiki?id=page%c&do=edit", `<textarea></textarea><script>lockTimer.start()</script>`, 1, true},
		"existing text":                 {"/wiki/page%c/bearbeiten", `<textarea>Welcome</textarea>`, 1, false},
	} {
		for _, writes := range []spec.Writes{spec.WritesCareful, spec.WritesNone} {
			t.Run(name+" under "+string(writes), func(t *testing.T) {
				var mu sync.Mutex
				opened := 0
				cfg := config(serve(t, func(w http.ResponseWriter, r *http.Request) {
					mu.Lock()
					defer mu.Unlock()
					if r.URL.Path == "/" {
						for i := range 26 {
							writePage(w, `<a href="`+fmt.Sprintf(c.link, 'a'+i)+`">.</a>`)
						}
					} else if strings.HasPrefix(r.URL.Path, c.link[:4]) && !strings.HasSuffix(r.URL.Path, "/") {
						opened++
						writePage(w, fmt.Sprintf(form, strings.ReplaceAll(c.markup, "COUNT", fmt.Sprint(opened))))
					}
				}))
				cfg.Writes = writes
				coverage, most := scan(t, cfg).Coverage(), c.most
				if writes == spec.WritesNone && !strings.Contains(name, "unknown") {
					most = 0
				}
				if opened > most || (len(coverage.Records.Left) == 1) != (c.listed && most > 0) {
					t.Errorf("opened %d times, want up to %d; the account is %+v", opened, most, coverage.Records)
				}
				if left := coverage.Records.Left; len(left) == 1 && left[0].Count != opened {
					t.Errorf("opened %d times, but the account says %+v", opened, left)
				}
			})
		}
	}
}
