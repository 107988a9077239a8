package scanner

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// wantReflection gives the finding at echoSite's /search, which a replay must prove again.
func wantReflection(t *testing.T, s *Scan, cfg spec.Scan) outcome.Finding {
	t.Helper()
	for _, f := range s.Findings() {
		if f.Route == "/search" && f.Input.Name == "q" {
			retests, err := Replay(t.Context(), cfg, loopbackEnv(), []outcome.Earlier{{Replayable: f.Replayable()}}, 1)
			if err != nil || retests[0].Result != outcome.Vulnerable {
				t.Errorf("the replay gave %+v, %v", retests, err)
			}
			return f
		}
	}
	t.Fatalf("found only %v; coverage %+v", identities(s.Findings()), s.Coverage())
	return outcome.Finding{}
}

func TestAKeyInTheQueryIsSentButIsNoInputAndNeverShown(t *testing.T) {
	slow.Test(t)
	const anns, bobs = "9fK2xQ7vLm4Zp8Rt+/=", "Hq5Wn3Yc6Jd1Bs0Ge7"
	var asBob, doubled atomic.Int32
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		keys, key := r.URL.Query()["token"], r.URL.Query().Get("token")
		if len(keys) > 1 {
			doubled.Add(1)
		}
		if key == bobs {
			asBob.Add(1)
		}
		switch own := "token=" + url.QueryEscape(key); {
		case key != anns && key != bobs:
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/":
			writePage(w, `<a href="/old?`+own+`">search</a>`)
		case r.URL.Path == "/old":
			http.Redirect(w, r, "/search?"+own+"&q=one", http.StatusFound)
		case r.URL.Path == "/search":
			writePage(w, "<p>"+r.FormValue("q")+`</p><a href="/?`+own+`">home</a>`)
		default:
			http.NotFound(w, r)
		}
	})
	cfg := config(site + "/?token=" + url.QueryEscape(anns))
	cfg.Authentication = &spec.Authentication{Type: spec.AuthQuery, Name: "token", Value: anns}
	cfg.Identities = []spec.Identity{{Name: "bob", Authentication: spec.Authentication{Type: spec.AuthQuery, Name: "token", Value: bobs}}}
	s := scan(t, cfg)
	wantComplete(t, s)
	finding, _ := json.Marshal(wantReflection(t, s, cfg))
	if !strings.Contains(string(finding), `token='\"$ASSAY_TARGET_KEY\"`) {
		t.Errorf("the command has no place for the key: %s", finding)
	}
	if asBob.Load() == 0 || doubled.Load() > 0 {
		t.Errorf("%d requests had the second user's key, and %d had two keys", asBob.Load(), doubled.Load())
	}
	if inputs, _ := json.Marshal(s.Inputs()); strings.Contains(string(inputs), `"token"`) {
		t.Errorf("the key is an input: %s", inputs)
	}
	shown, _ := json.Marshal([]any{s.Findings(), s.Coverage(), s.Inputs(), s.target.Gate.RequestLog()})
	if strings.Contains(string(shown), anns[:16]) || strings.Contains(string(shown), bobs) {
		t.Errorf("a key shows in %s", shown)
	}
}
