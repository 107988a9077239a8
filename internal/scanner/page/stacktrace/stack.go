// Package stacktrace reads the place in an application's source that a stack trace names.
package stacktrace

import (
	"html"
	"regexp"
	"slices"
	"strconv"
)

// frames match a file and a line, in the form that each language prints them.
var frames = []struct {
	pattern *regexp.Regexp
	// innermostLast is set for a language that prints the failing call at the end.
	innermostLast bool
}{
	{regexp.MustCompile(`File \\?"([^"\\\n]{1,200}\.py)\\?", line (\d{1,7})`), true},
	{regexp.MustCompile(`\bat ((?:[\w$]+\.)+[\w$<>]+\(\w+\.(?:java|kt)):(\d{1,7})\)`), false},
	{regexp.MustCompile(`\bat [^\n()]{0,100}?\(?(?:file://)?((?:/|[A-Z]:\\)[^\s():]{1,200}\.[cm]?[jt]s):(\d{1,7}):\d`), false},
	{regexp.MustCompile(`\) in ([^\n]{1,200}?\.cs):line (\d{1,7})`), false},
	{regexp.MustCompile(`(?: in |#\d+ )((?:/|[A-Z]:\\)\S{1,200}?\.php)(?: on line |[:(])(\d{1,7})`), false},
	{regexp.MustCompile("([\\w./-]{1,200}\\.rb):(\\d{1,7}):in [`']"), false},
	{regexp.MustCompile(`(?:\t|\\t)(/\S{1,200}?\.go):(\d{1,7}) \+0x`), false},
}

var (
	emphasis = regexp.MustCompile(`</?(?:b|em|strong|code|cite|span)\b[^<>]*>`)
	// library matches the frames that are not the application's own.
	library = regexp.MustCompile(`(?i)node_modules|(?:site|dist)-packages|[/\\](?:vendor|gems|lib/python[\d.]+|lib/ruby|pkg/mod|go/src)[/\\]` +
		`|^(?:javax?|jakarta|jdk|sun|kotlin|org\.(?:apache|springframework|hibernate|eclipse|postgresql|h2|sqlite)|com\.(?:mysql|sun|zaxxer))\.`)
	javaFrame = regexp.MustCompile(`^.*\(`)
)

// Innermost gives the deepest frame of the application's own code, or "" if a text has none.
func Innermost(text string) (file string, line int) {
	text = html.UnescapeString(emphasis.ReplaceAllString(text, ""))
	for _, language := range frames {
		matches := language.pattern.FindAllStringSubmatch(text, 200)
		if language.innermostLast {
			slices.Reverse(matches)
		}
		for _, m := range matches {
			if !library.MatchString(m[1]) {
				line, _ = strconv.Atoi(m[2]) // It is a few digits.
				return javaFrame.ReplaceAllString(m[1], ""), line
			}
		}
	}
	return "", 0
}
