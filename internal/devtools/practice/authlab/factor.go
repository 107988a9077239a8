package authlab

import (
	"crypto/rand"
	"net/http"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"

	"assay/internal/devtools/practice/lab"
	"assay/internal/scanmodel/spec"
)

const (
	factorSecret = "JBSWY3DPEHPK3PXP"
	codeForm     = `<p>Open your authenticator.</p><form method="post" action="/second"><input name="otp"><button>Verify</button></form>`
)

// factor has a second factor, whose codes change every second so that a scan need not wait.
func factor() lab.Lab {
	return lab.Define(lab.Lab{Name: "second-factor", New: newFactor, Configure: func(scan *spec.Scan) {
		byForm(scan)
		scan.Authentication.TOTPSecret = "otpauth://totp/doors?period=1&secret=" + factorSecret
	}})
}

func newFactor(options lab.Options) http.Handler {
	s, pending, used := newSite(options), map[string]bool{}, map[string]bool{}
	s.routes["POST /login"] = func(w http.ResponseWriter, r *http.Request) {
		// Only a whole login clears the count of failures.
		if r.PostFormValue("email") != user || (r.PostFormValue("password") != password && !s.count(false)) {
			lab.Page(w, "<p>Wrong name or password.</p>"+loginForm)
			return
		}
		id := rand.Text()
		pending[id], s.sessions[id] = true, s.Flawed
		setCookie(w, "sid", id)
		lab.Page(w, codeForm)
	}
	s.routes["POST /second"] = func(w http.ResponseWriter, r *http.Request) {
		code := r.PostFormValue("otp")
		// A malformed code is not valid.
		valid, _ := totp.ValidateCustom(code, factorSecret, time.Now(), totp.ValidateOpts{Period: 1, Skew: 10, Digits: otp.DigitsSix})
		if !pending[sessionOf(r)] || !s.count(valid && (s.Flawed || !used[code])) {
			lab.Page(w, "<p>Wrong code.</p>"+codeForm)
			return
		}
		used[code] = true
		delete(s.sessions, sessionOf(r))
		s.admit(w, r)
	}
	return s
}
