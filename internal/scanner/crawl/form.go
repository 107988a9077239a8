package crawl

import (
	"cmp"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"assay/internal/scanner/lexicon"
)

const (
	maxButtons = 8
	formType   = "application/x-www-form-urlencoded"
	// A fixed boundary keeps a form's request the same in every scan.
	boundary = "AssayFormBoundary7MA4YWxkTrZu0gW"
)

type form struct {
	element
	controls []*control
	// inSearch is set when it stands in a search element.
	inSearch bool
}

type entry struct {
	name, value string
	isFile      bool
}

// submissions gives one request for each submit button, since buttons choose
// what a form does.
func (f *form) submissions(marker string) []link {
	if strings.EqualFold(f.get("method"), "dialog") {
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
	attribute := func(name string) string { return cmp.Or(button.get("form"+name), f.get(name)) }
	l := link{
		ref: strings.TrimSpace(attribute("action")), call: true, form: f, control: f.evidence(button),
		label: cmp.Or(f.warning(), button.warning()) + button.label(),
	}
	entries := f.entries(button, marker)
	switch {
	case !strings.EqualFold(attribute("method"), http.MethodPost):
		l.query = encodePairs(entries)
	case strings.EqualFold(attribute("enctype"), "multipart/form-data"):
		l.method, l.contentType, l.body = http.MethodPost, "multipart/form-data; boundary="+boundary, encodeMultipart(entries, marker)
	default:
		l.method, l.contentType, l.body = http.MethodPost, formType, encodePairs(entries)
	}
	return l
}

func (f *form) entries(button *control, marker string) []entry {
	var entries []entry
	for _, c := range f.controls {
		if c.name == "" || c.has("disabled") {
			continue
		}
		e := entry{name: c.name, value: c.value(marker)}
		switch c.kind {
		case "reset", "button":
		case "submit", "image":
			if c == button {
				entries = append(entries, e)
			}
		case "checkbox":
			// Ticking a box that the page left empty could ask for anything.
			if c.has("checked") || c.has("required") {
				entries = append(entries, e)
			}
		case "radio":
			if i := slices.IndexFunc(entries, func(old entry) bool { return old.name == c.name }); i < 0 {
				entries = append(entries, e)
			} else if c.has("checked") {
				entries[i] = e
			}
		case "file":
			entries = append(entries, entry{c.name, marker + ".txt", true})
		default:
			entries = append(entries, e)
		}
	}
	return entries
}

func encodePairs(entries []entry) string {
	pairs := make([]string, len(entries))
	for i, e := range entries {
		pairs[i] = url.QueryEscape(e.name) + "=" + url.QueryEscape(e.value)
	}
	return strings.Join(pairs, "&")
}

// encodeMultipart ignores errors, since writing to a strings.Builder cannot fail.
func encodeMultipart(entries []entry, marker string) string {
	var body strings.Builder
	w := multipart.NewWriter(&body)
	_ = w.SetBoundary(boundary)
	for _, e := range entries {
		if e.isFile {
			file, _ := w.CreateFormFile(e.name, e.value)
			_, _ = io.WriteString(file, marker)
		} else {
			_ = w.WriteField(e.name, e.value)
		}
	}
	_ = w.Close()
	return body.String()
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
