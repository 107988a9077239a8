package decoylab

import (
	"net/http"
	"regexp"
	"strconv"
	"sync/atomic"
	"time"

	"assay/internal/devtools/practice/lab"
)

var sleepCommand = regexp.MustCompile(`;\s*sleep (\d+\.\d+)`)

// delays has a page that is slow now and then, and one that is slow whenever it sees the word sleep.
func delays() lab.Lab {
	return lab.Define(lab.Lab{Name: "delays", New: func(o lab.Options) http.Handler {
		mux := http.NewServeMux()
		wait := func(path string, delay func(value string) time.Duration) {
			mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
				time.Sleep(delay(r.FormValue("host")))
				lab.Page(w, "<p>Noted.</p>")
			})
		}
		mux.Handle("GET /{$}",
			lab.Static(`<h1>Delays</h1><a href="/erratic?host=a">One</a><a href="/wary?host=a">Two</a><a href="/obedient?host=a">Three</a>`))
		var requests atomic.Int64
		wait("/erratic", func(string) time.Duration {
			pattern := [17]time.Duration{3: 900 * time.Millisecond, 10: 1300 * time.Millisecond}
			return pattern[requests.Add(1)%int64(len(pattern))]
		})
		wait("/wary", func(value string) time.Duration {
			if sleepCommand.MatchString(value) {
				return 700 * time.Millisecond
			}
			return 0
		})
		wait("/obedient", func(value string) time.Duration {
			if asked := sleepCommand.FindStringSubmatch(value); asked != nil && o.Flawed {
				seconds, _ := strconv.ParseFloat(asked[1], 64) // The pattern admits only numbers.
				return time.Duration(seconds * float64(time.Second))
			}
			return 0
		})
		return lab.Hardened(mux)
	}})
}
