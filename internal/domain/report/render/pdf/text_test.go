package pdf

import (
	"slices"
	"testing"
)

func TestLegible(t *testing.T) {
	for text, want := range map[string]string{
		"Привет 日本語 한국어 <b>":    "Привет 日本語 한국어 <b>",
		"🔥 ❤\ufe0f 👩\u200d💻":    "[U+1F525] [U+2764] [U+1F469][U+1F4BB]",
		"a\x00\x1b\u202eb":      "a[U+0000][U+001B][U+202E]b",
		"a\xffb":                "a\ufffdb",
		"e\u0301\u2009x\u2011y": "é x-y",
		"شركة ไทย שלום हिन्दी می\u200cروم": "شركة ไทย שלום हिन्दी می\u200cروم",
		"a\r\nb\rc": "a\nb\nc",
	} {
		if got := legible(text); got != want {
			t.Errorf("legible(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestWrap(t *testing.T) {
	width := codeStyle.width("0123456789")
	for text, want := range map[string][]string{
		"one two three":         {"one two", "three"},
		"https://a.io/bc?de=fg": {"https://", "a.io/bc?", "de=fg"},
		"abcdefghijklm":         {"abcdefghij", "klm"},
		"あいうえおか。きく":             {"あいうえお", "か。きく"},
		"🔥🔥":                    {"[U+1F525]", "[U+1F525]"},
	} {
		if got := codeStyle.wrap(text, width); !slices.Equal(got, want) {
			t.Errorf("wrap(%q) = %q, want %q", text, got, want)
		}
	}
	if got, want := codeStyle.abridge("abcdefghijklm", width, 1), []string{"abcdefghi…"}; !slices.Equal(got, want) {
		t.Errorf("abridge = %q, want %q", got, want)
	}
}
