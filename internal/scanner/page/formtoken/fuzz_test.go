package formtoken

import (
	"testing"

	"assay/internal/devtools/seeded"
	"assay/internal/scanmodel/outcome"
)

func FuzzATokenThatIsReadIsHidden(f *testing.F) {
	source := Source{Page: "http://shop.invalid/", Fields: []string{"csrf"}}
	seeded.Fuzz(f, []string{`<form action="/a"><input type=hidden name=csrf value="abc&amp;defgh123">`,
		`<noscript><meta name=csrf content=abcdefgh123>`}, func(t testing.TB, page string) {
		values, ok := source.Read(page, "/a")
		if ok && len(fieldsIn(page)) == 1 && Is("csrf", values[0]) && Hide(values[0], page) != outcome.Redacted {
			t.Errorf("%q is shown", values[0])
		}
	})
}
