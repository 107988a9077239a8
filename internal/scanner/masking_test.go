package scanner

import (
	"html"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
)

// searching is the shop with another search, which gives a status and the text below the heading.
func searching(search func(q string) (int, string)) http.HandlerFunc {
	return except("/search", func(w http.ResponseWriter, r *http.Request) {
		status, text := search(r.FormValue("q"))
		w.Header().Set("Content-Type", "text/html")
		w.WriteHeader(status)
		shopPage(w, "<h1>Plants found</h1><p>"+text+"</p>")
	}, shop{}.serve)
}

func TestAHiddenFlawIsNotFixed(t *testing.T) {
	slow.Test(t)
	type search = func(q string) (int, string)
	stock := func(row string) search {
		return func(q string) (int, string) {
			if q != "tulip" {
				return 200, "For " + html.EscapeString(q) + "<br>No results"
			}
			return 200, "For tulip<br>" + row
		}
	}
	refusing := func(pattern string, status int, text string, next search) search {
		return func(q string) (int, string) {
			if regexp.MustCompile(pattern).MatchString(q) {
				return status, text
			}
			return next(q)
		}
	}
	saying := func(text string) search {
		return func(q string) (int, string) { return 200, strings.ReplaceAll(text, "VALUE", html.EscapeString(q)) }
	}
	const sqlID, strayQuote = "sql-injection", `^[^']*'[^']*$|'EKIL'`
	bound, raw := stock("Red tulip"), func(q string) (int, string) { return 200, "For " + q }
	flawed := map[string]search{xssID: raw, sqlID: refusing(strayQuote, 500, "You have an error in your SQL syntax", bound)}
	for name, c := range map[string]struct {
		check  string
		later  search
		want   outcome.Result
		reason string
	}{
		"bound":               {sqlID, bound, outcome.Fixed, ""},
		"bound, other rows":   {sqlID, stock("Parrot bulbs"), outcome.Fixed, ""},
		"error text hidden":   {sqlID, refusing(strayQuote, 500, "Oops", bound), outcome.Inconclusive, "status 500"},
		"error with 200":      {sqlID, refusing(strayQuote, 200, "Something went wrong", bound), outcome.Inconclusive, "hidden"},
		"never any results":   {sqlID, saying("For VALUE<br>No results"), outcome.Inconclusive, "renew any baseline"},
		"escaped":             {xssID, saying("For VALUE"), outcome.Fixed, ""},
		"echo dropped":        {xssID, saying(""), outcome.Fixed, ""},
		"allowed characters":  {xssID, refusing(`\W`, 400, "Letters only", raw), outcome.Fixed, ""},
		"filter with 400":     {xssID, refusing(`[<'"]`, 400, "Bad request", raw), outcome.Inconclusive, "filter"},
		"filter with 500":     {xssID, refusing(`[<'"]`, 500, "Oops", raw), outcome.Inconclusive, "status 500"},
		"notice":              {xssID, saying("Search is temporarily unavailable"), outcome.Inconclusive, "outage"},
		"notice with an echo": {xssID, saying("No luck with VALUE: the database is down"), outcome.Inconclusive, "outage"},
		"unknown notice":      {xssID, saying("Suche derzeit gestört"), outcome.Inconclusive, "no longer changes"},
	} {
		t.Run(name, func(t *testing.T) {
			target, change := changing(t, searching(flawed[c.check]))
			earlier := earlierOf(t, scan(t, config(target)), c.check)
			change(searching(c.later))
			wantResults(t, replayed(t, config(target), earlier), c.want, c.reason)
		})
	}
}

func TestOutageWordingThatWasAlwaysThereDoesNotBarAFix(t *testing.T) {
	site := func(encode func(string) string) http.HandlerFunc {
		return searching(func(q string) (int, string) { return 200, encode(q) + "<br>Roses are unavailable in winter" })
	}
	target, change := changing(t, site(strings.Clone))
	earlier := earlierOf(t, scan(t, config(target)), xssID)
	change(site(html.EscapeString))
	wantResults(t, replayed(t, config(target), earlier), outcome.Fixed, "")
}

func TestASiteThatIsOnlyANoticeIsIncomplete(t *testing.T) {
	for _, notice := range []string{
		`<title>Shop</title><a href="/">Home</a><h1>Down for maintenance</h1>`,
		`<h1>We&rsquo;ll be back soon!</h1>`,
		`<h1>Seeds</h1><p>Our site is temporarily unavailable. Please call us.</p>`,
		`Service Unavailable`,
	} {
		wantWarning(t, scan(t, config(serve(t, showing(notice)))), "site_unavailable", true, "Scan again")
	}
	for _, site := range []http.HandlerFunc{
		showing(`<h1>Hello</h1>`),
		showing(`<h1>Garden maintenance</h1><p>We offer scheduled maintenance. We are down the road.</p>`),
		showing(`<h1>Lido</h1><p>The pool is closed for maintenance. This site will be down for maintenance on Sunday.</p>`),
		except("/about", showing(`<h1>Down for maintenance</h1>`), shop{}.serve),
	} {
		if warnings := scan(t, config(serve(t, site))).Coverage().Warnings; slices.ContainsFunc(warnings, func(w outcome.Warning) bool {
			return w.Incomplete && w.Code != "no_inputs"
		}) {
			t.Errorf("warnings: %v", warnings)
		}
	}
}
