// Package stacktrace reads the place in an application's source that a stack trace names.
package stacktrace

import (
	_ "embed"
	"html"
	"regexp"
	"slices"
	"strconv"

	"assay/internal/scanner/page/signature"
)

var (
	//go:embed frames.txt
	frameTable string
	//go:embed libraries.txt
	libraryTable string
	frames       = signature.Table(frameTable, "")
	libraries    = signature.Table(libraryTable, "(?i)")

	emphasis  = regexp.MustCompile(`</?(?:b|em|strong|code|cite|span)\b[^<>]*>`)
	javaFrame = regexp.MustCompile(`^.*\(`)
)

// Innermost gives the deepest frame of the application's own code, or "" if a text has none.
func Innermost(text string) (file string, line int) {
	text = html.UnescapeString(emphasis.ReplaceAllString(text, ""))
	for _, language := range frames() {
		matches := language.Pattern.FindAllStringSubmatch(text, 200)
		if language.Context == "last" {
			slices.Reverse(matches)
		}
		for _, m := range matches {
			if !isLibrary(m[1]) {
				line, _ = strconv.Atoi(m[2]) // It is a few digits.
				return javaFrame.ReplaceAllString(m[1], ""), line
			}
		}
	}
	return "", 0
}

func isLibrary(file string) bool {
	return slices.ContainsFunc(libraries(), func(library signature.Signature) bool { return library.Pattern.MatchString(file) })
}
