package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"assay/internal/app/demo/bookshop"
)

func TestTheBusiestSecondMayBeginAtAnyMoment(t *testing.T) {
	const ms = time.Millisecond
	a := arrivals{0, 800 * ms, 900 * ms, 1100 * ms, 1200 * ms, 1800 * ms, 3000 * ms}
	if most, mean := a.busiestSecond(), a.meanRate(); most != 4 || mean != 2 {
		t.Errorf("busiest second %d, mean rate %f", most, mean)
	}
}

func TestAFlawCountsOnceHoweverAScannerNamesIt(t *testing.T) {
	var fromWapiti wapitiResult
	if err := json.Unmarshal([]byte(`{"vulnerabilities": {
		"SQL Injection": [{"path": "/catalogue", "parameter": "genre"}],
		"Blind SQL Injection": [{"path": "/catalogue", "parameter": "genre"}, {"path": "/books/3"}],
		"Clickjacking Protection": [{"path": "/"}], "Unencrypted Channels": [{"path": "/"}, {"path": "/search"}]
	}, "anomalies": {"Internal Server Error": [{"path": "/catalogue"}]}}`), &fromWapiti); err != nil {
		t.Fatal(err)
	}
	if found, others := score(fromWapiti.reports(), bookshop.Expected()); found != 3 || others != 1 {
		t.Errorf("Wapiti: %d found, %d others", found, others)
	}

	fromNuclei, err := nucleiReports([]byte(`
		{"template-id": "a", "info": {"tags": ["dast", "xss"]}, "matched-at": "http://127.0.0.1:1/search?q=1", "fuzzing_parameter": "q"}
		{"template-id": "a", "info": {"tags": ["xss"]}, "matched-at": "http://127.0.0.1:1/search?q=2", "fuzzing_parameter": "q"}
		{"template-id": "b", "info": {"tags": ["sqli"]}, "matched-at": "http://127.0.0.1:1/search?q=3", "fuzzing_parameter": "q"}`))
	if found, others := score(fromNuclei, bookshop.Expected()); err != nil || found != 1 || others != 1 {
		t.Errorf("Nuclei: %d found, %d others, %v", found, others, err)
	}
}

func TestWhatOnlyAPeerReportsIsListed(t *testing.T) {
	own := []report{{"sql-injection", "/books/{id}", "id"}, {"csp", "/", ""}, {"reflected-xss", "/search", "q"}}
	peers := []report{
		{"sql-injection", "/books/3", ""}, {"csp", "/about", ""}, {"reflected-xss", "/other", "a"}, {"reflected-xss", "/other", "b"},
		{"A New Category", "/search", "q"},
	}
	if got := missed(own, peers); !slices.Equal(got, []string{"A New Category /search", "reflected-xss /other"}) {
		t.Errorf("missed %q", got)
	}
}

func TestAGivenAddressMustBeOnLoopback(t *testing.T) {
	for _, address := range []string{"http://example.invalid/", "http://192.0.2.1/", "127.0.0.1"} {
		if _, err := outside(options{url: address}); err == nil {
			t.Errorf("%s was accepted", address)
		}
	}
}

func TestAGivenApplicationIsMeteredAndKeptFromExcludedPaths(t *testing.T) {
	application := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.RequestURI)
	}))
	defer application.Close()
	where, err := outside(options{url: application.URL, exclude: "/logout,/setup"})
	if err != nil {
		t.Fatal(err)
	}
	running, err := where.start()
	if err != nil {
		t.Fatal(err)
	}
	defer running.close()
	for path, want := range map[string]string{"a?b=1;c": "/a?b=1;c", "a/../setup.php": "404 page not found\n"} {
		reply, err := http.Get(running.url + path)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(reply.Body)
		if _ = reply.Body.Close(); string(body) != want {
			t.Errorf("%s gave %q", path, body)
		}
	}
	if counted := len(running.meter.read()); counted != 2 {
		t.Errorf("%d requests were counted", counted)
	}
}
