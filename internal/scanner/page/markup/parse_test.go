package markup

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestPagesWithHugeTreesAreRefused(t *testing.T) {
	unclosed := func(format string) (tags string) {
		for i := range 100 {
			tags += fmt.Sprintf(format, i)
		}
		return tags
	}
	blocks := strings.Repeat("<p>x", 3000)
	for name, page := range map[string]string{
		"many elements":            strings.Repeat("<p>", maxNodes+1),
		"unclosed formatting":      "<p>" + unclosed("<b a=%d>") + blocks,
		"self-closing formatting":  "<p>" + unclosed("<b a=%d />") + blocks,
		"closed only in comments":  "<p>" + unclosed("<b a=%d><!--</b>-->") + blocks,
		"closed only in a script":  "<p>" + unclosed("<b a=%d><script></b></script>") + blocks,
		"opened in an SVG's style": "<p><svg><style>" + unclosed("<b a=%d>") + blocks,
		"a link with attributes":   "<p><a " + unclosed("a%[1]d b%[1]d ") + ">" + blocks,
	} {
		if _, err := Parse(page); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := ParseWithoutScripts("<noscript><p>" + unclosed("<b a=%d>") + blocks); !errors.Is(err, ErrTooLarge) {
		t.Errorf("within noscript: %v", err)
	}
}

func TestLongAndSloppyPagesAreParsed(t *testing.T) {
	for _, row := range []string{
		`<tr class="row"><td><a href="/a"><i class="icon-%[1]d"></i>Item</a></td><td><b>%[1]d</b></td></tr>`,
		`<tr><td><font size=2>%[1]d<td><a name=%[1]d>x<td><b><p>y</b>`,
	} {
		page := "<table>"
		for i := range 500 {
			page += fmt.Sprintf(row, i)
		}
		if root, err := Parse(page); err != nil || !strings.Contains(Text(root), "499") {
			t.Errorf("%s: %v", row, err)
		}
	}
}
