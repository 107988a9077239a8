package redact

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"html"
	"regexp"
	"slices"
	"strings"
)

// form is one spelling of a secret.
type form struct {
	text      string
	wholeWord bool
}

// formsOf gives the spellings that re-encode a whole secret. Encodings that
// escape single characters have too many variants to list; viewsOf undoes those.
func formsOf(secret string) []form {
	short := len(secret) < shortestEmbedded
	forms := []form{{secret, short}}
	add := func(f form) {
		if !slices.Contains(forms, f) {
			forms = append(forms, f)
		}
	}
	add(form{strings.ReplaceAll(secret, " ", "+"), short})
	inHex := hex.EncodeToString([]byte(secret))
	add(form{text: inHex})
	add(form{text: strings.ToUpper(inHex)})
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		add(form{encoding.EncodeToString([]byte(secret)), short})
		if short {
			continue
		}
		// Inside a longer value a secret starts at one of three alignments, and
		// the characters at its edges depend on its neighbours.
		for offset := range 3 {
			encoded := encoding.EncodeToString(append(make([]byte, offset), secret...))
			add(form{text: encoded[(offset*8+5)/6 : (offset+len(secret))*8/6]})
		}
	}
	return forms
}

// view is a text with some escapes undone.
type view struct {
	text string
	// offsets maps each byte, and the end, to the original text; nil for the original.
	offsets []int
}

func (v view) source(i int) int {
	if v.offsets == nil {
		return i
	}
	return v.offsets[i]
}

var (
	percentEscape = regexp.MustCompile(`%[0-9a-fA-F]{2}`)
	htmlEscape    = regexp.MustCompile(`&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});`)
	scriptEscape  = regexp.MustCompile(`\\u[dD][89abAB][0-9a-fA-F]{2}\\u[0-9a-fA-F]{4}|\\(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|["'\\/bfnrt])`)
	// highEscape is a letter to JavaScript, and a byte of UTF-8 in many logs.
	highEscape = regexp.MustCompile(`\\x[89a-fA-F]`)
)

// viewsOf gives the text as it is, and with one and two layers of URL, HTML
// or JSON escaping undone.
func viewsOf(text string) []view {
	views := []view{{text: text}}
	layer := views
	for range 2 {
		var next []view
		for _, v := range layer {
			next = v.appendUnescaped(next, "%", percentEscape, unescapeByte)
			next = v.appendUnescaped(next, "&", htmlEscape, html.UnescapeString)
			next = v.appendUnescaped(next, `\`, scriptEscape, unescapeScript)
			if strings.Contains(v.text, `\x`) && highEscape.MatchString(v.text) {
				next = v.appendUnescaped(next, `\`, scriptEscape, unescapeLogged)
			}
		}
		views, layer = append(views, next...), next
	}
	return views
}

func (v view) appendUnescaped(views []view, lead string, escape *regexp.Regexp, undo func(string) string) []view {
	if !strings.Contains(v.text, lead) {
		return views
	}
	matches := escape.FindAllStringIndex(v.text, -1)
	if matches == nil {
		return views
	}
	var text strings.Builder
	offsets := make([]int, 0, len(v.text)+1)
	copied := 0
	copyTo := func(end int) {
		text.WriteString(v.text[copied:end])
		for ; copied < end; copied++ {
			offsets = append(offsets, v.source(copied))
		}
	}
	for _, m := range matches {
		copyTo(m[0])
		plain := undo(v.text[m[0]:m[1]])
		text.WriteString(plain)
		for range len(plain) {
			offsets = append(offsets, v.source(m[0]))
		}
		copied = m[1]
	}
	copyTo(len(v.text))
	return append(views, view{text.String(), append(offsets, v.source(len(v.text)))})
}

// unescapeByte reads the two hexadecimal digits that end an escape.
func unescapeByte(escape string) string {
	b, _ := hex.DecodeString(escape[len(escape)-2:]) // The patterns admit only valid digits.
	return string(b)
}

func unescapeLogged(escape string) string {
	if escape[1] == 'x' {
		return unescapeByte(escape)
	}
	return unescapeScript(escape)
}

func unescapeScript(escape string) string {
	if escape[1] == 'x' {
		return string(rune(unescapeByte(escape)[0]))
	}
	var plain string
	if err := json.Unmarshal([]byte(`"`+escape+`"`), &plain); err != nil {
		return escape[1:]
	}
	return plain
}
