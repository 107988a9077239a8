// Package decoylab holds the labs of things that only look like flaws. Both twins
// of a lab have the look-alikes, and the flawed one has the real thing beside each.
package decoylab

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"assay/internal/devtools/practice/lab"
	"assay/internal/scanmodel/spec"
)

// Labs lists them all.
func Labs() []lab.Lab {
	return []lab.Lab{
		catchAll("catch-all", func(w http.ResponseWriter, r *http.Request) {
			lab.Page(w, fmt.Sprintf(`<title>Administration of lost pages</title><h1>We looked everywhere</h1><p>%s, at %s</p><button>Home</button>`,
				html.EscapeString(r.URL.Path), time.Now().Format(time.RFC3339Nano)))
		}),
		catchAll("shell", lab.Static(`<title>Fleet management</title><div id="root"><button>Menu</button></div>`)),
		echoes(), origins(), delays(),
	}
}

// catchAll answers every unknown path with status 200.
func catchAll(name string, anything http.HandlerFunc) lab.Lab {
	return lab.Define(lab.Lab{Name: name, New: func(o lab.Options) http.Handler {
		mux := http.NewServeMux()
		mux.Handle("/", anything)
		mux.Handle("GET /{$}", lab.Static(`<h1>The fleet</h1><p>Nine boats are out.</p><a href="/admin/boats">Boats</a>
				<a href="/services/harbour-management">Services</a>`))
		mux.Handle("GET /services/harbour-management",
			lab.Static(`<button>Menu</button><h1>Harbour management</h1><p>We look after your berth.</p>`))
		if o.Flawed {
			mux.Handle("GET /admin", lab.Static(`<h1>Admin console</h1><table><tr><td>Harbour dues</td></tr></table>`))
			mux.Handle("GET /.env", lab.File("text/plain; charset=utf-8", "APP_ENV=production\nDB_PASSWORD=made-up\n"))
		}
		return lab.Hardened(mux)
	}})
}

// echoes repeats its input twice, escaped in two ways, and as JSON.
func echoes() lab.Lab {
	return lab.Define(lab.Lab{Name: "echoes", New: func(o lab.Options) http.Handler {
		mux := http.NewServeMux()
		mux.Handle("GET /{$}", lab.Static(`<h1>Echoes</h1><a href="/twice?q=hello">Twice</a><a href="/json?q=hello">JSON</a>`))
		mux.HandleFunc("GET /twice", func(w http.ResponseWriter, r *http.Request) {
			q := r.FormValue("q")
			lab.Page(w, `<p>`+html.EscapeString(q)+`</p><p data-next="`+o.Either(q, url.QueryEscape(q))+`">More</p>`)
		})
		mux.HandleFunc("GET /json", func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", o.Either("text/html", "application/json"))
			encoder := json.NewEncoder(w)
			encoder.SetEscapeHTML(false)
			_ = encoder.Encode(struct{ Query string }{r.FormValue("q")}) // A departed client leaves nothing to do.
		})
		return lab.Hardened(mux)
	}})
}

// origins grants other sites access in every harmless way.
func origins() lab.Lab {
	const session = "sid=4be0643f1d98573b97cdca98a65347dd"
	return lab.Define(lab.Lab{
		Name: "origins",
		Configure: func(scan *spec.Scan) {
			scan.Authentication = &spec.Authentication{Type: spec.AuthCookie, Value: session}
		},
		New: func(o lab.Options) http.Handler {
			mux, links := http.NewServeMux(), "<h1>Calls</h1>"
			// An origin of "" echoes the caller's.
			grant := func(name, origin string, credentials, private bool) {
				links += `<a href="/api/` + name + `">` + name + `</a>`
				mux.HandleFunc("GET /api/"+name, func(w http.ResponseWriter, r *http.Request) {
					if private && !strings.Contains(r.Header.Get("Cookie"), session) {
						http.Error(w, "Sign in.", http.StatusUnauthorized)
						return
					}
					w.Header().Set("Access-Control-Allow-Origin", cmp.Or(origin, r.Header.Get("Origin")))
					w.Header().Set("Access-Control-Allow-Credentials", strconv.FormatBool(credentials))
					lab.JSON(w, http.StatusOK, fmt.Sprintf(`{"call": %q, "berth": "seven"}`, name))
				})
			}
			grant("wildcard", "*", false, true)
			grant("wildcard-with-credentials", "*", true, true)
			grant("listed", "https://partner.invalid", true, true)
			grant("public", "", true, false)
			grant("echoed", "", o.Flawed, true)
			mux.Handle("GET /{$}", lab.Static(links))
			return lab.Hardened(mux)
		},
	})
}
