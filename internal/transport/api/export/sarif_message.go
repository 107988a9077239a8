package export

import (
	"strings"
	"unicode"
)

// maxMessage keeps one finding from using up the file's size limit.
const maxMessage = 4096

type message struct {
	Text string `json:"text"`
}

// messageOf makes text one literal line of at most limit characters. SARIF reads
// {0} as a placeholder and [a](b) as a link, and viewers render Markdown and
// HTML even in plain messages.
func messageOf(text string, limit int) message {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	var out strings.Builder
	for i, c := range runes {
		piece := string(c)
		switch {
		case c == '{' || c == '}':
			piece += piece
		case strings.ContainsRune("\\[]<>`*~", c), c == '_' && !insideWord(runes, i):
			piece = `\` + piece
		case unicode.IsControl(c) || unicode.Is(unicode.Bidi_Control, c):
			piece = "\uFFFD"
		}
		// Counting bytes errs on the short side, and cutting here splits no escape.
		if out.Len()+len(piece) >= limit {
			return message{out.String() + "…"}
		}
		out.WriteString(piece)
	}
	return message{out.String()}
}

// insideWord reports whether letters or digits flank runes[i], as in user_id,
// where an underscore means nothing to Markdown.
func insideWord(runes []rune, i int) bool {
	inWord := func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }
	return i > 0 && i+1 < len(runes) && inWord(runes[i-1]) && inWord(runes[i+1])
}
