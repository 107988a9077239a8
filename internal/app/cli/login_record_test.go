package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pquerna/otp/totp"

	"assay/internal/devtools/slow"
	"assay/internal/platform/porttest"
)

const (
	staffPassword = "Horse-7-staple"
	staffSecret   = "JBSWY3DPEHPK3PXP"
	// typedCode stands for the code that the user read from their device.
	typedCode = "90817263"
)

// staffSite has a login that only its steps get through. Its ids change with each visit.
func staffSite(t *testing.T, attempts *atomic.Int32) string {
	var visits atomic.Int32
	site := http.NewServeMux()
	site.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.Header.Get("Cookie"), "session=0123456789abcdef") {
			fmt.Fprint(w, `<html><h1>Your orders</h1>`)
			return
		}
		http.Redirect(w, r, "/entry", http.StatusFound)
	})
	site.HandleFunc("GET /entry", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<html><button>Kunden</button><button id=b%[1]d onclick="document.forms[0].hidden = false">Personal</button>
			<form method=post action=/entry hidden><input name=firma><input id=i%[1]d name=user><input name=pw type=password>
			<button type=button onclick="this.form.pw.type = 'text'">Zeigen</button>
			<select name=ort><option>nord<option>west</select><label><input type=checkbox name=agb hidden>AGB</label>
			<button name=go value=1>Weiter</button></form>`, visits.Add(1))
	})
	site.HandleFunc("POST /entry", func(w http.ResponseWriter, r *http.Request) {
		attempts.Add(1)
		if r.ParseForm() != nil || r.PostForm.Encode() != "agb=on&firma=%24%7BHOME%7D&go=1&ort=west&pw="+staffPassword+"&user=ann" {
			http.Redirect(w, r, "/entry", http.StatusFound)
			return
		}
		fmt.Fprint(w, `<html><p></p><script>document.querySelector("p").attachShadow({mode: "open"}).innerHTML =
			"<form method=post action=/second><input name=zahl><button>Fertig</button></form>"</script>`)
	})
	site.HandleFunc("POST /second", func(w http.ResponseWriter, r *http.Request) {
		if code := r.FormValue("zahl"); code == typedCode || totp.Validate(code, staffSecret) {
			w.Header().Set("Set-Cookie", "session=0123456789abcdef")
		}
		http.Redirect(w, r, "/", http.StatusFound)
	})
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	return server.URL
}

func TestARecordedLoginIsSavedWithoutItsSecretsAndReplayed(t *testing.T) {
	var attempts atomic.Int32
	s, site := newShell(t), staffSite(t, &attempts)
	s.env["LOGIN_TOTP_SECRET"], s.env["KEY"] = staffSecret, "firewall-key"
	config := writeFile(t, "assay.yaml", "# Staging\nheaders:\n  X-Key: ${KEY}\n")
	recorded := s.record(func(p *person) {
		p.click(`$("[onclick]")`)
		p.click(`$("[name=firma]")`)
		p.types("${HOME}")
		p.click(`$("[name=user]")`)
		p.types("ann")
		p.click(`$("[type=button]")`)
		p.click(`$("[name=pw]")`)
		p.types(staffPassword)
		p.send("Runtime.evaluate", `{"expression":"document.forms[0].ort.focus()"}`)
		p.types("w")
		p.click(`$("label")`)
		p.click(`$("[name=go]")`)
		p.click(`$("p").shadowRoot.querySelector("input")`)
		p.types(typedCode + "\r")
		p.see(`$("h1")`)
	}, site, "--config", config, "--output", config, "--force")
	saved := string(porttest.Must(os.ReadFile(config)))
	t.Log(saved)
	recorded.exits(0, "Saved 10 steps", "LOGIN_PASSWORD and LOGIN_TOTP_SECRET", "primary (browser): worked")
	for _, secret := range []string{staffPassword, staffSecret, typedCode, "firewall-key"} {
		if strings.Contains(saved+recorded.stdout+recorded.stderr, secret) {
			t.Errorf("%s was saved or shown", secret)
		}
	}
	for _, kept := range []string{"# Staging", "${KEY}", "username: ann", "$${HOME}", "text: Personal"} {
		if !strings.Contains(saved, kept) {
			t.Errorf("the file lacks %s", kept)
		}
	}
	s.run("scan", "--config", config).exits(2, "${LOGIN_PASSWORD}")
	s.env["LOGIN_PASSWORD"] = staffPassword
	scanned := s.run("scan", "--config", config, "--dry-run", "--rate", "5000", "--format", "json").exits(0, `"confirmed"`)
	if strings.Contains(scanned.stdout, staffPassword) || attempts.Load() != 3 {
		t.Errorf("%d logins were sent, and the result is:\n%s", attempts.Load(), scanned.stdout)
	}
}

func TestARecordingThatCannotBeReplayedSafelyIsNotSaved(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<html><input type=password id=pin readonly><button onclick="pin.value += 7">7</button>
			<a href="http://provider.invalid/">Elsewhere</a>`)
	}))
	t.Cleanup(site.Close)
	for element, reason := range map[string]string{`$("button")`: "keypad", `$("a")`: "--login-origin"} {
		s, output := newShell(t), filepath.Join(t.TempDir(), "login.yaml")
		s.record(func(p *person) {
			p.click(element)
			<-p.ctx.Done()
		}, site.URL, "--output", output).exits(1, reason, "Nothing was saved")
		if _, err := os.Stat(output); err == nil {
			t.Errorf("%s: a file was written", reason)
		}
		s.dialledOnly(site.Listener.Addr().String())
	}
}

func TestRecordingSaysFirstWhatItLacks(t *testing.T) {
	s, existing, fresh := newShell(t), writeFile(t, "assay.yaml", "mode: deep"), filepath.Join(t.TempDir(), "login.yaml")
	const target = "http://127.0.0.1:1"
	s.run("login", target, "--force").exits(2, "need --record")
	s.run("login", target, "--record", "--output", existing).exits(2, "exists", "--force")
	s.run("login", target, "--record", "--output", filepath.Join(fresh, "below")).exits(2, "--output")
	s.run("login", target, "--record", "--output", fresh).exits(1, "needs Chromium", "ASSAY_BROWSER")
	if s.env["ASSAY_BROWSER"] = porttest.Must(os.Executable()); runtime.GOOS == "linux" {
		s.run("login", target, "--record", "--output", fresh).exits(1, "needs a display")
	}
	if len(s.world.Dialed()) > 0 || string(porttest.Must(os.ReadFile(existing))) != "mode: deep" {
		t.Errorf("the file was changed, or %q was dialled", s.world.Dialed())
	}
}

func TestMalformedStepsAreRefusedByName(t *testing.T) {
	slow.Test(t)
	for login, reason := range map[string]string{
		"type: form, steps: [{action: click, selector: a}]":                          "steps: does not belong",
		"type: browser, steps: [{action: hover, selector: a}]":                       "steps[0].action",
		"type: browser, steps: [{action: click}]":                                    "steps[0].selector",
		"type: browser, steps: [{action: click, selector: a, value: b}]":             "steps[0].value",
		"type: browser, steps: [{action: fill, selector: a, credential: code}]":      "totp_secret",
		"type: browser, steps: [{action: click, selector: a, credential: password}]": "steps[0].credential",
	} {
		config := writeFile(t, "assay.yaml", "authentication: {password: secret, "+login+"}")
		newShell(t).run("login", "http://127.0.0.1:1", "--config", config).exits(2, reason)
	}
}
