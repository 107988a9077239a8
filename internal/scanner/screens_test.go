package scanner

import (
	"fmt"
	"html"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

func standard(target string) spec.Scan {
	cfg := config(target)
	cfg.Mode = spec.Standard
	return cfg
}

func xssIn(s *Scan) (places []string) {
	for _, f := range s.Findings() {
		if f.Check == "reflected-xss" {
			places = append(places, f.Route+" "+f.Input.Name)
		}
	}
	slices.Sort(places)
	return places
}

var plants = strings.Fields("aster basil clover dahlia elder fern gorse hazel iris juniper kale lily mint nettle olive poppy")

// Each kind of site has sixteen screens behind one script, and a flaw in the last but one.
func TestScreensThatAParameterChoosesAreEachTested(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	const flawed = 14
	numbers := make([]string, len(plants))
	for i := range numbers {
		numbers[i] = strconv.Itoa(i + 1)
	}
	tags := strings.Fields("p pre table dl ul ol nav aside article section header footer main figure details address")
	for name, site := range map[string]struct {
		parameter string
		values    []string
		frame     func(i int) string
	}{
		"a command, and pages alike": {"action", plants, func(int) string { return "<h1>Garden</h1>" }},
		"any name, and headings":     {"k", plants, func(i int) string { return "<h1>" + plants[i] + "</h1>" }},
		"any name, and markup":       {"k", plants, func(i int) string { return "<" + tags[i] + ">Garden</" + tags[i] + ">" }},
		"any name, and subheadings":  {"k", plants, func(i int) string { return "<h1>Garden</h1><h2>" + plants[i] + "</h2>" }},
		"numbers, and headings":      {"k", numbers, func(i int) string { return "<h1>" + plants[i] + "</h1>" }},
		"numbers, and markup":        {"k", numbers, func(i int) string { return "<" + tags[i] + ">Garden</" + tags[i] + ">" }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scan(t, standard(serve(t, func(w http.ResponseWriter, r *http.Request) {
				i, note := slices.Index(site.values, r.FormValue(site.parameter)), r.FormValue("note")
				switch {
				case r.URL.Path == "/":
					for _, value := range site.values {
						writePage(w, `<a href="/app?`+site.parameter+"="+value+`&note=one">Open</a>`)
					}
				case r.URL.Path != "/app" || i < 0:
					http.NotFound(w, r)
				case i == flawed:
					writePage(w, site.frame(i)+note)
				default:
					writePage(w, site.frame(i)+html.EscapeString(note))
				}
			})))
			if got := xssIn(s); !slices.Equal(got, []string{"/app note"}) {
				t.Errorf("found %q", got)
			}
			wantComplete(t, s)
		})
	}
}

func TestAFlawOfSeveralScreensListsThem(t *testing.T) {
	t.Parallel()
	s := scan(t, config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if writePage(w, `<a href="/?page=herbs&note=one">Herbs</a><a href="/?page=trees&note=one">Trees</a>`); r.FormValue("page") != "" {
			writePage(w, r.FormValue("note"))
		}
	})))
	i := slices.IndexFunc(s.Findings(), func(f outcome.Finding) bool { return f.Check == "reflected-xss" })
	if i < 0 || !slices.Equal(s.Findings()[i].Places, []string{"/?page=herbs", "/?page=trees"}) {
		t.Errorf("findings %+v", s.Findings())
	}
}

func TestNumberedPagesAreReadOnWhileTheyDiffer(t *testing.T) {
	t.Parallel()
	var products [1000]atomic.Bool
	s := scan(t, standard(serve(t, func(w http.ResponseWriter, r *http.Request) {
		number, _ := strconv.Atoi(r.FormValue("n"))
		switch r.URL.Path {
		case "/":
			for n := range 60 {
				writePage(w, fmt.Sprintf(`<a href="/lesson?n=%d">Lesson</a>`, n))
			}
			for n := range 1000 {
				writePage(w, fmt.Sprintf(`<a href="/product?n=%d&tab=text">Product</a>`, n))
			}
		case "/lesson":
			writePage(w, `<div class="`+plants[number%len(plants)]+`">Lesson</div>`)
			if number == 57 {
				writePage(w, `<a href="/search?q=one">Search</a>`)
			}
		case "/product":
			products[max(0, number)%len(products)].Store(true)
			writePage(w, `<div class="product"><h1>`+plants[number%len(plants)]+`</h1></div>`)
		default:
			echoSite(w, r)
		}
	})))
	read := 0
	for i := range products {
		if products[i].Load() {
			read++
		}
	}
	if tabs := slices.DeleteFunc(s.Inputs(), func(row outcome.InputCoverage) bool { return row.Input.Name != "tab" }); len(tabs) != 1 {
		t.Errorf("a product's tab was tested %d times", len(tabs))
	}
	if got := xssIn(s); !slices.Equal(got, []string{"/search q"}) || read > 40 {
		t.Errorf("found %q, and read %d of a thousand products", got, read)
	}
}

// filteredList links to itself with each filter set, or set otherwise, and shows the value of "owner" as code when it is sorted.
func filteredList(requests *atomic.Int64) http.HandlerFunc {
	filters := map[string][]string{
		"owner": {"ann"}, "order": {"name"}, "colour": {"1", "2"}, "size": {"1", "2"}, "shelf": {"1", "2"}, "year": {"1", "2"},
		"stock": {"0", "1"}, "sale": {"0", "1"},
	}
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			writePage(w, `<a href="/list">List</a>`)
			return
		} else if r.URL.Path != "/list" {
			http.NotFound(w, r)
			return
		}
		requests.Add(1)
		writePage(w, "<h1>Plants</h1>")
		for _, name := range slices.Sorted(maps.Keys(filters)) {
			for _, value := range filters[name] {
				query := r.URL.Query()
				maps.DeleteFunc(query, func(name string, _ []string) bool { return filters[name] == nil })
				query.Set(name, value)
				writePage(w, `<a href="?`+html.EscapeString(query.Encode())+`">Filter</a>`)
			}
		}
		if r.FormValue("order") != "" {
			writePage(w, r.FormValue("owner"))
		}
	}
}

func TestTheFiltersOfAListDoNotMultiply(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	var requests atomic.Int64
	s := scan(t, standard(serve(t, filteredList(&requests))))
	rows := map[string]int{}
	for _, row := range s.Inputs() {
		if row.Path == "/list" && row.Input.In == "query" {
			rows[row.Input.Name]++
		}
	}
	// There are 255 sets of filters, with 1,024 inputs.
	if len(rows) < 8 || slices.Max(slices.Collect(maps.Values(rows))) > 4 || requests.Load() > 1500 {
		t.Errorf("%d requests, and the ledger has %v", requests.Load(), rows)
	}
	if got := xssIn(s); !slices.Equal(got, []string{"/list owner"}) {
		t.Errorf("found %q", got)
	}
	wantComplete(t, s)
	wantWarning(t, s, "variants_sampled", false, "deeper")
}

func TestGuessesThatAreAnsweredAsAnyAddressIsAreNoRoutes(t *testing.T) {
	t.Parallel()
	s := scan(t, standard(serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch path := r.URL.Path; {
		case path == "/app.js":
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = fmt.Fprint(w, `modules = ["/widgets/button", "/widgets/menu", "/people/helpers", "/people/staff"]`)
		case path == "/people/staff/":
			writePage(w, `<h1>Staff</h1><a href="/">Home</a>`)
		case strings.HasPrefix(path, "/people/") && !strings.HasSuffix(path, "/"):
			http.Redirect(w, r, path+"/", http.StatusMovedPermanently)
		case strings.HasPrefix(path, "/people/"):
			http.Redirect(w, r, "/", http.StatusFound)
		default:
			writePage(w, `<script src="/app.js"></script><a href="/">Home</a><p>You are at `+html.EscapeString(path))
		}
	})))
	var paths []string
	for _, route := range s.state.Routes {
		paths = append(paths, route.Route)
	}
	if slices.Sort(paths); !slices.Equal(paths, []string{"/", "/people/staff/"}) {
		t.Errorf("the routes are %q", paths)
	}
}

func TestFormsThatAWordBesideACommandChoosesAreEachTested(t *testing.T) {
	t.Parallel()
	s := scan(t, standard(serve(t, func(w http.ResponseWriter, r *http.Request) {
		kind, q := r.FormValue("kind"), r.PostFormValue("q")
		if r.Method == http.MethodGet {
			for _, plant := range plants[:3] {
				writePage(w, `<form method=post action="/?page=lookup&kind=`+plant+`"><input name=q><button>Search</button></form>`)
			}
			return
		}
		if kind != plants[2] {
			q = html.EscapeString(q)
		}
		writePage(w, "<h1>"+html.EscapeString(kind)+"</h1>"+q)
	})))
	if got := xssIn(s); !slices.Equal(got, []string{"/ q"}) {
		t.Errorf("found %q", got)
	}
}
