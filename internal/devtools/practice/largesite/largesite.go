// Package largesite is a sound site of any size, for measuring how a scan grows.
package largesite

import (
	"fmt"
	"html"
	"net/http"
	"strconv"
	"strings"

	"assay/internal/devtools/practice/lab"
)

// searchEvery is the number of pages for each one that takes a parameter.
const searchEvery = 10

// New gives a site of size pages, whose addresses do not fold into one route. Each
// has a menu of 50 links, five links onward and some prose: about 5 KB. Every tenth
// searches itself for the word in its query, and echoes that word escaped.
func New(size int) http.Handler {
	var menu strings.Builder
	for n := range min(size, 50) {
		fmt.Fprintf(&menu, `<li><a href="%s">Menu entry</a></li>`, address(n))
	}
	prose := strings.Repeat("<p>Some words about the subject of this page, and then some more.</p>", 40)
	return lab.Hardened(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n, err := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/page"))
		if r.URL.Path != "/" && (err != nil || n < 1 || n >= size) {
			http.NotFound(w, r)
			return
		}
		var page strings.Builder
		fmt.Fprintf(&page, "<ul>%s</ul><h1>Page %d</h1>%s", &menu, n, prose)
		if word := r.URL.Query().Get("word"); searches(n) {
			fmt.Fprintf(&page, "<h2>%s</h2><p>%d mentions</p>", html.EscapeString(word), strings.Count(prose, word))
		}
		for next := n*5 + 1; next <= n*5+5 && next < size; next++ {
			fmt.Fprintf(&page, `<a href="%s">Next</a>`, address(next))
		}
		lab.Page(w, page.String())
	}))
}

func searches(n int) bool { return n%searchEvery == searchEvery-1 }

func address(n int) string {
	switch {
	case n == 0:
		return "/"
	case searches(n):
		return "/page" + strconv.Itoa(n) + "?word=subject"
	default:
		return "/page" + strconv.Itoa(n)
	}
}
