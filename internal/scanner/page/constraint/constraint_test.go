package constraint

import (
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/net/html"

	"assay/internal/devtools/seeded"
	"assay/internal/scanner/page/markup"
)

const marker = "assay123456"

func valueOf(attributes string) string {
	tokens := html.NewTokenizer(strings.NewReader("<input " + attributes + ">"))
	tokens.Next()
	field := markup.Attributes(tokens.Token().Attr)
	usual, known := map[string]string{"date": "2020-01-15", "tel": Phone, "email": marker + "@assay.invalid"}[field.Get("type")]
	if !known {
		usual = marker
	}
	return Value(field.Get("type"), field, usual, marker)
}

func TestValue(t *testing.T) {
	for _, c := range [][2]string{
		{`type=number min=18 max=20`, "18"},
		{`type=number step=5`, "5"},
		{`type=number step=0.01`, "1"},
		{`type=number step=0.1 max=0.3`, "0.3"},
		{`type=range max=-2.5 min=soon`, "-3"},
		{`type=date min=2031-02-03`, "2031-02-03"},
		{`type=date max=2001-02-03`, "2001-02-03"},
		{`type=date min=2001-02-03 max=2031-02-03`, "2020-01-15"},
		{`maxlength=4`, "assa"},
		{`minlength=14`, marker + "xxx"},
		{`inputmode=numeric minlength=4`, "1111"},
		{`type=email maxlength=20`, "assay1@assay.invalid"},
		{`type=email pattern=".+@corp\.com"`, marker + "@assay.invalid"},
		{`pattern=".+@corp\.com"`, marker},
		{`pattern="[A-Z]{2}[0-9]{4}"`, "XX1111"},
		{`pattern="\d+" minlength=3`, "111"},
		{`pattern="[a-z]*"`, "x"},
		{`pattern="(north|south)-\u00e9?\d"`, "north-1"},
		{`pattern="\w+"`, marker},
		{`pattern="[A-Z]{2}-\w{3,20}"`, "XX-" + marker},
		{`pattern="(?=.*[A-Z])(?!.*\s).{8,}"`, marker + "X!"},
		{`pattern="(unread"`, marker},
		{`type=tel pattern="[0-9]{3}-[0-9]{4}"`, "111-1111"},
		{`type=tel placeholder="(415) 867-5309"`, "(202) 555-0100"},
		{`placeholder="DD/MM/YYYY"`, "10/10/2020"},
		{`placeholder="ДД.ММ.ГГГГ"`, "10.10.2020"},
		{`placeholder="M/D/YY hh:mm"`, "1/1/10 10:10"},
		{`placeholder="YYYYMMDD"`, "20201010"},
		{`placeholder="z. B. 10115"`, "10115"},
		{`placeholder="Add a comment..."`, marker},
		{`placeholder="Aa"`, marker},
		{`placeholder="..."`, marker},
		{`placeholder="Up to 500 words"`, marker},
	} {
		if got := valueOf(c[0]); got != c[1] {
			t.Errorf("%s gave %q, want %q", c[0], got, c[1])
		}
	}
}

func FuzzValuesAreShortText(f *testing.F) {
	seeds := []string{`pattern="((a*)*|[^\s\S]){900}(?=x)" minlength=99999`, `placeholder="DD/MM" maxlength=0`, `type=number step=1e-320`}
	seeded.Fuzz(f, seeds, func(t testing.TB, attributes string) {
		if value := valueOf(attributes); value == "" || utf8.RuneCountInString(value) > longest+len(attributes) {
			t.Errorf("%s gave %q", attributes, value)
		}
	})
}
