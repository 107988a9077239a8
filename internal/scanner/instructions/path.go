package instructions

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/internal/scanmodel/scope"
)

// pathSpan is a path, a glob or a URL in a text.
type pathSpan struct {
	start, end int
	// pattern is "" if the scope has no pattern for it, as for a route in a fragment.
	pattern string
}

var (
	urlStart = regexp.MustCompile(`^(?i)https?://`)
	// hostEnd is a host without a scheme, as in shop.example/billing.
	hostEnd = regexp.MustCompile(
		`(?:^|[^\w@./-])(?:[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,}(?::\d+)?|[a-z0-9.-]*[a-z]:\d+|\d+(?:\.\d+){3}(?::\d+)?)$`)
	// beyondGlob begins a fragment, or what only a regular expression has.
	beyondGlob = regexp.MustCompile(`[#^]|\$$|\.[*+]$`)
)

const longestHost = 80

// pathSpans finds the paths of a text in any script, also where no space sets them apart.
func pathSpans(text string) []pathSpan {
	var spans []pathSpan
	for at := 0; at < len(text); {
		_, size := utf8.DecodeRuneInString(text[at:])
		if !beginsPath(text, at) {
			at += size
			continue
		}
		span := spanAt(text, at)
		// A lone slash is more often punctuation than the whole site.
		if strings.Trim(plain(text[span.start:span.end]), "/*.") != "" || span.pattern == "/*" {
			spans = append(spans, span)
		}
		at = max(span.end, at+size)
	}
	return spans
}

func beginsPath(text string, at int) bool {
	r, size := utf8.DecodeRuneInString(text[at:])
	if r = narrow(r); r != '/' && r != '*' && r != 'h' && r != 'H' {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	next, _ := utf8.DecodeRuneInString(text[at+size:])
	before, next = narrow(before), narrow(next)
	switch {
	case r == '*':
		isExtension := next == '.' && at+size+1 < len(text) && isLatin(rune(text[at+size+1]))
		return !isLatin(before) && before != '*' && (next == '/' || isExtension)
	case r != '/':
		return urlStart.MatchString(text[at:min(len(text), at+len("https://"))])
	case isLatin(before):
		return unicode.IsLower(next) && hostEnd.MatchString(text[max(0, at-longestHost):at])
	case unicode.IsLetter(before):
		// Between two words of another script it means "or".
		return isLatin(next)
	default:
		return !strings.ContainsRune("/)]}%", before)
	}
}

func spanAt(text string, start int) pathSpan {
	opener, _ := utf8.DecodeLastRuneInString(text[:start])
	quoted := strings.ContainsRune("`\"'「『", opener) || unicode.In(opener, unicode.Pi, unicode.Pf)
	end, previous := len(text), rune(0)
	for i, r := range text[start:] {
		if unicode.Is(unicode.Cf, r) {
			continue
		}
		if lacksSpaces(r) && previous == '/' && !quoted {
			return spanOfUnknownLength(text, start, start+i)
		}
		if endsPath(previous, r) {
			end = start + i
			break
		}
		previous = narrow(r)
	}
	written := strings.TrimRight(text[start:end], ".:!?=．")
	for _, emphasis := range []string{"**", "~~", "__", "_"} {
		inner, closed := strings.CutSuffix(written, emphasis)
		if closed && (strings.HasSuffix(text[:start], emphasis) || (emphasis == "**" && !strings.HasSuffix(inner, "/"))) {
			written = strings.TrimRight(inner, ".:!?")
		}
	}
	return pathSpan{start, start + len(written), patternOf(written)}
}

// spanOfUnknownLength is for a segment in a script that does not show where a
// word ends. Its pattern covers the path wherever that is.
func spanOfUnknownLength(text string, start, segment int) pathSpan {
	if folder := patternOf(text[start:segment]); folder != "" {
		return pathSpan{start, segment, folder}
	}
	_, size := utf8.DecodeRuneInString(text[segment:])
	return pathSpan{start, segment + size, patternOf(text[start:segment+size] + "*")}
}

func endsPath(previous, r rune) bool {
	switch {
	case r <= unicode.MaxASCII:
		return unicode.IsSpace(r) || strings.ContainsRune(",;<>\"'`()[]|", r)
	case isLatin(narrow(r)), unicode.IsMark(r):
		return false
	case lacksSpaces(r):
		return previous != '/' && !lacksSpaces(previous)
	case isLetterOrDigit(r):
		return isLatin(previous) || previous == '*'
	default:
		return !strings.ContainsRune("/*_-.", narrow(r))
	}
}

func patternOf(written string) string {
	pattern := plain(written)
	if scheme := urlStart.FindString(pattern); scheme != "" {
		pattern = strings.ToLower(scheme) + pattern[len(scheme):]
	}
	if m := beyondGlob.FindStringIndex(pattern); m != nil && scope.CheckPattern(pattern) != nil {
		pattern = pattern[:m[0]]
	}
	if strings.Trim(pattern, "/") == "" || scope.CheckPattern(pattern) != nil {
		return ""
	}
	return pattern
}

// plain drops invisible characters, and gives full-width ones their ASCII form.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return narrow(r)
	}, text)
}

func narrow(r rune) rune {
	if r >= '！' && r <= '～' {
		return r - '！' + '!'
	}
	return r
}

func isLatin(r rune) bool { return unicode.Is(unicode.Latin, r) || (r >= '0' && r <= '9') }

func lacksSpaces(r rune) bool {
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

func pathsIn(text string) []string { return patternsOf(pathSpans(text)) }

func patternsOf(spans []pathSpan) []string {
	var paths []string
	for _, span := range spans {
		if span.pattern != "" {
			paths = append(paths, span.pattern)
		}
	}
	return paths
}

func startsWithPath(text string) bool {
	spans := pathSpans(text)
	return len(spans) > 0 && !strings.ContainsFunc(text[:spans[0].start], isLetterOrDigit)
}

// blankPaths hides paths, whose own words say nothing, and keeps every offset.
func blankPaths(text string) string {
	out := []byte(text)
	for _, span := range pathSpans(text) {
		copy(out[span.start:], blank(text[span.start:span.end]))
	}
	return withoutAbbreviations(string(out))
}

func blank(text string) string { return strings.Repeat(" ", len(text)) }
