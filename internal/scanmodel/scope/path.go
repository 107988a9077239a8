package scope

import (
	"encoding/hex"
	"path"
	"slices"
	"strings"
)

// maxDecodings is more layers of percent-encoding than any chain of proxies removes.
const maxDecodings = 8

// Normalize gives the most thorough reading of an encoded path: fully decoded,
// in lower case, without backslashes, ;parameters, dot segments or a final slash.
func Normalize(raw string) string { return path.Clean(flatten(decodeFully(raw))) }

// readings gives each path that a server might route an encoded path to: after
// every number of decodings, with dot segments left alone, resolved before
// decoding further, or resolved last.
func readings(raw string) []string {
	var all []string
	add := func(reading string) {
		if !slices.Contains(all, reading) {
			all = append(all, reading)
		}
	}
	add(flatten(decodeFully(raw)))
	add(Normalize(raw))
	for range maxDecodings {
		for _, resolved := range []string{path.Clean("/" + raw), path.Clean(flatten(raw))} {
			add(flatten(decodeFully(resolved)))
			add(Normalize(resolved))
		}
		decoded := decodeOnce(raw)
		if decoded == raw {
			break
		}
		raw = decoded
	}
	return all
}

// flatten removes the spellings that some servers ignore, except dot segments.
func flatten(text string) string {
	var segments []string
	for segment := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '/' || r == '\\' }) {
		if i := strings.IndexAny(segment, ";\x00"); i >= 0 {
			segment = segment[:i]
		}
		segment = strings.TrimSpace(segment)
		// Windows drops the dots and spaces that end a name.
		if name := strings.TrimRight(segment, ". "); name != "" {
			segment = name
		}
		if segment != "" && segment != "." {
			segments = append(segments, strings.ToLower(segment))
		}
	}
	return "/" + strings.Join(segments, "/")
}

func decodeFully(text string) string {
	for i := 0; i < maxDecodings && strings.Contains(text, "%"); i++ {
		text = decodeOnce(text)
	}
	return text
}

// decodeOnce undoes the valid escapes and keeps the rest, so that one bad
// escape cannot hide the others.
func decodeOnce(text string) string {
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '%' && i+2 < len(text) {
			if b, err := hex.DecodeString(text[i+1 : i+3]); err == nil {
				out = append(out, b[0])
				i += 2
				continue
			}
		}
		out = append(out, text[i])
	}
	return string(out)
}
