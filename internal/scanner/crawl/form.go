package crawl

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/constraint"
)

const maxButtons = 8

type form struct {
	element
	controls []*control
	// inSearch is set when it stands in a search element.
	inSearch bool
	// charset is the one that it is URL-encoded in, or "" for UTF-8.
	charset string
	// page is what its page says, and inLayout is set when it stands in the part that all pages share.
	page     *pageText
	inLayout bool
}

// submissions gives one request for each submit button, since buttons choose
// what a form does.
func (f *form) submissions(marker string) []link {
	_, _, isHtmx := f.htmxCall()
	if f.Is("method", "dialog") || isHtmx && !f.Has("action") && !f.Has("method") {
		return nil
	}
	var links []link
	for i, c := range f.buttons() {
		links = append(links, f.submit(c, i == 0, marker))
	}
	return links
}

// buttons gives the first few submit buttons. A form with none is sent by one without a name.
func (f *form) buttons() []*control {
	buttons := slices.DeleteFunc(slices.Clone(f.controls), func(c *control) bool { return !c.submits() })
	if len(buttons) == 0 {
		return []*control{{}}
	}
	return buttons[:min(len(buttons), maxButtons)]
}

func (f *form) submit(button *control, isFirst bool, marker string) link {
	attribute := func(name string) string { return cmp.Or(button.Get("form"+name), f.Get(name)) }
	l := link{
		ref: strings.TrimSpace(attribute("action")), call: true, form: f, control: f.evidence(button, isFirst),
		label: cmp.Or(f.warning(), button.warning()) + button.label(),
	}
	isPost := strings.EqualFold(attribute("method"), http.MethodPost)
	if profile := f.keepingLogin(); profile != nil && isPost {
		f, l.form, l.control.KeepsLogin = profile, profile, true
	}
	if lighter := f.withoutLargeState(); lighter != nil && isPost {
		f, l.form = lighter, lighter
	}
	entries := f.entries(button, marker)
	switch {
	case !isPost:
		l.query = f.urlEncoded(entries)
	case strings.EqualFold(attribute("enctype"), "multipart/form-data"):
		l.method, l.contentType, l.body = http.MethodPost, endpoint.MultipartType, entries.Multipart()
	case strings.EqualFold(attribute("enctype"), endpoint.PlainType):
		l.method, l.contentType, l.body = http.MethodPost, endpoint.PlainType, entries.PlainText()
	default:
		l.method, l.contentType, l.body = http.MethodPost, endpoint.FormType, f.urlEncoded(entries)
	}
	l.query, l.body = shortened(l.query), shortened(l.body)
	return l
}

// shortened keeps only so much of what is too long to send as shows that it is.
func shortened(values string) string {
	if len(values) <= maxBodyLength {
		return values
	}
	return strings.Clone(values[:maxBodyLength+1])
}

var (
	numberName = lexicon.MustPattern("surface", "number_name")
	emailName  = lexicon.MustPattern("surface", "email_name")
	urlName    = lexicon.MustPattern("surface", "url_name")
	hostName   = lexicon.MustPattern("surface", "host_name")
)

// formatted holds a value for each type of input that takes one format only.
var formatted = map[string]string{
	"date": "2020-01-15", "datetime-local": "2020-01-15T12:00", "month": "2020-01", "week": "2020-W03", "time": "12:00",
	"color": "#336699", "tel": constraint.Phone,
}

// fill gives a value that a field's validation is likely to accept. Free text
// carries the marker, and every host name ends in .invalid.
func fill(kind, name, marker string) string {
	switch {
	case formatted[kind] != "":
		return formatted[kind]
	case kind == "email" || emailName.MatchString(name):
		return marker + "@assay.invalid"
	case kind == "url" || urlName.MatchString(name):
		return "https://" + marker + ".invalid/"
	case hostName.MatchString(name):
		return marker + ".invalid"
	case numberName.MatchString(name):
		return "1"
	default:
		return marker
	}
}
