package pdf

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"assay/internal/domain/report/document"
)

func TestArabicLettersAreJoinedAndRunFromTheRight(t *testing.T) {
	shaper := typefaces[arabic]().shaper
	word, alone := shaper.shape("سهم", true), shaper.shape("ه", true)
	if len(word) != 3 || word[0].text != "م" || word[2].text != "س" || word[1].code == alone[0].code {
		t.Errorf("the word is %+v, and its middle letter alone %+v", word, alone)
	}
}

func TestMixedLinesAreInVisualOrder(t *testing.T) {
	for _, c := range []struct {
		face face
		line string
		want []string
	}{
		{regular, "for شركة الأمان, 2030", []string{"for ", "2030", " ,", "الأمان", " ", "شركة"}},
		{regular, "شركة الأمان (Acme).", []string{".(", "Acme", ") ", "الأمان", " ", "شركة"}},
		{mono, "q=שלום עולם&a", []string{"q=", "עולם", " ", "שלום", "&a"}},
		{regular, "a ไทย", []string{"a ", "ไทย"}},
	} {
		var got []string
		for _, piece := range c.face.visualRuns(c.line) {
			got = append(got, piece.text)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q is set as %q, want %q", c.line, got, c.want)
		}
	}
}

func TestThaiWrapsBetweenLetters(t *testing.T) {
	text := strings.Repeat("ผู้ใช้เข้าสู่ระบบได้ที่นี่", 6)
	lines := bodyStyle.wrap(text, 47)
	for _, line := range lines {
		if runes := []rune(line); unicode.IsMark(runes[0]) || strings.ContainsRune("เใไ", runes[len(runes)-1]) || bodyStyle.width(line) > 48 {
			t.Errorf("a line is %q", line)
		}
	}
	if strings.Join(lines, "") != text {
		t.Errorf("the lines are %q", lines)
	}
}

func TestShapedTextCanBeCopied(t *testing.T) {
	file := rendered(t, withBlocks(document.Block{Paragraph: "ที่ ش"}))
	content := inflatedStreams(file)
	for _, want := range []string{"<FEFF0E170E350E48>", "<FEFF0634>"} {
		if !strings.Contains(content, "/ActualText"+want) || strings.Count(content, "BDC\n") != strings.Count(content, "EMC\n") {
			t.Errorf("no glyphs are marked as %s", want)
		}
	}
	if strings.Contains(strings.ToLower(file), "notosanshebrew") {
		t.Error("a font is embedded that is not used")
	}
}
