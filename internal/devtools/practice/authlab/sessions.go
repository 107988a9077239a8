package authlab

import (
	"crypto/rand"
	"html"
	"net/http"
	"strconv"
	"time"

	"assay/internal/devtools/practice/lab"
	"assay/internal/scanmodel/spec"
)

// sessions has the flaws of a login form and of sessions in cookies.
func sessions() lab.Lab {
	return lab.Define(lab.Lab{Name: "sessions", New: newSessions, Configure: configureSessions})
}

func newSessions(options lab.Options) http.Handler {
	s := newSite(options)
	s.links = `<a href="/ledger">Ledger</a><a href="/papers">Papers</a><a href="/guests">Guests</a><form method="post" action="/locker">` +
		`<input type="submit" value="Open"></form>`
	lockers := 0
	s.routes["POST /locker"] = s.members(func(w http.ResponseWriter, _ *http.Request) {
		lockers++
		setCookie(w, "lockerSession", s.Either(strconv.Itoa(lockers), hashOf(rand.Text())))
		// Neither is a session, though both are named after one.
		setCookie(w, "session_count", strconv.Itoa(lockers))
		setCookie(w, "last_session", strconv.FormatInt(time.Now().Unix(), 10))
		lab.Page(w, menu)
	})
	guests := 0
	s.routes["GET /guests"] = s.members(func(w http.ResponseWriter, _ *http.Request) {
		guests++
		setCookie(w, "guest_sid", hashOf(s.Either(strconv.Itoa(guests), rand.Text())))
		lab.Page(w, menu+"<p>No guests today.</p>")
	})
	s.routes["GET /papers"] = s.members(func(w http.ResponseWriter, r *http.Request) {
		lab.Page(w, menu+`<img src="https://pictures.invalid/seal.png`+s.Either("?sid="+html.EscapeString(sessionOf(r)), "")+`">`)
	})
	s.routes["GET /ledger"] = func(w http.ResponseWriter, r *http.Request) {
		ledger := menu + "<p>Coal, twelve sacks</p><p>Candles, one box</p>"
		if s.sessions[sessionOf(r)] {
			lab.Page(w, ledger)
			return
		}
		w.Header().Set("Location", "/login")
		lab.Send(w, http.StatusFound, "text/html", lab.Document(s.Either(ledger, loginForm)))
	}
	if s.Flawed {
		s.routes["POST /login"], s.routes["GET /logout"] = s.carelessLogin, leave
	}
	return s
}

func (s *site) carelessLogin(w http.ResponseWriter, r *http.Request) {
	name, given := r.PostFormValue("email"), r.PostFormValue("password")
	switch {
	case s.verify(name, given) || matchesConcatenated(r.Context(), name, given):
		id := sessionOf(r)
		if id == "" {
			id = rand.Text()
		}
		s.sessions[id] = true
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: id, Path: "/", SameSite: http.SameSiteLaxMode})
		http.Redirect(w, r, "/", http.StatusSeeOther)
	case name == user:
		lab.Page(w, "<p>Wrong password.</p>"+loginForm)
	default:
		lab.Page(w, "<p>No such member.</p>"+loginForm)
	}
}

// configureSessions allows the button that opens a locker, which has no field to fill.
func configureSessions(scan *spec.Scan) {
	byForm(scan)
	scan.AllowWrites = []string{"POST /locker"}
}
