//go:build unix

package matrix

import (
	"html"
	"net/http"
	"slices"
	"strings"
)

// display is what a reply shows of the sink's work.
type display struct {
	name string
	// show gives the status and the page's content. value is what the request held.
	show func(value string, r result) (status int, content string)
	// needs lists the engines in which an attacker can see anything through this display. Nil means all.
	needs []string
	// background is set when the sink runs after the reply.
	background bool
}

var (
	canFetch = []string{"sh", "bash", "python", "python-statements", "node", "php", "lxml", "php-xml"}
	canWait  = slices.Concat(canFetch, []string{"postgres", "mariadb", "mako", "tornado", "ejs", "smarty"})
)

func paragraphs(text string) string {
	return "<p>" + strings.ReplaceAll(html.EscapeString(strings.TrimSpace(text)), "\n", "</p>\n<p>") + "</p>"
}

func thanks(string, result) (int, string) { return http.StatusOK, "<p>Thank you.</p>" }

var displays = []display{
	{name: "output", show: func(_ string, r result) (int, string) { return http.StatusOK, paragraphs(r.Output) }},
	{name: "output-and-errors", show: func(value string, r result) (int, string) {
		return http.StatusOK, paragraphs("Results for " + value + "\n" + r.Output + "\n" + r.Error)
	}},
	{name: "errors", show: func(value string, r result) (int, string) {
		if r.Error != "" {
			return http.StatusOK, paragraphs(r.Error)
		}
		return thanks(value, r)
	}},
	{name: "found", show: func(_ string, r result) (int, string) {
		if strings.TrimSpace(r.Output) == "" {
			return http.StatusOK, "<p>Nothing was found.</p>"
		}
		return http.StatusOK, "<p>We have that one.</p>"
	}},
	{name: "status", show: func(value string, r result) (int, string) {
		if r.Error != "" {
			return http.StatusInternalServerError, "<p>Sorry.</p>"
		}
		return thanks(value, r)
	}},
	{name: "time", show: thanks, needs: canWait},
	{name: "nothing", show: thanks, needs: canFetch, background: true},
}

// direct is the one display of the sinks whose output is the reply: pages and redirects.
var direct = display{name: "direct"}
