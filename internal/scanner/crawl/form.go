package crawl

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
)

const maxButtons = 8

type form struct {
	element
	controls []*control
	// inSearch is set when it stands in a search element.
	inSearch bool
}

// submissions gives one request for each submit button, since buttons choose
// what a form does.
func (f *form) submissions(marker string) []link {
	if f.Is("method", "dialog") {
		return nil
	}
	var links []link
	for _, c := range f.controls {
		if (c.kind == "submit" || c.kind == "image") && len(links) < maxButtons {
			links = append(links, f.submit(c, marker))
		}
	}
	if len(links) == 0 {
		links = append(links, f.submit(&control{}, marker))
	}
	return links
}

func (f *form) submit(button *control, marker string) link {
	attribute := func(name string) string { return cmp.Or(button.Get("form"+name), f.Get(name)) }
	l := link{
		ref: strings.TrimSpace(attribute("action")), call: true, form: f, control: f.evidence(button),
		label: cmp.Or(f.warning(), button.warning()) + button.label(),
	}
	entries := f.entries(button, marker)
	switch {
	case !strings.EqualFold(attribute("method"), http.MethodPost):
		l.query = entries.URLEncoded()
	case strings.EqualFold(attribute("enctype"), "multipart/form-data"):
		l.method, l.contentType, l.body = http.MethodPost, endpoint.MultipartType, entries.Multipart()
	default:
		l.method, l.contentType, l.body = http.MethodPost, endpoint.FormType, entries.URLEncoded()
	}
	return l
}

func (f *form) entries(button *control, marker string) endpoint.Submission {
	var entries endpoint.Submission
	for _, c := range f.controls {
		if c.name == "" || c.Has("disabled") {
			continue
		}
		e := endpoint.Entry{Name: c.name, Value: c.value(marker)}
		switch c.kind {
		case "reset", "button":
		case "submit", "image":
			if c == button {
				entries = append(entries, e)
			}
		case "checkbox":
			// Ticking a box that the page left empty could ask for anything.
			if c.Has("checked") || c.Has("required") {
				entries = append(entries, e)
			}
		case "radio":
			if i := slices.IndexFunc(entries, func(old endpoint.Entry) bool { return old.Name == c.name }); i < 0 {
				entries = append(entries, e)
			} else if c.Has("checked") {
				entries[i] = e
			}
		case "file":
			entries = append(entries, endpoint.Entry{Name: c.name, Value: marker, FileName: marker + ".txt"})
		default:
			entries = append(entries, e)
		}
	}
	return entries
}

var (
	numberName = lexicon.MustPattern("surface", "number_name")
	emailName  = lexicon.MustPattern("surface", "email_name")
	urlName    = lexicon.MustPattern("surface", "url_name")
	hostName   = lexicon.MustPattern("surface", "host_name")
)

// fill gives a value that a field's validation is likely to accept. Free text
// carries the marker, and every host name ends in .invalid.
func fill(kind, name, marker string) string {
	switch kind {
	case "date":
		return "2020-01-15"
	case "datetime-local":
		return "2020-01-15T12:00"
	case "month":
		return "2020-01"
	case "week":
		return "2020-W03"
	case "time":
		return "12:00"
	case "color":
		return "#336699"
	case "tel":
		return "2025550100"
	}
	switch {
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
