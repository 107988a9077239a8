package oracle

import "strings"

// longestLine bounds the text that is kept beside what shows the flaw.
const longestLine = 160

// messageAround widens text[start:end] to its run of text: up to a tag or a
// line's end, or in JSON to the whole string. It ends only at such a border,
// since half a secret would not be redacted.
func messageAround(text string, start, end int, isJSON bool) string {
	isBorder := func(i int) bool {
		if isJSON {
			return text[i] == '"' && (i == 0 || text[i-1] != '\\')
		}
		return strings.IndexByte("<>\r\n", text[i]) >= 0
	}
	from := start
	for from > 0 && !isBorder(from-1) {
		from--
	}
	if start-from > longestLine {
		from = start
	}
	for end < len(text) && !isBorder(end) {
		end++
	}
	return strings.TrimSpace(text[from:end])
}

// lineAround gives the line of text that holds fragment if that is short, else
// the fragment with the tags on either side, else the fragment alone.
func lineAround(text, fragment string) string {
	before, after, _ := strings.Cut(text, fragment)
	rest, _, _ := strings.Cut(after, "\n")
	if line := strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:] + fragment + rest); len(line) <= longestLine {
		return line
	}
	opening, closing := strings.LastIndexByte(before, '<'), strings.IndexByte(after, '>')
	if opening < 0 || closing < 0 || len(before)-opening+closing > longestLine {
		return fragment
	}
	return before[opening:] + fragment + after[:closing+1]
}
