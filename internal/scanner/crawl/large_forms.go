package crawl

import (
	"net/url"
)

const (
	tooLong = "its address or body is too long"
	// largeValue is the length from which a hidden value of a form that is too long stays on its page.
	largeValue = 4 << 10
)

// withoutLargeState gives a form whose large hidden values, such as view state, are fetched for each request as tokens are.
// It is nil if the form is short enough with them, or has none.
func (f *form) withoutLargeState() *form {
	var renewed []*control
	size := 0
	for _, c := range f.controls {
		size += len(url.QueryEscape(c.name+"="+c.Get("value"))) + len(c.text)
		if c.kind == "hidden" && len(c.Get("value")) >= largeValue && c.place != nil && c.name != "" {
			renewed = append(renewed, renewedField(c.name))
		}
	}
	// The values that are filled in need room too.
	if size < maxBodyLength-largeValue || len(renewed) == 0 || len(renewed) > maxKept {
		return nil
	}
	return f.with(renewed...)
}

// isTooLong reports whether a visit is longer than one that the crawl keeps.
func (v Visit) isTooLong() bool { return len(v.URL) > maxURLLength || len(v.Body) > maxBodyLength }

// listedOnly gives the visit of a form that is too long to send, with the beginning of its values, so that the coverage can name it.
func (l link) listedOnly(base *url.URL, marker string) (Visit, bool) {
	l.query, l.body = l.query[:min(len(l.query), maxURLLength/2)], l.body[:min(len(l.body), largeValue)]
	v, ok := l.visit(base, marker)
	v.Refusal = tooLong
	return v, ok
}
