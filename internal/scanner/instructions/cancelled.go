package instructions

import (
	"regexp"
	"strings"
)

// cancelled text is struck out or in a comment. Tildes do not reach over an empty line.
var cancelled = regexp.MustCompile(
	`(?is)~~(?:[^~\n]|~[^~\n]|\n[^~\n])+~~|\B~[^~\s\d][^~\n]*~\B|<(?:s|del|strike)>.*?(?:</(?:s|del|strike)>|$)|<!--.*?(?:-->|$)`)

var cancellingMarks = regexp.MustCompile(`(?i)^~+|~+$|</?(?:s|del|strike)>|<!--|-->`)

// withoutCancelled takes out the text that asks for nothing. Its paths are
// left out, since the user may have withdrawn a wish or a prohibition.
func (r *reader) withoutCancelled(text string) string {
	var kept strings.Builder
	done := 0
	for _, m := range cancelled.FindAllStringIndex(blankSpans(text, namedSecrets(text), valueSpan), -1) {
		kept.WriteString(text[done:m[0]])
		written := text[m[0]:m[1]]
		inner := cancellingMarks.ReplaceAllString(written, " ")
		read := readingOf(inner)
		paths := patternsOf(read.spans)
		// A comment may also be an aside that is meant.
		if len(paths) > 0 || (strings.HasPrefix(written, "<!") && (read.forbids || mayForbid(inner))) {
			r.leaveOut(written, paths)
		} else {
			r.addContext(written)
		}
		done = m[1]
	}
	return kept.String() + text[done:]
}
