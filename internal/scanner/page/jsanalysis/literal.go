package jsanalysis

import (
	"regexp"
	"strings"
)

const pathPattern = `(?:https?://[\w.-]+(?::\d+)?(?:/[\w./~%-]*)?|\.{0,2}/[A-Za-z_.][\w./~%-]*|[\w./-]+\.(?:php|aspx?|jsp|` +
	`html))(?:\?[\w=&%.+:/-]*)?`

var (
	wholePath  = regexp.MustCompile(`^` + pathPattern + `$`)
	quotedPath = regexp.MustCompile("[\"'`](" + pathPattern + ")\\\\?[\"'`]")
	// relativePath takes a name such as api/users, and leaves media types and dates.
	relativePath = regexp.MustCompile(`^(?:api|rest|v\d+)/[\w./-]+$`)
	markupLink   = regexp.MustCompile(`(?is)<[a-z][^<>]*\s(?:href|src|action|formaction)\s*=|<form[\s>]`)
	sourceMapURL = regexp.MustCompile(`^/[/*][#@]\s*sourceMappingURL=([^\s*]+)`)
)

// markKnownURL marks the literals written in a call's address, which need no guessing at.
func (r *analyser) markKnownURL(address term) {
	for _, operand := range operands(address) {
		if text, ok := stringLiteral(operand.expr); ok {
			r.knownURLs[text] = true
		}
	}
}

// readString looks at a string whose use is not known.
func (r *analyser) readString(t term) {
	text, plain := stringLiteral(t.expr)
	texts := []string{text}
	if !plain {
		texts = r.texts(t)
	}
	for _, text := range texts {
		switch {
		case strings.Contains(text, "<") && markupLink.MatchString(text):
			r.Interactive = true
			r.add(&r.Markup, strings.ReplaceAll(text, Placeholder, "1"))
		case strings.Contains(text, "{") && graphQLStart.MatchString(text):
			if o, ok := r.graphQL(t); ok && len(r.operations) < maxListed && r.hasRoom(len(o.body)) {
				r.operations = append(r.operations, o)
			}
		case strings.ContainsAny(text, "/."):
			r.addPathCandidate(text)
		}
	}
}

func (r *analyser) addPathCandidate(text string) {
	if strings.ContainsAny(text, "\"'`") {
		r.addQuotedPaths(text)
		return
	}
	if r.knownURLs[text] || len(text) > maxAddress {
		return
	}
	if strings.Contains(text, Placeholder) {
		text = r.address(text)
	}
	if filled := strings.ReplaceAll(text, Placeholder, "1"); wholePath.MatchString(filled) || relativePath.MatchString(filled) {
		r.add(&r.Paths, text)
		if r.graphQLEndpoint == "" && graphQLPath.MatchString(text) {
			r.graphQLEndpoint = text
		}
	}
}

func (r *analyser) addQuotedPaths(text string) {
	for _, m := range quotedPath.FindAllStringSubmatch(text, maxListed) {
		r.addPathCandidate(m[1])
	}
}

// readComment looks for addresses, and for the source map's.
func (r *analyser) readComment(comment string) {
	if m := sourceMapURL.FindStringSubmatch(comment); m != nil {
		r.SourceMap = strings.Clone(m[1])
		return
	}
	isSeparator := func(c rune) bool { return c <= ' ' || strings.ContainsRune("\"'`()<>[],;*", c) }
	for word := range strings.FieldsFuncSeq(strings.TrimPrefix(comment, "//"), isSeparator) {
		if word = strings.TrimRight(word, ".:"); strings.ContainsAny(word, "/.") {
			r.addPathCandidate(word)
		}
	}
}
