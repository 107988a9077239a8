package redact

import (
	"cmp"
	"html"
	"slices"
	"strings"
)

// unescaped is a text with two layers of URL, HTML and JSON escapes undone, so that a value reads the same wherever it is written.
type unescaped struct {
	text string
	// layers has, for each pass, where the escapes ended before and after it.
	layers [][]shift
}

type shift struct{ before, after int32 }

func unescape(text string) unescaped {
	u := unescaped{text: text}
	for range 2 {
		var out strings.Builder
		var shifts []shift
		copied := 0
		for i := 0; i < len(u.text); i++ {
			if c := u.text[i]; c != '%' && c != '&' && c != '\\' {
				continue
			}
			if plain, length := escapeAt(u.text[i:]); length > 0 {
				out.WriteString(u.text[copied:i])
				out.WriteString(plain)
				copied, i = i+length, i+length-1
				shifts = append(shifts, shift{int32(copied), int32(out.Len())})
			}
		}
		if shifts == nil {
			break
		}
		u.text, u.layers = out.String()+u.text[copied:], append(u.layers, shifts)
	}
	return u
}

// escapeAt reads the escape with which text begins. Its length is 0 if there is none.
func escapeAt(text string) (plain string, length int) {
	const longestEntity = 10
	isHex := func(from, to int) bool {
		return to <= len(text) && strings.Trim(text[from:to], "0123456789abcdefABCDEF") == ""
	}
	switch {
	case text[0] == '%' && isHex(1, 3):
		return unescapeByte(text[:3]), 3
	case text[0] == '&':
		entity := text[:strings.IndexByte(text[:min(len(text), longestEntity)], ';')+1]
		if plain := html.UnescapeString(entity); plain != entity && !strings.HasSuffix(plain, ";") {
			return plain, len(entity)
		}
	case strings.HasPrefix(text, `\u`) && isHex(2, 6):
		return unescapeScript(text[:6]), 6
	case strings.HasPrefix(text, `\x`) && isHex(2, 4):
		return unescapeScript(text[:4]), 4
	case text[0] == '\\' && len(text) > 1:
		if i := strings.IndexByte(`"'\/nrt`, text[1]); i >= 0 {
			return "\"'\\/\n\r\t"[i : i+1], 2
		}
	}
	return "", 0
}

// source gives the part of the original text that s stands for.
func (u unescaped) source(s span) span {
	for _, shifts := range slices.Backward(u.layers) {
		back := func(at int) int {
			i, _ := slices.BinarySearchFunc(shifts, at+1, func(s shift, at int) int { return cmp.Compare(int(s.after), at) })
			if i == 0 {
				return at
			}
			return at + int(shifts[i-1].before-shifts[i-1].after)
		}
		s = span{back(s.start), back(s.end)}
	}
	return s
}
