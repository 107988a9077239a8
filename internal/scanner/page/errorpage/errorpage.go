// Package errorpage recognises replies that report an error, also under a status
// that says all is well. Its knowledge of wording is English only.
package errorpage

import (
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/prefilter"
)

// maxNotice is the most text that a page may have and be only a notice.
const maxNotice = 800

var (
	headline      = lexicon.MustPattern("errors", "outage_headline")
	sentence      = lexicon.MustPattern("errors", "outage_sentence")
	errorPhrase   = lexicon.MustPattern("errors", "error_phrase")
	loginFailure  = lexicon.MustPattern("errors", "login_failure")
	wrongProtocol = lexicon.MustPattern("errors", "wrong_protocol")
)

// IsNotFound reports whether a status says that nothing is at the address.
func IsNotFound(status int) bool { return status == http.StatusNotFound || status == http.StatusGone }

// IsWrongProtocol reports whether a reply is a TLS port's answer to plain HTTP.
func IsWrongProtocol(reply *endpoint.Response) bool {
	return reply.Status == http.StatusBadRequest && wrongProtocol.Match(reply.Body)
}

// SaysLoginFailed reports whether the text of the reply to a login says that it was refused.
func SaysLoginFailed(text string) bool { return loginFailure.MatchString(text) }

// IsNotice reports whether a reply is a short page that says that the site is down.
func IsNotice(reply *endpoint.Response) bool {
	runs, length := visibleText(reply), 0
	for _, run := range runs {
		length += len(run.text)
	}
	return length <= maxNotice && slices.ContainsFunc(runs, func(run run) bool {
		return sentence.MatchString(run.text) || (run.heading && headline.MatchString(run.text))
	})
}

// Phrases lists, sorted, the error phrases that a reply shows. Sound pages
// have them too, so they mean something only when they are new.
func Phrases(reply *endpoint.Response) []string {
	var phrases []string
	for _, run := range visibleText(reply) {
		if prefilter.MayMatch(errorPhrase, run.text) {
			phrases = append(phrases, errorPhrase.FindAllString(run.text, -1)...)
		}
	}
	slices.Sort(phrases)
	return slices.Compact(phrases)
}

// run is a stretch of text in lower case, with single spaces.
type run struct {
	text    string
	heading bool
}

// visibleText gives the text that a reader sees. Text that no element holds counts as a heading.
func visibleText(reply *endpoint.Response) []run {
	plain := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }
	if !reply.IsHTML() {
		return []run{{plain(reply.Text()), true}}
	}
	var runs []run
	element := "body"
	tokens := html.NewTokenizer(strings.NewReader(reply.Text()))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		switch {
		case kind == html.StartTagToken:
			name, _ := tokens.TagName()
			element = string(name)
		case kind == html.EndTagToken:
			element = ""
		case kind == html.TextToken && element != "script" && element != "style":
			if text := plain(string(tokens.Text())); text != "" {
				runs = append(runs, run{text, slices.Contains([]string{"title", "h1", "h2", "body"}, element)})
			}
		}
	}
	return runs
}
