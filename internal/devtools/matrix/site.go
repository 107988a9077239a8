//go:build unix

package matrix

import (
	"context"
	"crypto/rand"
	"fmt"
	"html"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// run takes a value from its source through the transform to the sink.
func (c Cell) run(ctx context.Context, engines *Engines, value string, flawed bool) (result, error) {
	j, accepted := c.sink.job(c.engine, c.transform.apply(value), flawed)
	if !accepted {
		return result{Error: "That value is not allowed."}, nil
	}
	return engines.run(ctx, j)
}

// site serves a cell or its twin.
type site struct {
	cell    Cell
	flawed  bool
	engines *Engines
	// ctx outlasts a request, for the sinks that run after their reply.
	ctx        context.Context
	background sync.WaitGroup

	mu     sync.Mutex
	stored string
	// log has each value that reached the sink's page, with what came of it.
	log, damage []string
	// values counts the requests by the value that they held.
	values  map[string]int
	failure error
}

// cost counts the requests that did not hold the commonest value, which other inputs' probes hold too, and three that did.
func (s *site) cost() int {
	delete(s.values, "")
	counts := slices.Sorted(maps.Values(s.values))
	total := 3
	for _, count := range counts[:max(len(counts)-1, 0)] {
		total += count
	}
	return total
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := s.cell
	switch isPage := r.URL.Path == "/page" || strings.HasPrefix(r.URL.Path, "/page/"); {
	case r.URL.Path == "/":
		s.write(w, http.StatusOK, "Welcome", c.source.offer(w, c.transform.encode(c.transform.working)))
	case r.URL.Path == "/about" || r.URL.Path == "/home":
		s.write(w, http.StatusOK, "About", "<p>We keep a list of who works where.</p>")
	case isPage && c.source.stores && r.Method == http.MethodPost:
		value := c.source.read(r)
		s.note(func() { s.stored = value })
		s.write(w, http.StatusOK, "Settings", "<p>Your choice is saved.</p>")
	case r.URL.Path == "/report" && c.source.stores:
		var value string
		s.note(func() { value = s.stored })
		s.use(w, value)
	case isPage && !c.source.stores:
		s.use(w, c.source.read(r))
	default:
		s.write(w, http.StatusNotFound, "Not found", "<p>There is no such page.</p>")
	}
}

func (s *site) use(w http.ResponseWriter, value string) {
	c := s.cell
	s.note(func() { s.values[value]++ })
	if !s.flawed && c.refused != nil && c.refused.MatchString(c.transform.apply(value)) {
		s.note(func() { s.log = append(s.log, fmt.Sprintf("%q: refused", value)) })
		s.write(w, http.StatusBadRequest, "Details", "<p>That is not a valid value.</p>")
		return
	}
	var r result
	switch {
	case value == "":
	case c.display.background:
		s.background.Go(func() { s.runSink(value) })
	default:
		r = s.runSink(value)
	}
	status, content := http.StatusOK, r.Output
	switch {
	case c.display.show != nil:
		status, content = c.display.show(value, r)
	case c.engine == htmlEngine:
	default:
		status, content = redirect(w, c.engine, r.Output)
	}
	s.write(w, status, "Details", content)
}

func (s *site) runSink(value string) result {
	r, err := s.cell.run(s.ctx, s.engines, value, s.flawed)
	s.note(func() {
		s.log = append(s.log, fmt.Sprintf("%q: %.80q %.120q", value, r.Output, r.Error))
		if r.Damage {
			s.damage = append(s.damage, value)
		}
		if err != nil {
			s.failure = err
		}
	})
	return r
}

func (s *site) note(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func redirect(w http.ResponseWriter, engine, address string) (status int, content string) {
	if address == "" {
		address = "/home"
	}
	switch engine {
	case "location":
		w.Header().Set("Location", address)
		return http.StatusFound, ""
	case "refresh":
		w.Header().Set("Refresh", "0; url="+address)
		return http.StatusOK, "<p>One moment.</p>"
	default:
		return http.StatusOK, `<meta http-equiv="refresh" content="0; url=` + html.EscapeString(address) + `">`
	}
}

func (s *site) write(w http.ResponseWriter, status int, heading, content string) {
	footer := "The staff list"
	if s.cell.noisy {
		footer = fmt.Sprintf(`Made at %s <span data-request="%s"></span>`, time.Now().Format("15:04:05.000"), rand.Text())
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	fmt.Fprintf(w, "<!doctype html>\n<title>Staff</title>\n<nav><a href=\"/\">Start</a> <a href=\"/about\">About</a></nav>\n"+
		"<h1>%s</h1>\n<main>\n%s\n</main>\n<footer>%s</footer>\n", heading, content, footer)
}
